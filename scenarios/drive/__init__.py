"""Herdsmen bring a herd in from the pasture, round what is in the way and through a gate."""

from .rules import Drive

__all__ = ["Drive"]
