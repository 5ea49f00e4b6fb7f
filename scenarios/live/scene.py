"""What is shown of any Person to those who may know his mind."""

from collections.abc import Iterator
from math import radians
from typing import Any

from hueandcry.model import Mark


def person_marks(person: Any, side: str) -> Iterator[Mark]:
    """His field of view, and his breath once he has spent some."""
    row, half_angle = person.unique_id, radians(person.field_of_view / 2)
    reach = min(person.seeing_distance, 500.0)
    yield Mark("cone", row, radius=reach, tone=side, value=half_angle, layer="Sight")
    if person.breath < 1:
        tone = "good" if person.breath > 0.25 else "warning"
        yield Mark("bar", row, tone=tone, value=round(person.breath, 2), layer="Stamina")


def person_details(person: Any) -> dict[str, str]:
    """His lines in the inspector."""
    return {"Why": person.reason or "He has yet to move.", "Stamina": f"{person.breath:.0%}"}
