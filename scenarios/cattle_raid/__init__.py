"""Cattle Raid: rustlers creep up on a sleeping village."""

from .rules import CattleRaid

__all__ = ["CattleRaid"]
