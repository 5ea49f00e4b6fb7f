"""One walker's step in plain Python, as docs/walk.md describes it, to check the SIMD one against.

It is for open ground, and for someone who is walking to a far-off point and is not being pressed.
"""

from math import inf

import numpy as np

from hueandcry.model.motion.walking import steering as s
from hueandcry.model.motion.walking.jostling import ASIDE, CORE
from hueandcry.model.motion.walking.neighbours import PRESS_REACH, SIGHT


def clip(value, low=0.0, high=1.0):
    return min(max(value, low), high)


def left_of(a, b):
    """How far b lies to the left of the unit vector a."""
    return a[0] * b[1] - a[1] * b[0]


def unit(vector):
    return vector / np.hypot(*vector)


class Body:
    """A walker's record as vectors."""

    def __init__(self, record):
        self.at, self.velocity, self.want, self.facing = (
            np.array([record[x], record[y]], float)
            for x, y in (("x", "y"), ("vx", "vy"), ("want_x", "want_y"), ("ex", "ey"))
        )
        self.radius, self.pace, self.urge = (float(record[it]) for it in ("radius", "pace", "urge"))
        self.press, self.speed = max(float(record["press"]), self.urge), np.hypot(*self.velocity)


def seen_by(me, want, everyone):
    """Those in a circle that reaches SIGHT ahead of his body, and a little behind."""
    behind, widest = max(PRESS_REACH, 2 * me.radius), max(it.radius for it in everyone)
    centre = me.at + want * (SIGHT - behind) / 2
    reach = me.radius + widest + (SIGHT + behind) / 2
    return [it for it in everyone if it is not me and np.hypot(*(it.at - centre)) < reach]


def direction(me, want, others, gait, dt):
    push, dodge, opposed = np.zeros(2), 0.0, 0.0
    for other in others:
        way, width = other.at - me.at, me.radius + other.radius
        apart = max(np.hypot(*way) / width - 1, 0) / gait.repulsion_range
        push -= unit(way) * max(1 - apart / 16, 0) ** 16  # nearly exp(-apart)
        if way @ want > 0:
            closing = other.velocity - want * (me.speed + me.pace) / 2
            soon, against = -(way @ closing) / (closing @ closing), (1 - other.want @ want) / 2
            miss = (way + closing * soon) / width
            opposed += max(against - 0.4, 0) / 3
            if 0 < soon < gait.anticipation:
                urgency = max(1 - miss @ miss / s.BERTH**2, 0) * (1 - soon / gait.anticipation)
                dodge += urgency * against * (-1 if left_of(want, miss) > -0.1 else 1)
    slowed = max(1 - 2 * me.speed / me.pace, 0)
    turn = gait.dodge * dodge - gait.keep_right * slowed * min(opposed, 1)
    bent = unit(want + gait.repulsion * push + turn * np.array([-want[1], want[0]]))
    lag = np.exp(-dt / gait.reaction) if me.speed else 0.0
    return unit(bent * (1 - lag) + me.facing * lag)


def kept_apart(me, want, other):
    turned = clip(0.5 - other.want @ want) * min(max(me.urge, other.press), 1)
    return (me.radius + other.radius) * (1 - (1 - s.SHOULDERS) * turned)


def speed(me, want, facing, others, gait, dt):
    gap, throng, crossing = inf, 1e-9, 0.0
    for other in others:
        way, kept = other.at - me.at, kept_apart(me, want, other)
        distance, across = np.hypot(*way), abs(left_of(facing, way))
        if way @ facing > 0:
            if across < kept:
                gap = min(gap, (distance - kept) / min((1 - across / kept) / s.GRAZING, 1))
            weight = max(1 - (distance / (2 * s.THRONG * me.radius)) ** 2, 0) * (unit(way) @ facing)
            leaving = clip((other.velocity @ facing - s.SHUFFLE) / (s.BRISK - s.SHUFFLE))
            weight *= 1 - s.EXCUSED * leaving
            throng, crossing = throng + weight, crossing + weight * (1 - other.want @ want)
    room = 2 * me.radius * max(gait.elbow_room / throng - 1, s.LEAST_ROOM * min(crossing, 1))
    free = min(gap / gait.time_gap, room / gait.time_gap, me.pace)
    free *= gait.sideways + (1 - gait.sideways) * max(facing @ want, 0)
    return max(min(free, me.speed + max(me.pace, me.speed) * dt / gait.start_up), 0)


def step(me, goal, everyone, gait, dt):
    """His move, or None if he is pressed or it comes up against the core of another body."""
    want = unit(goal - me.at)
    others = seen_by(me, want, everyone)
    facing = direction(me, want, others, gait, dt)
    move = facing * speed(me, want, facing, others, gait, dt) * dt
    for other in others:
        way = other.at - me.at
        move = move - unit(way) * max(kept_apart(me, want, other) - np.hypot(*way), 0) / 3
    for other in others:
        way, core = other.at - me.at, CORE * (me.radius + other.radius)
        if other.press > gait.patience or move @ unit(way) > (np.hypot(*way) - core) / 2:
            return None
    return move * min(max(me.pace, ASIDE) * dt / (np.hypot(*move) + 1e-9), 1)
