"""A car in the street."""

from .civilian import _Passer


class Car(_Passer):
    """A car with its driver."""
