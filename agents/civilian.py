"""Someone in the crowd."""

from hueandcry.model import Figure, Point


class _Passer(Figure):
    goal: Point | None = None
    """Where to head instead of on the errand, for as long as it is set."""

    @property
    def speed(self) -> float:
        """The free speed in metres a second, which Flowing motion uses."""
        return float(self.model.figures.speed[self.unique_id])

    @speed.setter
    def speed(self, speed: float) -> None:
        self.model.figures.speed[self.unique_id] = speed

    def step(self) -> None:
        """Override this to set `goal` or `speed`; it is called before each turn's errands.

        The errands themselves are steered for the whole crowd at once, by `Errands`.
        """


class Civilian(_Passer):
    """Someone in the crowd. A disguised hider is a Civilian like any other."""
