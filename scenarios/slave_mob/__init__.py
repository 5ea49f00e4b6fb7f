"""Slave Mob: two gangs brawl in a quarter of Rome while slavers hunt their wounded."""

from .rules import SlaveMobRules

__all__ = ["SlaveMobRules"]
