"""Cattle Raid: rustlers creep up on a sleeping village."""

from .raid import CattleRaid

__all__ = ["CattleRaid"]
