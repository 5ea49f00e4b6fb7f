"""Mob Rules: hiders pose as civilians while pursuers search the crowd for them."""

from .rules import MobRules

__all__ = ["MobRules"]
