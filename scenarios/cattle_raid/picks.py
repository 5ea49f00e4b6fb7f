"""The groups, the pen and the edges, as things that a person points at."""

from itertools import takewhile

from hueandcry.agents import Country
from hueandcry.model import Pick, View

from .facts import Facts
from .state import KINDS

WAY_HOME = "Way home"
_WARRIOR = [kind.name for kind in KINDS].index("warrior")


def pen_pick(land: Country) -> Pick:
    """The pen, or the ground where it stood."""
    return Pick(land.pen.name, place=land.pen.shape)


def edge_pick(land: Country, name: str) -> Pick:
    """A short edge."""
    return Pick(f"Edge {name}", place=land.edges[name].shape)


def home_pick(facts: Facts) -> Pick:
    """The edge by which the Rustlers leave."""
    return edge_pick(facts.land, facts.exit or "")._replace(name=WAY_HOME)


def group_picks(view: View) -> dict[int, Pick]:
    """Every group by its leader's id: any of its men, the hut that it is in, or only a name."""
    facts: Facts = view.facts
    picks, kinds = (
        {row: Pick(name, [row]) for row, name in facts.hidden.items()},
        view.kind.tolist(),
    )
    for row, group in facts.groups.items():
        men = takewhile(lambda man: kinds[man] == _WARRIOR, range(row + 1, len(kinds)))
        hut = facts.land.huts[group.hut].shape if group.hut else None
        picks[row] = Pick(group.name, [row, *men], hut)
    return picks
