"""The dashboard: a Solara page round the player, its server, and the same player in notebooks."""

from .notebook import notebook_view
from .server import serve

__all__ = ["notebook_view", "serve"]
