"""The way that each figure took through a stretch of a recording."""

from collections import Counter
from itertools import chain, pairwise
from math import ceil, dist

import numpy as np

from hueandcry.model import Floats

from .playhead import FASTEST, Moment, Playhead, paths_to

MOST_AMONG_SIDES = 200
"""Where there are sides, a larger crowd would hide their trails, and leaves none."""
MOST_TRAILS = 1000
"""Of a larger crowd, an even sample leaves trails."""


def ways_taken(playhead: Playhead, since: float, last: Moment) -> list[tuple[int, list[Floats]]]:
    """For each figure that moved, its latest side and its lines. The smallest side comes last.

    A line breaks where the viewer lost sight of the figure, or where it was put somewhere.
    """
    crowd = int((last.frame.side < 0).sum())
    stride = ceil(crowd / MOST_TRAILS) or 1
    with_crowd = not playhead.legend["sides"] or crowd <= MOST_AMONG_SIDES
    first, end = (playhead.recording.index_at(time) for time in (since, last.time))
    frames = map(playhead.still, range(first, end + 1))
    moments = chain(frames, [last] if last.time > playhead.still(end).time else [])
    flowing = playhead.header["motion"] == "flowing"
    lines: dict[int, list[list[list[float]]]] = {}
    sides: dict[int, int] = {}
    for before, now in pairwise(moments):
        wanted = (now.frame.side >= 0) | (with_crowd & (np.arange(len(now.xy)) % stride == 0))
        if flowing:
            old, new = before.xy, now.xy[: len(before.xy)]
            metres = np.hypot(*(new - old).T) * now.frame.terrain.metres
            walked = (metres > 0) & (metres <= FASTEST * (now.time - before.time))
            rows = np.flatnonzero(wanted[: len(old)] & walked)
            steps = dict(
                zip(rows.tolist(), np.stack([old[rows], new[rows]], 1).tolist(), strict=True)
            )
        elif now.time < now.frame.time:  # the moves in progress are left out
            break
        else:
            steps = {row: it.tolist() for row, it in paths_to(now.frame).items() if wanted[row]}
        for row, path in steps.items():
            own = lines.setdefault(row, [])
            if own and path and dist(own[-1][-1], path[0]) < 0.02:
                own[-1] += path[1:]
            elif len(path) > 1:
                own.append(path)
            sides[row] = int(now.frame.side[row])
    sides |= {row: int(last.frame.side[row]) for row in sides if last.shown[row]}
    found = [(sides[row], list(map(np.array, own))) for row, own in lines.items() if own]
    numbers = Counter(side for side, _ in found)
    return sorted(found, key=lambda trail: (trail[0] >= 0, -numbers[trail[0]], trail[0]))
