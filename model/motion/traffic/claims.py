"""Right of way: a car drives only on road that it has claimed.

A claim runs from the car to its berth, a standing piece that it is sure to reach. So a junction,
a crossing or the way into a bay is claimed whole or not at all, and only with room beyond it.
Nobody waits inside one, and a queue can hold up only those who want to join it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...basics.arrays import Bools, Floats, Ints
from ...basics.kernels import lean_kernel
from ...space.routes import Routes
from .lanes import Lanes

BRAKING = 2.5
"""Comfortable braking, in m/s^2."""

PATIENCE = 8.0
"""The seconds for which a car gives way to people before it is its turn."""

YIELDING = 14.0
"""The same for other cars: long enough for a few of a queue to go together."""

CARS_TURN = 15.0
"""The seconds for which further cars may follow over a crossing while people wait."""

DETOUR = 20.0
"""The seconds after which a car with no room ahead takes any other way that has some."""

LONGEST_WAY = 600
"""The most pieces of its route that a car remembers."""

_BAY_DETOUR = 4.0
_RUN_OUT = 20.0  # metres claimed beyond a junction, so that the next cars find room there too
_FREE, _GIVE_WAY, _NO_ROOM = range(3)


class Cars(NamedTuple):
    """Car c is `offset` metres along piece `way[c, at]`, has claimed its way up to index `berth`
    and knows it up to `end`. It has `waited` that many seconds for its next claim, and been
    `balked` by people for so many. It brakes so as to stop in `to_go` metres, which is 0 with no
    order. Its `allowance` only cuts a move short, since the next order usually comes first.
    """

    row: Ints
    on_road: Bools
    left_at: Floats  # the figure's position after its last step, to tell when a hand has moved it
    way: NDArray[np.int32]
    at: Ints
    berth: Ints
    end: Ints
    offset: Floats
    speed: Floats
    free_speed: Floats
    to_go: Floats
    allowance: Floats
    waited: Floats
    balked: Floats


def off_road(rows: Ints) -> Cars:
    """The figures `rows` as cars that are not yet on the road."""
    count = len(rows)
    where = (
        np.zeros(count, np.bool_),
        np.zeros((count, 2)),
        np.zeros((count, LONGEST_WAY), np.int32),
    )
    return Cars._make((rows, *where, *np.zeros((3, count), np.int64), *np.zeros((7, count))))


class Crossings(NamedTuple):
    """Which crossings are `wanted` by people, and which are `shut` to them.

    The crossings of a junction share a `clock`. When positive it is how long people have been
    held there, and when negative what is left of their own turn.
    """

    wanted: Bools
    shut: Bools
    clock: Floats


class _Marks(NamedTuple):
    """For each piece: how many cars claim it, berth on it and berth just beyond it, whether
    a car whose turn it is has asked for it, and whether it is to be kept clear for a car that
    wants to leave its bay. Also the crossings that are to be shut, and room for a search."""

    claims: NDArray[np.int16]
    berths: NDArray[np.int16]
    queues: NDArray[np.int16]
    asked: Bools
    keep_clear: Bools
    shutting: Bools
    found: Ints


def take_routes(lanes: Lanes, cars: Cars, routes: Routes, which: Ints, whose: Ints) -> Bools:
    """Make route `which[i]` the way of car `whose[i]`, and return which cars took theirs.

    A car that has claimed another way is committed to it, and keeps the route that it had.
    """
    taken, way = np.zeros(len(which), np.bool_), np.empty(LONGEST_WAY, np.int32)
    _take_routes(lanes, cars, routes, which, whose, way, taken)
    return taken


@lean_kernel
def _take_routes(
    lanes: Lanes,
    cars: Cars,
    routes: Routes,
    which: Ints,
    whose: Ints,
    way: NDArray[np.int32],
    taken: Bools,
) -> None:
    for i in range(len(which)):
        c, first, last = whose[i], routes.first[which[i]], routes.first[which[i] + 1]
        way[0], size = cars.way[c, cars.at[c]], 1
        while first < last and routes.nodes[first] != lanes.pieces.node[way[0]]:
            first += 1
        for k in range(first, last):
            onward = way[size - 1]
            while onward >= 0 and size < LONGEST_WAY // 2:
                piece, onward = onward, -1
                for link in range(lanes.onward.first[piece], lanes.onward.first[piece + 1]):
                    if lanes.pieces.node[lanes.onward.to[link]] == routes.nodes[k]:
                        onward = way[size] = lanes.onward.to[link]
                size += onward >= 0
        claimed = cars.berth[c] - cars.at[c] + 1
        taken[i] = first < last
        for k in range(min(claimed, size)):
            taken[i] &= way[k] == cars.way[c, cars.at[c] + k]
        if not taken[i]:
            size = 0
        kept = claimed if taken[i] else cars.end[c] - cars.at[c]
        for k in range(max(kept, size)):
            cars.way[c, k] = cars.way[c, cars.at[c] + k] if k < kept else way[k]
        cars.at[c], cars.berth[c], cars.end[c] = 0, claimed - 1, max(kept, size)


def claim(lanes: Lanes, cars: Cars, crossings: Crossings, order: Ints, seconds: float) -> None:
    """Let the cars on the road, in that `order`, claim as far ahead as they need and may."""
    count = len(lanes.standing)
    marks = _Marks(
        np.zeros(count, np.int16),
        np.zeros(count, np.int16),
        np.zeros(count, np.int16),
        np.zeros(count, np.bool_),
        np.zeros(count, np.bool_),
        np.zeros(len(crossings.shut), np.bool_),
        np.empty((LONGEST_WAY, 3), np.int64),
    )
    _claim(lanes, marks, cars, crossings, order, seconds)
    crossings.shut[:] = marks.shutting


@lean_kernel
def _claim(
    lanes: Lanes, marks: _Marks, cars: Cars, crossings: Crossings, order: Ints, seconds: float
) -> None:
    for c in order:
        _mark(lanes, marks, cars.way[c], cars.at[c], cars.berth[c], 1)
    for c in order:
        if cars.to_go[c] > 0:
            _mark(lanes, marks, cars.way[c], cars.at[c], cars.berth[c], -1)
            _extend(lanes, marks, cars, crossings, c, seconds)
            _mark(lanes, marks, cars.way[c], cars.at[c], cars.berth[c], 1)
        if cars.speed[c] > 0 or (cars.to_go[c] > 0 and cars.berth[c] > cars.at[c]):
            _shut(lanes, marks, crossings, cars.way[c], cars.at[c], cars.berth[c], True)


@lean_kernel
def _mark(
    lanes: Lanes, marks: _Marks, way: NDArray[np.int32], at: int, berth: int, change: int
) -> None:
    for k in range(at, berth + 1):
        marks.claims[way[k]] += change
    marks.berths[way[berth]] += change
    for link in range(lanes.behind.first[way[berth]], lanes.behind.first[way[berth] + 1]):
        marks.queues[lanes.behind.to[link]] += change


@lean_kernel
def _extend(
    lanes: Lanes, marks: _Marks, cars: Cars, crossings: Crossings, c: int, seconds: float
) -> None:
    """Claim one stretch after another, each as far as the next standing piece."""
    way, speed, standing = cars.way[c], cars.speed[c], lanes.standing
    horizon = min(speed**2 / (2 * BRAKING) + speed + 3.0, cars.to_go[c])
    ahead, run_out = -cars.offset[c], 0.0
    for k in range(cars.at[c], cars.berth[c] + 1):
        ahead += lanes.pieces.length[way[k]]
        run_out = run_out + lanes.pieces.length[way[k]] if standing[way[k]] else 0.0
    while cars.berth[c] + 1 < cars.end[c]:
        first = last = cars.berth[c] + 1
        if ahead >= horizon and (run_out > _RUN_OUT or not standing[way[first]]):
            return
        if marks.keep_clear[way[first]] and not marks.keep_clear[way[first - 1]]:
            return
        while not standing[way[last]] and last + 1 < cars.end[c]:
            last += 1
        if not standing[way[last]]:
            last = _way_out(lanes, marks, cars, c, last, last)
        verdict = _verdict(lanes, marks, crossings, way, first, last, cars.waited[c])
        detour = _BAY_DETOUR if lanes.pieces.parking[way[first]] else DETOUR
        if verdict == _NO_ROOM and cars.waited[c] > detour:
            last = _way_out(lanes, marks, cars, c, first - 1, last)
            verdict = _verdict(lanes, marks, crossings, way, first, last, cars.waited[c])
        if verdict != _FREE:
            cars.waited[c] += 0.0 if standing[way[first]] else seconds
            if verdict == _GIVE_WAY:
                _shut(lanes, marks, crossings, way, first, last, False)
                for k in range(first, last + 1):
                    marks.asked[way[k]] |= cars.waited[c] > YIELDING
            elif lanes.pieces.parking[way[first - 1]] and cars.waited[c] % (4 * DETOUR) > DETOUR:
                _keep_clear(lanes, marks, way, first, last)
            return
        for k in range(first, last + 1):
            ahead += lanes.pieces.length[way[k]]
        run_out = lanes.pieces.length[way[last]] + (run_out if last == first else 0.0)
        cars.berth[c], cars.waited[c] = last, 0.0


@lean_kernel
def _occupied(lanes: Lanes, marks: _Marks, piece: int) -> bool:
    """Whether another car may come to stand where it would block `piece`."""
    for link in range(lanes.rivals.first[piece], lanes.rivals.first[piece + 1]):
        if marks.berths[lanes.rivals.to[link]]:
            return True
    return bool(marks.berths[piece] or marks.queues[piece])


@lean_kernel
def _verdict(
    lanes: Lanes,
    marks: _Marks,
    crossings: Crossings,
    way: NDArray[np.int32],
    first: int,
    last: int,
    waited: float,
) -> int:
    """Whether the stretch from `way[first]` to `way[last]` can be claimed now, soon or not."""
    if not lanes.standing[way[last]]:
        return _NO_ROOM
    verdict = _FREE
    for k in range(last, first - 1, -1):
        piece = way[k]
        if _occupied(lanes, marks, piece):
            return _NO_ROOM
        for link in range(lanes.rivals.first[piece], lanes.rivals.first[piece + 1]):
            if marks.claims[lanes.rivals.to[link]] or marks.asked[lanes.rivals.to[link]]:
                verdict = _GIVE_WAY
        for link in range(lanes.crossings.first[piece], lanes.crossings.first[piece + 1]):
            crossing = lanes.crossings.to[link]
            clock = crossings.clock[lanes.junction[crossing]]
            begun = clock > 0 or crossings.shut[crossing] or waited > PATIENCE
            if crossings.wanted[crossing] and not (begun and 0 <= clock < CARS_TURN):
                verdict = _GIVE_WAY
    return verdict


@lean_kernel
def _keep_clear(lanes: Lanes, marks: _Marks, way: NDArray[np.int32], first: int, last: int) -> None:
    """Have a queue leave a gap beside the way out of a bay."""
    for k in range(first, last + 1):
        for link in range(lanes.rivals.first[way[k]], lanes.rivals.first[way[k] + 1]):
            rival = lanes.rivals.to[link]
            marks.keep_clear[rival] |= not lanes.pieces.parking[rival]
    marks.keep_clear[way[last]] = True
    for link in range(lanes.behind.first[way[last]], lanes.behind.first[way[last] + 1]):
        rear = lanes.behind.to[link]
        marks.keep_clear[rear] |= not lanes.pieces.parking[rear]


@lean_kernel
def _shut(
    lanes: Lanes,
    marks: _Marks,
    crossings: Crossings,
    way: NDArray[np.int32],
    first: int,
    last: int,
    claimed: bool,
) -> None:
    """Shut the crossings on a stretch: if it is not yet `claimed`, only during the cars' turn."""
    for k in range(first, last + 1):
        for link in range(lanes.crossings.first[way[k]], lanes.crossings.first[way[k] + 1]):
            crossing = lanes.crossings.to[link]
            clock = crossings.clock[lanes.junction[crossing]]
            marks.shutting[crossing] |= clock >= 0 if claimed else 0 < clock < CARS_TURN


@lean_kernel
def _way_out(lanes: Lanes, marks: _Marks, cars: Cars, c: int, k: int, otherwise: int) -> int:
    """Lead the car's way on from index k to the nearest standing piece with room, not into a bay.

    Returns that piece's index; or `otherwise`, leaving the way as it was, if there is none.
    """
    found = marks.found
    found[0, 0], found[0, 1], found[0, 2], size = cars.way[c, k], -1, k, 1
    for i in range(LONGEST_WAY):
        if i == size or found[i, 2] == LONGEST_WAY:
            break
        piece, last = found[i, 0], found[i, 2]
        if i and lanes.standing[piece]:
            while i:
                cars.way[c, found[i, 2]], i = found[i, 0], found[i, 1]
            cars.end[c] = last + 1
            return int(last)
        for link in range(lanes.onward.first[piece], lanes.onward.first[piece + 1]):
            onward = lanes.onward.to[link]
            into_bay = lanes.pieces.parking[onward] and not lanes.pieces.parking[piece]
            if size < LONGEST_WAY and not into_bay and not _occupied(lanes, marks, onward):
                found[size, 0], found[size, 1], found[size, 2] = onward, i, last + 1
                size += 1
    return otherwise
