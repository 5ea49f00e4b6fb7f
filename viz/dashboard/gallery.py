"""The scenarios to choose from, each with a picture and a sentence. See js/gallery.js."""

from collections.abc import Iterable
from pathlib import Path

from hueandcry.model import Json, Scenario
from hueandcry.scenarios import scenario_titles

PICTURES = Path(__file__).parent / "assets"
"""Has NAME.webp for each built-in scenario. `python -m docs.pictures gallery` makes them."""

_SORTS = {
    **dict.fromkeys(("chase", "drive", "night-raid", "forum"), "Live"),
    **dict.fromkeys(("bottleneck", "plaza"), "Crowd"),
}


def gallery(own: Iterable[Scenario]) -> list[dict[str, Json]]:
    """A card for every scenario that has a name, and then for the user's `own`."""
    titles = scenario_titles()
    cards = [
        _card(name, title, (PICTURES / f"{name}.webp").exists()) for name, title in titles.items()
    ]
    others = {it.name: it.title for it in own if it.name not in titles}
    return cards + [_card(name, title, False) for name, title in others.items()]


def _card(name: str, title: str, built_in: bool) -> dict[str, Json]:
    return {
        "name": name,
        "title": title,
        "sort": _SORTS.get(name, "Tabletop") if built_in else "Yours",
        "picture": f"/static/assets/{name}.webp" if built_in else None,
    }
