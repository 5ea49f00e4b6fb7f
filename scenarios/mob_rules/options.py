"""A spread of legal answers for the decisions that have too many to list."""

from collections.abc import Callable
from math import cos, inf, sin, tau

import numpy as np
from numpy.typing import ArrayLike

from hueandcry.model import Answer, Decision, Ints, Moves, Option, View, as_points, as_rows

from .facts import CAR, HIDER
from .odds import at_most, scan_needs
from .reading import Table

_COMPASS = {
    name: (cos(k * tau / 8), sin(k * tau / 8))
    for k, name in enumerate(
        ["east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east"]
    )
}


def options(view: View, decision: Decision) -> list[Option]:
    """At most 64 answers to `decision`."""
    return _BY_KIND[decision.kind](Table(view), decision)[:64]


def _link(table: Table, decision: Decision) -> list[Option]:
    assert table.facts.secrets
    free = (
        r for r in range(min(table.layout.eligible, 120)) if r not in table.facts.secrets.disguised
    )
    return [Option(Answer("link", target=row), table.name(row)) for row in free]


def _place(table: Table, decision: Decision) -> list[Option]:
    return [Option(Answer("place"), "Leave them as dealt")]


def _deploy(table: Table, decision: Decision) -> list[Option]:
    sites = table.layout.exits + table.layout.drop_sites
    people = table.civilians()[:24].tolist()
    places = [(site.at, f"At {_site_name(table, site)}") for site in sites]
    places += [(table.at(row), f"Beside {table.name(row)}") for row in people]
    return [Option(Answer("deploy", point=at), label, reach=inf) for at, label in places]


def _site_name(table: Table, site: object) -> str:
    for word, sites in (("exit", table.layout.exits), ("site", table.layout.drop_sites)):
        if site in sites:
            return f"{word} {sites.index(site) + 1}"
    return "the target"


def _crowd(table: Table, decision: Decision) -> list[Option]:
    return [
        Option(Answer("errands"), "Let everyone go about their errands"),
        Option(Answer("move"), "Keep everyone still"),
    ]


def _hider_moves(table: Table, decision: Decision) -> list[Option]:
    batch, secrets = decision.batch, table.facts.secrets
    assert batch and secrets
    is_own = np.isin(batch.rows, secrets.disguised)
    own, others = batch.rows[is_own][: batch.most], batch.rows[~is_own]
    least, sites = decision.limits.get("least", 0), table.next_objectives()

    def padded(rows: Ints, goals: ArrayLike, label: str) -> Option:
        """Those moves, and whatever more a compulsory minimum needs."""
        more = batch.rows[~np.isin(batch.rows, rows)][: max(least - len(rows), 0)]
        goals = np.vstack([as_points(goals), table.xy[more] + table.inch])
        return Option(Answer(batch.action, moves=Moves(np.append(rows, more), goals)), label)

    found = [padded(as_rows([]), [], "Move as few as possible")]
    for site in sites:
        for rows, who in (
            (own, "hiders"),
            (np.append(own, others)[: batch.most], "hiders and decoys"),
        ):
            if len(rows):
                goals = np.tile(site.at, (len(rows), 1)) + 1e-3
                found.append(padded(rows, goals, f"Send the {who} to {_site_name(table, site)}"))
    for row in own[:5].tolist():
        for name, way in _COMPASS.items():
            goal = table.xy[row] + np.multiply(way, batch.reach + 1e-3)
            found.append(padded(as_rows(row), goal, f"{table.name(row)} {name}"))
    return found


def _scan(table: Table, decision: Decision) -> list[Option]:
    eye, people = table.at(decision.actor or 0), table.civilians()
    people = people[np.hypot(*(table.xy[people] - eye).T).argsort()[:60]]
    between = table.between(eye, table.xy[people], table.settings.scan_circle / 2 * table.inch)
    scans = [
        Option(
            Answer("scan", point=table.at(row)),
            f"Scan round {table.name(row)}",
            at_most(scan_needs(table.settings, count)),
            inf,
        )
        for row, count in zip(people.tolist(), between.tolist(), strict=True)
        if count >= 0
    ]
    return [Option(Answer("pass"), "No scan (free to sprint)"), *scans[:24]]


def _advance(table: Table, decision: Decision) -> list[Option]:
    row, view, layout = decision.actor or 0, table.view, table.layout
    (x, y), found = table.at(row), [Option(Answer("pass"), "Stay")]
    gaps = np.hypot(*(table.xy - (x, y)).T)
    near = [other for other in np.argsort(gaps)[1:7].tolist() if view.seen[other]]
    near = [*table.facts.revealed, *near]
    if decision.side == HIDER and table.facts.secrets:
        near = [*table.facts.secrets.flight_cars, *near]
    others = [other for other in dict.fromkeys(near) if view.seen[other] and other != row][:8]
    sites = layout.exits + layout.drop_sites
    places = [(site.at, _site_name(table, site)) for site in sites]
    if view.kind[row] == CAR:
        places = [(site.at, f"exit {k + 1}") for k, site in enumerate(layout.car_exits)]
    for action in ("move", "sprint"):
        if (reach := decision.limits[action]) is not None:
            verb = action.capitalize()
            found += [
                Option(
                    Answer(action, point=(x + dx * reach, y + dy * reach)),
                    f"{verb} {name}",
                    reach=reach,
                )
                for name, (dx, dy) in _COMPASS.items()
            ]
            found += [Option(Answer(action, point=at), f"{verb} to {name}") for at, name in places]
            found += [
                Option(Answer(action, target=other), f"{verb} up to {table.name(other)}")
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
