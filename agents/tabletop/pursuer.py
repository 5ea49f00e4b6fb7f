"""One of the Pursuer's men: how far he goes, and what he picks out of a crowd (MR-11, MR-16)."""

from typing import NamedTuple

from hueandcry.model import INCH, Bools, Figure, Game, Ints, Point


class Look(NamedTuple):
    """A test of Command past `between` civilians, which succeeds on a `die` of `needs` or less."""

    between: int
    needs: int
    die: int


class Pursuer(Figure):
    """His side says where he scans, whom he attacks and, unless he has a `goal`, where he goes.

    Override a method to change what he can do. Inches are the table's, in a town too.
    """

    def stride(self) -> float:
        """MR-B3: the inches of a move, before a sprint adds to them and `speed` scales them."""
        return float(self.model.settings.move)

    def needs(self, between: int) -> int:
        """MR-11: the most that he may roll with that many civilians in the way."""
        return int(self.model.settings.scan_needs(between))

    def scan(self, centre: Point, radius: float) -> Look:
        """MR-11, MR-B4: test Command on a circle. Those inside it are not in his way."""
        return self._test(civilians_between(self, centre, beyond=radius))

    def notice(self, figure: Figure) -> Look | None:
        """MR-16: test Command on a figure who does a deed, unless it is far off or out of sight."""
        game = self.model
        reach = game.settings.notice_range * (INCH / game.terrain.metres)
        if self.distance_to(figure) > reach or not self.sees(figure):
            return None
        return self._test(max(civilians_between(self, figure.xy), 0))

    def _test(self, between: int) -> Look:
        return Look(between, self.needs(between), self.model.dice.d(6))


def civilians_in(game: Game) -> Ints:
    """Everyone on the table who looks like a civilian."""
    figures = game.figures
    are: Bools = (figures.kind == figures.kind_code["civilian"]) & figures.present
    return are.nonzero()[0]


def civilians_between(eye: Figure, point: Point, beyond: float = 0.0) -> int:
    """MR-1: the civilians on the line from a figure to a point, or -1 if a building is.

    With `beyond`, those in the way of a Scan of a circle of that radius (MR-11).
    """
    game = eye.model
    crowd = game.figures.xy.take(civilians_in(game), 0)
    spread = game.settings.scan_spread(beyond)
    return int(game.terrain.sight.between(eye.xy, point, crowd, eye.radius, beyond, spread).item())
