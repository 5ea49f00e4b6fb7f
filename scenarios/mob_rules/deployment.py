"""Before the first turn: the Hider's secrets, then the Pursuer's placing (MR-2 to MR-4)."""

import numpy as np

from hueandcry.model import Answer, Batch, Decision, IllegalAnswer, Option, Play, Point

from .crowd import put_down, restate_cars
from .facts import CAR, HIDER, PURSUER, STATE
from .hunt import Hunt
from .layout import own_points


def deploy(hunt: Hunt) -> Play[None]:
    """The whole set-up, in the order of the text."""
    yield from _link_hiders(hunt)
    yield from _name_flight_cars(hunt)
    yield from _hide_the_drop(hunt)
    yield from _place_the_crowd(hunt)
    yield from _place_the_pursuers(hunt)


def _link_hiders(hunt: Hunt) -> Play[None]:
    """MR-2."""
    for number in range(1, hunt.settings.hiders + 1):
        answer = yield Decision(HIDER, "link", "MR-2", f"Which civilian is hider {number}?")
        row = int(answer.target or 0)
        hunt.secrets = hunt.secrets._replace(disguised=(*hunt.secrets.disguised, row))
        text = f"{hunt.name(row)} is secretly a hider."
        hunt.game.log("MR-2", text, row, seen_by=(HIDER,))


def check_link(hunt: Hunt, decision: Decision, answer: Answer) -> None:
    """A hider must be a civilian who is not one already."""
    row, eligible = answer.target, hunt.layout.eligible
    if answer.action != "link" or row is None or row >= eligible or row in hunt.secrets.disguised:
        raise IllegalAnswer("MR-2", f"answer 'link' with a new target from 0 to {eligible - 1}")


def _name_flight_cars(hunt: Hunt) -> Play[None]:
    """MR-3."""
    cars = np.flatnonzero(hunt.game.figures.kind == CAR)[:60].tolist()
    for _ in range(min(hunt.settings.flight_cars, len(cars))):
        offers = [Option(Answer("name", target=car), hunt.name(car)) for car in cars]
        offers.append(Option(Answer("pass"), "No flight car"))
        answer = yield Decision(HIDER, "flight car", "MR-3", "Name a flight car?", offers=offers)
        if answer.target is None:
            return
        cars.remove(car := int(answer.target))
        hunt.secrets = hunt.secrets._replace(flight_cars=(*hunt.secrets.flight_cars, car))
        text = f"{hunt.name(car)} is secretly a flight car."
        hunt.game.log("MR-3", text, car, seen_by=(HIDER,))


def _hide_the_drop(hunt: Hunt) -> Play[None]:
    """MR-17."""
    if sites := hunt.layout.drop_sites:
        offers = [
            Option(Answer("hide", point=site.at, value=k), f"Site {k + 1}")
            for k, site in enumerate(sites)
        ]
        answer = yield Decision(HIDER, "drop", "MR-17", "Where is the drop?", offers=offers)
        hunt.secrets = hunt.secrets._replace(drop=int(answer.value))
        text = f"The dead drop is secretly at site {hunt.secrets.drop + 1}."
        hunt.game.log("MR-17", text, seen_by=(HIDER,), at=answer.point)


def _place_the_crowd(hunt: Hunt) -> Play[None]:
    """MR-4. A figure that is sent somewhere trades spots with the one nearest to there."""
    game, figures, settings = hunt.game, hunt.game.figures, hunt.settings
    cars = np.flatnonzero(figures.kind == CAR)
    figures.state[: settings.civilians] = STATE["walking"]
    figures.state[cars] = STATE["driving"]
    restate_cars(hunt)
    people = np.arange(hunt.layout.eligible)
    answer = yield Decision(
        PURSUER,
        "place",
        "MR-4",
        "The crowd is dealt to even spots. Swap anyone round?",
        batch=Batch("place", np.concatenate([people, cars]), len(people) + len(cars), np.inf),
    )
    for row, goal in zip(*answer.moves or ((), ()), strict=True):
        peers = people if row < len(people) else cars
        pair = [row, peers[np.hypot(*(figures.xy[peers] - goal).T).argmin()]]
        game.motion.place(pair, figures.xy[pair[::-1]])
        for column in (figures.heading, figures.node, figures.state):
            column[pair] = column[pair[::-1]]
    game.log(
        "MR-4", f"The Pursuer spreads out {settings.civilians} civilians and {len(cars)} cars."
    )


def _place_the_pursuers(hunt: Hunt) -> Play[None]:
    given, target = own_points(hunt.game, "pursuers_at"), hunt.layout.target
    for k, row in enumerate((*hunt.layout.pursuers, *([] if target is None else [target]))):
        point: Point | None = given[k] if k < len(given) else None
        if point is None:
            prompt = f"Where does {hunt.name(row).replace('The', 'the')} start?"
            point = (yield Decision(PURSUER, "deploy", "MR-B8", prompt, row)).point
        assert point
        put_down(hunt, row, point, on_foot_ground=row == target, insist=True)
        hunt.restate(row)


def check_deploy(hunt: Hunt, decision: Decision, answer: Answer) -> None:
    """Any point will do: the figure goes to the nearest place with room."""
    if answer.action != "deploy" or answer.point is None:
        raise IllegalAnswer(decision.rule, "answer 'deploy' with a point")
