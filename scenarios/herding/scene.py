"""What is shown of cattle and of those who herd them."""

from collections.abc import Iterator
from typing import Any

from hueandcry.model import Mark

from .rulebook import Herding

_MOST_EXPLAINED = 300


def drover_marks(herding: Herding[Any], person: Any, side: str) -> Iterator[Mark]:
    """How near him a cow gives way, and which one he is working."""
    figures, row = herding.game.figures, person.unique_id
    cow = figures.parameters[figures.kind_code["cow"]]
    if person.urging:
        zone = Mark("ring", row, radius=cow["flight_distance"], tone=side, layer="Herding")
        yield zone._replace(meaning="Cattle give way within this")
    if person.working:
        yield Mark("line", row, person.working, tone=side, layer="Herding")


def cow_details(herding: Herding[Any]) -> dict[int, dict[str, str]]:
    """Each cow's reason, for the inspector."""
    figures = herding.game.figures
    return {row: {"Why": figures[row].reason} for row in herding.cows()[:_MOST_EXPLAINED].tolist()}
