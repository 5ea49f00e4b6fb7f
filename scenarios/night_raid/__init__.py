"""Rustlers come for a village's cattle by night, past its sentries."""

from .rules import NightRaid

__all__ = ["NightRaid"]
