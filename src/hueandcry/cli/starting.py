"""Gets a command going quickly, and says what it is doing if it lasts."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from threading import Timer

_PATIENCE = 2.0  # seconds


def load_for_good(*libraries: str) -> None:
    """Import these, and take all that exists so far out of the garbage collector's sight.

    Collecting it at exit would take a quarter of a short command's time. Call this before any of
    the user's code is loaded, or files that it leaves open would not be flushed.
    """
    for library in libraries:
        import_module(library)
    gc.freeze()


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """A short command mostly imports, and the garbage collector would go over that many times."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def explaining(doing: str) -> Iterator[None]:
    """Say what is being done, on standard error, if the block is not soon over."""
    timer = Timer(_PATIENCE, lambda: sys.stderr.write(f"{doing}...\n"))
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
