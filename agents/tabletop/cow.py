"""Cattle, and how they behave when nobody leads them (CR-20)."""

from collections.abc import Sequence
from functools import cached_property
from math import atan2, cos, dist, hypot, radians, sin, tau

import numpy as np

from hueandcry.model import Figure, Floats, Ints, Point, as_points, kernel, on_table

from .country import Country
from .group import Group

_SWERVES = [radians(degrees) for degrees in (0, 20, -20, 40, -40, 60, -60, 90, -90)]


class Cow(Figure):
    """One cow. At the end of each turn all on the table `step`, and then the loose ones walk.

    `step` chooses her `goal` for this turn, which she walks towards for `stride()` inches, round
    terrain. A goal beyond the edge takes her off the table. A penned or led cow has no say.
    """

    @cached_property
    def herd(self) -> "Herd":
        """The bunch that she is in as she steps. Unless she is loose, it is she alone, and calm."""
        return Herd([self], None, None)

    def step(self) -> None:
        """CR-20: with no goal yet, flee from people, leave the pen, and keep with the others."""
        if self.state != "loose" or self.goal is not None:
            return
        herd = self.herd
        if herd.flight is not None:
            self.goal = herd.ahead(self, herd.flight)
        elif herd.way_out is not None:
            self.goal = herd.ahead(self, herd.way_out)
        else:
            self.goal = herd.company

    def sees(self, other: Figure) -> bool:
        """CR-B8: into and out of a high area, but not through one."""
        return Country.of(self.model.terrain).in_sight(self.xy, other.xy, as_points(other.xy))

    def fears(self, group: Group) -> bool:
        """Whether a group on the table frightens her: any that she can see, of either side."""
        return group.seen_from(self.xy)

    def fright(self, groups: Sequence[Group]) -> Point:
        """Her urge to get away, as a vector. A group at half the distance counts four times."""
        (x, y), east, north = self.xy, 0.0, 0.0
        for group in groups:
            if self.fears(group):
                gx, gy = group.xy
                cubed = max(hypot(x - gx, y - gy), 1e-6) ** 3
                east, north = east + (x - gx) / cubed, north + (y - gy) / cubed
        return east, north

    def stride(self) -> float:
        """The inches that she goes in a turn, before `speed` scales them."""
        return float(self.model.settings.short * self.model.settings.cattle.moves)


class Herd:
    """Loose cows that stand together, and the mind that they make up between them.

    `flight` is the bearing (radians) of all their frights added up, or None if they are calm.
    `way_out` is a bearing while any is still in the pen. `company` is the middle of the largest
    bunch, which may be this one. With None for `groups` the cows want nothing.
    """

    def __init__(
        self, cows: Sequence[Cow], groups: Sequence[Group] | None, company: Point | None
    ) -> None:
        game = cows[0].model
        self._land = Country.of(game.terrain)
        self._ground = game.terrain.ground(cows[0].radius)
        places = [cow.xy for cow in cows]
        x, y = (sum(column) / len(cows) for column in zip(*places, strict=True))
        self.centre, self.company = (x, y), company or (x, y)
        self._lead = max(
            dist(at, self.centre) + cow.stride() * cow.pace
            for at, cow in zip(places, cows, strict=True)
        )
        east, north = map(sum, zip(*[cow.fright(groups or ()) for cow in cows], strict=True))
        self.flight = atan2(north, east) if east or north else None
        self.way_out = None
        if groups is not None and any(map(self._land.pen.holds, places)):
            px, py = self._land.pen.centre
            undecided = hypot(x - px, y - py) < 1
            self.way_out = game.crowd_rng.random() * tau if undecided else atan2(y - py, x - px)
        rows = np.array([cow.unique_id for cow in cows])
        touching = 2 * cows[0].radius + game.motion.contact
        self.in_contact = len(self.bunches(game.figures.xy, rows, touching)) == 1
        self._aims: dict[float, Point] = {}

    def ahead(self, cow: Cow, bearing: float) -> Point:
        """A cow's goal when the herd goes one way, turned aside if rocks or a hut stand there.

        In a herd that is in contact she keeps her place. Otherwise all make for one point, and so
        close up as they go.
        """
        aim = self._aim(bearing)
        if not self.in_contact:
            return aim
        (x, y), (middle_x, middle_y) = cow.xy, self.centre
        return aim[0] + x - middle_x, aim[1] + y - middle_y

    def _aim(self, bearing: float) -> Point:
        if bearing not in self._aims:
            (x, y), lead = self.centre, self._lead
            aims = [(x + lead * cos(bearing + a), y + lead * sin(bearing + a)) for a in _SWERVES]
            clear = zip(aims, self._ground.contains(aims), strict=True)
            open_ground = (
                aim for aim, free in clear if free or not on_table(self._land.terrain, aim)
            )
            self._aims[bearing] = next(open_ground, aims[0])
        return self._aims[bearing]

    @staticmethod
    def bunches(xy: Floats, rows: Ints, apart: float) -> list[Ints]:
        """Some cows as bunches, linked by centres at most `apart`. The largest comes first."""
        labels = _label(xy, rows, apart)
        if (count := max(labels.tolist()) + 1) == 1:
            return [rows]
        return sorted([rows[labels == label] for label in range(count)], key=len, reverse=True)


@kernel
def _label(xy: Floats, rows: Ints, apart: float) -> Ints:
    labels, stack, count = np.full(len(rows), -1), np.empty(len(rows), np.int64), 0
    for seed in range(len(rows)):
        if labels[seed] >= 0:
            continue
        labels[seed], stack[0], waiting = count, seed, 1
        while waiting:
            waiting -= 1
            here = rows[stack[waiting]]
            for k in range(len(rows)):
                dx, dy = xy[rows[k], 0] - xy[here, 0], xy[rows[k], 1] - xy[here, 1]
                if labels[k] < 0 and dx * dx + dy * dy <= apart * apart:
                    labels[k], stack[waiting] = count, k
                    waiting += 1
        count += 1
    return labels
