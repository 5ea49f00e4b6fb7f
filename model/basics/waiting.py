"""What happens when the user is about to be kept waiting."""

import sys
from collections.abc import Callable

before_compiling: list[Callable[[], object]] = [
    lambda: print("Compiling simulation kernels; later runs reuse them...", file=sys.stderr)
]
"""Each is called once, when a kernel is next found to need compiling."""
