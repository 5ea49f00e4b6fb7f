"""Answers: refusing the illegal ones, and listing a spread where there are too many to offer."""

from collections.abc import Callable, Sequence
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from hueandcry.model import (
    MOST_OPTIONS,
    Answer,
    Decision,
    IllegalAnswer,
    Ints,
    Moves,
    Option,
    Pick,
    Point,
    Rulebook,
    View,
    as_points,
    as_rows,
    at_most,
    compass,
)

from .crowd import NO_MOVES
from .facts import Table
from .sites import site_pick
from .spreading import spread_out
from .state import CAR, HIDER, Hunt, Site


def check_answer(hunt: Hunt, decision: Decision, answer: Answer) -> None:
    """Raise IllegalAnswer unless the answer may be played."""
    check = Rulebook.check if decision.offers else _CHECKS[decision.kind]
    check(hunt, decision, answer)


def _check_link(hunt: Hunt, decision: Decision, answer: Answer) -> None:
    """A hider must be a civilian who is not one already."""
    row, eligible = answer.target, hunt.layout.eligible
    if answer.action != "link" or row is None or row >= eligible or row in hunt.secrets.disguised:
        raise IllegalAnswer("MR-2", f"answer 'link' with a new target from 0 to {eligible - 1}")


def _check_deploy(hunt: Hunt, decision: Decision, answer: Answer) -> None:
    """Any point will do: the figure goes to the nearest place with room."""
    if answer.action != "deploy" or answer.point is None:
        raise IllegalAnswer(decision.rule, "answer 'deploy' with a point")


def _check_moves(hunt: Hunt, decision: Decision, answer: Answer) -> None:
    """The Game has seen to the batch's limits; what is left is the action and MR-6's minimum."""
    assert decision.batch
    if answer.action not in (decision.batch.action, "move"):
        raise IllegalAnswer(decision.rule, f"answer {decision.batch.action!r}, with moves or none")
    if least := decision.limits.get("least"):
        rows, goals = answer.moves or NO_MOVES
        if (goals != hunt.game.figures.xy[rows]).any(axis=1).sum() < least:
            raise IllegalAnswer("MR-6", f"at least {least} figures must be sent somewhere")


def _check_place(hunt: Hunt, decision: Decision, answer: Answer) -> None:
    """Spots of the Pursuer's own must be evenly spread."""
    if answer.action == "spread":
        spread_out(hunt, answer.moves or NO_MOVES)
    else:
        _check_moves(hunt, decision, answer)


def _check_scan(hunt: Hunt, decision: Decision, answer: Answer) -> None:
    """The middle of the circle must be in sight."""
    if answer.action == "pass":
        return
    if answer.action != "scan" or answer.point is None:
        raise IllegalAnswer("MR-11", "answer 'scan' with a point, or 'pass'")
    if not hunt.game.terrain.sight.clear(hunt.at(decision.actor or 0), answer.point).item():
        raise IllegalAnswer("MR-B4", "the middle of the circle is out of sight")


def _check_advance(hunt: Hunt, decision: Decision, answer: Answer) -> None:
    """A goal beyond reach is legal: the figure goes as far as it may."""
    if answer.action == "pass":
        return
    if answer.action == "sprint" and decision.limits["sprint"] is None:
        raise IllegalAnswer("MR-B3" if hunt.alert else "MR-16", "this figure cannot sprint now")
    if answer.action not in ("move", "sprint") or (answer.point is None) == (answer.target is None):
        why = "answer 'move' or 'sprint' with a point or a target, or 'pass'"
        raise IllegalAnswer("MR-B3", why)
    if answer.target is not None and not hunt.on_table(answer.target):
        raise IllegalAnswer("MR-B3", f"figure {answer.target} is not on the table")


_CHECKS = {
    "link": _check_link,
    "deploy": _check_deploy,
    "scan": _check_scan,
    "advance": _check_advance,
    "place": _check_place,
    **dict.fromkeys(("crowd", "panic", "move"), _check_moves),
}


def list_options(view: View, decision: Decision) -> list[Option]:
    """At most MOST_OPTIONS answers to `decision`."""
    return _BY_KIND[decision.kind](Table(view), decision)[:MOST_OPTIONS]


def _link(table: Table, decision: Decision) -> list[Option]:
    secrets = table.facts.secrets
    assert secrets
    free = [r for r in range(min(table.layout.eligible, 120)) if r not in secrets.disguised]
    return [Option(Answer("link", target=row), table.name(row)) for row in free]


def _place(table: Table, decision: Decision) -> list[Option]:
    return [Option(Answer("place"), "Leave them as dealt")]


def _deploy(table: Table, decision: Decision) -> list[Option]:
    sites = table.layout.exits + table.layout.drop_sites
    people = table.civilians()[:24].tolist()
    places = [(at, f"At {pick.name.lower()}", pick) for at, pick in _named(table, sites)]
    places += [(table.at(row), f"Beside {table.name(row)}", _figure(table, row)) for row in people]
    return [
        Option(Answer("deploy", point=at), label, None, inf, [pick]) for at, label, pick in places
    ]


def _named(table: Table, sites: Sequence[Site]) -> list[tuple[Point, Pick]]:
    return [(site.at, site_pick(site, table.layout, table.settings)) for site in sites]


def _figure(table: Table, row: int, radius: float = 0.0) -> Pick:
    return Pick(table.name(row), [row], radius=radius)


def _crowd(table: Table, decision: Decision) -> list[Option]:
    return [
        Option(Answer("errands"), "Let everyone go about their errands"),
        Option(Answer("move"), "Move nobody"),
    ]


def _hider_moves(table: Table, decision: Decision) -> list[Option]:
    batch, secrets = decision.batch, table.facts.secrets
    assert batch and secrets
    is_own = np.isin(batch.rows, secrets.disguised)
    own, others = batch.rows[is_own][: batch.most], batch.rows[~is_own]
    least, sites = decision.limits.get("least", 0), table.next_objectives()

    def padded(rows: Ints, goals: ArrayLike, label: str, *picks: Pick) -> Option:
        """Those moves, and whatever more a compulsory minimum needs."""
        more = batch.rows[~np.isin(batch.rows, rows)][: max(least - len(rows), 0)]
        goals = np.vstack([as_points(goals), table.xy[more] + table.inch])
        moves = Moves(np.append(rows, more), goals)
        return Option(Answer(batch.action, moves=moves), label, picks=picks)

    found = [padded(as_rows([]), [], "Move as few as possible")]
    if not batch.reach:
        return found
    for at, site in _named(table, sites):
        for rows, who in (
            (own, "hiders"),
            (np.append(own, others)[: batch.most], "hiders and decoys"),
        ):
            if len(rows):
                goals = np.tile(at, (len(rows), 1)) + 1e-3
                label = f"Send the {who} towards {site.name.lower()}"
                found.append(padded(rows, goals, label, site))
    for row in own[:5].tolist():
        for name, goal in compass(table.at(row), batch.reach + 1e-3):
            hider = _figure(table, row)
            found.append(padded(as_rows(row), goal, f"{hider.name} {name}", hider))
    return found


def _scan(table: Table, decision: Decision) -> list[Option]:
    eye, people = table.at(decision.actor or 0), table.civilians()
    people = people[np.hypot(*(table.xy[people] - eye).T).argsort(kind="stable")[:60]]
    radius = table.settings.scan_circle / 2 * table.inch
    between = table.between(eye, table.xy[people], radius)
    scans = []
    for row, count in zip(people.tolist(), between.tolist(), strict=True):
        if count >= 0:
            answer, needs = Answer("scan", point=table.at(row)), table.settings.scan_needs(count)
            middle = _figure(table, row, radius)
            scans.append(Option(answer, f"Scan round {middle.name}", at_most(needs), inf, [middle]))
    return [Option(Answer("pass"), "No scan (free to sprint)"), *scans[:24]]


def _advance(table: Table, decision: Decision) -> list[Option]:
    row, view, layout = decision.actor or 0, table.view, table.layout
    (x, y), found = table.at(row), [Option(Answer("pass"), "Stay")]
    gaps = np.hypot(*(table.xy - (x, y)).T)
    near = [other for other in np.argsort(gaps, kind="stable")[1:7].tolist() if view.seen[other]]
    near = [*table.facts.revealed, *near]
    if decision.side == HIDER and table.facts.secrets:
        near = [*table.facts.secrets.flight_cars, *near]
    others = [other for other in dict.fromkeys(near) if view.seen[other] and other != row][:8]
    sites = layout.car_exits if view.kind[row] == CAR else layout.exits + layout.drop_sites
    for action in ("move", "sprint"):
        if reach := decision.limits[action]:
            verb = action.capitalize()
            for name, at in compass((x, y), reach):
                found.append(Option(Answer(action, point=at), f"{verb} {name}", reach=reach))
            found += [
                Option(Answer(action, point=at), f"{verb} towards {it.name.lower()}", picks=[it])
                for at, it in _named(table, sites)
            ]
            found += [
                Option(Answer(action, target=other), f"{verb} towards {table.name(other)}")
                for other in others
            ]
    return found


_BY_KIND: dict[str, Callable[[Table, Decision], list[Option]]] = {
    "link": _link,
    "place": _place,
    "deploy": _deploy,
    "crowd": _crowd,
    "panic": _hider_moves,
    "move": _hider_moves,
    "scan": _scan,
    "advance": _advance,
}
