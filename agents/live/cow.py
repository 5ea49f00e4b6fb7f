"""How a cow thinks: graze, keep with the others, give way to people, and bolt when pressed."""

from typing import Any

import numpy as np

from hueandcry.model import Crowd, Figure, Floats, parameter, variable

from .person import Person
from .trail import length, towards, unit

REASONS = (
    "Grazing.",
    "Following the others.",
    "Making for the fodder.",
    "Giving way to someone.",
    "Stampeding.",
)


class Cow(Figure):
    """`step_all` works out for the whole herd where each is inclined to go, and `step` gives in
    to that. A `goal` comes first, and is walked to at `speed`."""

    speed = parameter(1.5, "Metres a second at a brisk walk.", ge=0, le=10)
    body_radius = parameter(0.7, "The room that she takes, fixed at the start.", ge=0.2, le=1)
    flight_distance = parameter(
        12.0, "Metres within which she gives way to someone who urges her on.", ge=0, le=200
    )
    tameness = parameter(0.7, "The share of that which a quiet person is spared.", ge=0, le=1)
    give_way = parameter(2.0, "How hard someone right beside her moves her.", ge=0, le=20)
    companions = parameter(8, "How many of her nearest she heeds.", ge=0, le=100)
    company = parameter(25.0, "Metres within which she heeds them.", ge=0, le=500)
    follow = parameter(0.88, "The share of their velocity that she takes up.", ge=0, le=1)
    sluggish = parameter(0.3, "How much she heeds one who stands, in metres a second.", ge=0, le=99)
    cohesion = parameter(0.9, "How hard they draw her when on the move.", ge=0, le=10)
    spread = parameter(4.0, "Metres from their middle at which they draw her fully.", ge=0.1, le=99)
    room = parameter(2.2, "Metres between centres that she likes to keep.", ge=0.1, le=20)
    elbow = parameter(1.5, "How hard one who is nearer moves her.", ge=0, le=20)
    waver = parameter(0.1, "How much she wavers as she walks.", ge=0, le=5)
    restless = parameter(0.08, "The share of her grazing that is spent in stepping.", ge=0, le=1)
    amble = parameter(0.25, "Her speed as she does so, as a share of a walk.", ge=0.01, le=1)
    appetite = parameter(1.0, "How hard the fodder draws her, once in the pen.", ge=0, le=10)
    escape = parameter(1.2, "How hard an open gate does, with a stranger near.", ge=0, le=10)
    tolerance = parameter(0.9, "The pressure that she bears without fear.", ge=0, le=100)
    haste = parameter(0.5, "The pressure that a person's metre a second adds.", ge=0, le=10)
    strangeness = parameter(0.5, "The pressure that a stranger adds.", ge=0, le=10)
    startle = parameter(0.08, "Fear gained a second, times the excess squared.", ge=0, le=100)
    contagion = parameter(0.9, "The share of her companions' fear that she catches.", ge=0, le=1)
    calm_down = parameter(8.0, "Seconds in which fear fades by a factor e.", ge=0.1, le=1e4)
    panic = parameter(0.6, "The fear at which she stampedes.", ge=0.01, le=2)
    bolt = parameter(3.0, "Her speed in a stampede, in walks.", ge=1, le=10)
    lowing = parameter(60.0, "Metres that her voice carries at full fear.", ge=0, le=1000)

    fear = variable(0.0, "From 0, at ease, to 1.")

    @classmethod
    def step_all(cls, crowd: Crowd) -> None:
        """Each pull is a velocity, in walks. She goes with their sum."""
        cows, rules = crowd, crowd.game.rulebook
        people = cows.neighbours(cows.flight_distance, Person, most=3).in_sight()
        others = cows.neighbours(cows.company, "cow", cows.companions).in_sight(rules.barriers)

        zone = cows.flight_distance * (1 - cows.tameness * (people.values("urging") == 0))
        nearness = np.maximum(1 - people.distances / np.maximum(zone, 1e-9), 0)
        flight = cows.give_way * people.total(people.away * nearness[:, None])
        cls.take_fright(cows, people, nearness, others)

        theirs = others.values(rules.velocity)
        heed = length(theirs) + cows.sluggish  # those who move catch the eye
        weight = np.maximum(others.total(heed) * cows.speed, 1e-9)
        onward = cows.follow * others.total(theirs * heed[:, None]) / weight[:, None]
        stirred = np.minimum(length(flight) + length(onward) + cows.fear, 1)
        to_middle = (others.mean(cows.game.figures.xy) - cows.xy) * (others.count > 0)[:, None]
        back = np.minimum((to_middle * unit(onward)).sum(axis=1), 0) * stirred
        to_middle -= unit(onward) * back[:, None]  # a leader does not turn back for her followers
        apart = length(to_middle) / cows.spread
        drawn = cows.cohesion * np.maximum(stirred * np.minimum(apart, 1), np.clip(apart - 1, 0, 1))
        crush = np.maximum(1 - others.distances / cows.room, 0)
        elbows = cows.elbow * others.total(others.away * crush[:, None])
        fodder = cows.appetite * rules.pull_of_fodder(cows.xy)
        pull = flight + onward + unit(to_middle) * drawn[:, None] + elbows + fodder
        if (cornered := people.sum(rules.strangers()) > 0).any():
            pull += cows.escape * rules.way_out(cows.xy) * cornered[:, None]
        pull += cows.waver * stirred[:, None] * towards(2 * np.pi * cows.random())

        bolting, grazing = cows.fear >= cows.panic, length(pull) < cows.amble
        pace = np.where(bolting, cows.bolt, np.minimum(length(pull), 1))
        if (grazing := grazing & ~bolting).any():
            turn, stepping = cows.random() - 0.5, cows.random() < cows.restless
            pull[grazing] += cows.amble * towards(cows.heading + 2 * turn)[grazing]
            pace[grazing] = cows.amble * stepping[grazing]
        why = np.where(length(flight) > 0, 3, np.where(length(fodder) > cows.amble, 2, 1))
        rules.incline(cows.ids, unit(pull) * (pace * cows.speed)[:, None], bolting)
        rules.why[cows.ids] = np.where(bolting, 4, why * ~grazing)

    @staticmethod
    def take_fright(cows: Crowd, people: Any, nearness: Floats, others: Any) -> None:
        """Someone near, fast or strange frightens her, and so does the fear of her companions."""
        rules = cows.game.rulebook
        hurry, strange = length(people.values(rules.velocity)), people.values(rules.strangers())
        pressure = people.total(nearness * (1 + cows.haste * hurry + cows.strangeness * strange))
        fear = np.maximum(cows.fear, cows.contagion * others.mean("fear"))
        fear *= np.exp(-rules.elapsed / cows.calm_down)
        fear += cows.startle * rules.elapsed * np.maximum(pressure - cows.tolerance, 0) ** 2
        cows.fear = np.minimum(fear, 1)

    def step(self) -> None:
        """Go as she is inclined."""
        rules: Any = self.model.rulebook
        rules.willing.append(self.unique_id)

    @property
    def reason(self) -> str:
        """Why she is doing what she does."""
        rules: Any = self.model.rulebook
        own = self.goal is not None
        return "Making for her goal." if own else REASONS[rules.why.item(self.unique_id)]
