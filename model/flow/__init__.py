"""Flowing motion: a pedestrian model, and the cars that people share the street with."""

from .flowing import Flowing
from .gait import PERSON_RADIUS, Gait
from .ways import Ways

__all__ = ["PERSON_RADIUS", "Flowing", "Gait", "Ways"]
