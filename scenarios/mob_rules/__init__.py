"""Mob Rules: hiders pose as civilians while pursuers search the crowd for them."""

from .rulebook import MobRules

__all__ = ["MobRules"]
