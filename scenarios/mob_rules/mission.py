"""The Hider's deeds: escaping, emptying the drop and boarding a car (MR-17, MR-8, MR-3)."""

from collections.abc import Iterable

from hueandcry.model import Answer, Decision, Mark, Option, Play

from .scoring import judge
from .searching import notice, reveal
from .sites import site_pick
from .state import CAR, HIDER, STATE, Hunt


def deeds(hunt: Hunt, rows: Iterable[int], *allowed: str) -> Play[None]:
    """Offer each figure whichever of "escape", "collect" and "board" it is placed to do."""
    for row in tuple(rows):
        if hunt.over or not hunt.on_table(row) or hunt.pinned(row) or row in hunt.sprinted:
            continue
        offers = [offer for offer in _possible(hunt, row) if offer.answer.action in allowed]
        if offers:
            offers.append(Option(Answer("pass"), "Wait"))
            prompt = f"What does {hunt.called(row)} do?"
            answer = yield Decision(HIDER, "deed", "MR-17", prompt, row, offers=offers)
            if answer.action == "escape":
                chosen = next(it for it in offers if it.answer.action == "escape")
                _escape(hunt, row, chosen.picks[0].name.lower())
            elif answer.action == "collect":
                _collect(hunt, row)
            elif answer.target is not None:
                _board(hunt, row, int(answer.target))
            judge(hunt)


def _possible(hunt: Hunt, row: int) -> list[Option]:
    layout, secrets, radius, offers = hunt.layout, hunt.secrets, hunt.settings.site_radius, []
    is_car = hunt.game.figures.kind.item(row) == CAR
    exits = layout.car_exits if is_car else layout.exits
    is_open = hunt.game.turn >= hunt.settings.exits_open
    if is_open and (near := [site for site in exits if hunt.within(row, site.at, radius)]):
        way_out = site_pick(near[0], layout, hunt.settings)
        offers.append(Option(Answer("escape"), "Escape through the exit", picks=[way_out]))
    if is_car:
        return offers
    unclaimed = layout.drop_sites and secrets.carrier is None
    if unclaimed and hunt.within(row, layout.drop_sites[secrets.drop].at, radius):
        drop = site_pick(layout.drop_sites[secrets.drop], layout, hunt.settings)
        offers.append(Option(Answer("collect"), "Empty the dead drop", picks=[drop]))
    return offers + [
        Option(Answer("board", target=car), f"Get into {hunt.called(car)}")
        for car in secrets.flight_cars
        if layout.car_exits and hunt.on_table(car) and hunt.touching(row, car)
    ]


def _escape(hunt: Hunt, row: int, way_out: str) -> None:
    """MR-17: a declared escape, alone or with a car's passengers."""
    passengers = [hider for hider, car in hunt.aboard.items() if car == row]
    if unknown := row in hunt.secrets.disguised:
        hunt.unmask(row)
    marks = [Mark("ripple", hunt.at(row), radius=3 * hunt.inch, tone=HIDER)]
    for hider in passengers or [row]:
        leaves = f"is driven off in {hunt.called(row)}" if passengers else "slips out"
        text = f"{hunt.called(hider)} {leaves} at {way_out}{', in disguise to the last' * unknown}."
        hunt.game.log("MR-17", text, hider, at=hunt.at(row), moment="Escape", marks=marks)
        hunt.remove(hider, "escaped")
    hunt.game.motion.beat()
    hunt.game.figures.state[row] = STATE["escaped"]


def _collect(hunt: Hunt, row: int) -> None:
    """MR-17. Only a pursuer who notices, or an unmasked collector, lets the Pursuer know."""
    hunt.secrets = hunt.secrets._replace(carrier=row)
    notice(hunt, row)
    seen_by = (HIDER,) if row in hunt.secrets.disguised else None
    text = f"{hunt.called(row)} empties the dead drop."
    hunt.game.log("MR-17", text, row, seen_by=seen_by, moment="The drop", collected=True)


def _board(hunt: Hunt, row: int, car: int) -> None:
    """MR-3: boarding unmasks the figure and the car."""
    figures = hunt.game.figures
    if row in hunt.secrets.disguised:
        hunt.tally["revealed by choice"] += 1
        reveal(hunt, "MR-3", f"{hunt.called(row)} reaches for a car door: a hider!", row)
    hunt.aboard[row] = car
    figures.state[row], figures.state[car], figures.side[car] = STATE["aboard"], STATE["active"], 0
    text = f"{hunt.called(row)} jumps into {hunt.called(car)}, a flight car."
    hunt.game.log("MR-3", text, row, car, moment="Flight car")
