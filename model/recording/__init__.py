"""Recordings: one SQLite file of plain data, written as the run goes."""

from .codec import legend_of
from .reader import Recording
from .writer import Recorder

__all__ = ["Recorder", "Recording", "legend_of"]
