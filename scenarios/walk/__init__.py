"""A crowd with no opponent, in metres."""

from .rules import Walk

__all__ = ["Walk"]
