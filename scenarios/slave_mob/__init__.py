"""Slave Mob: two gangs brawl in a quarter of Rome while slavers hunt their wounded."""

from .rulebook import SlaveMobRules

__all__ = ["SlaveMobRules"]
