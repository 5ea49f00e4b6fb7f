"""A car in the street."""

from hueandcry.model import Figure


class Car(Figure):
    """A car with its driver, who keeps to an errand unless `step` gives it a `goal`."""
