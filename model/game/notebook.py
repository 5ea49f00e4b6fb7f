"""How a game shows itself in a notebook. The package fills this in with viz/'s player."""

from collections.abc import Callable
from typing import Any

show: Callable[[Any], Any]
