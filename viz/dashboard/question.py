"""A decision as things to point at, for the browser. See js/picking.js.

It is made from the side's view alone, so it tells him nothing that his policy could not know.
"""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np
import shapely

from hueandcry.model import Answer, Decision, Floats, Json, Option, Pick, View


def options_for(view: View, decision: Decision) -> list[Option]:
    """All that a person may choose from: what a policy is offered, and then the rest."""
    options = list(view.options(decision))
    if more := view.rules.more_options(view, decision):
        listed = {repr(option.answer) for option in options}
        options += [option for option in more if repr(option.answer) not in listed]
    return options


class Question:
    """Places are measured from `origin`.

    `things` has each pick once, and an option lists its own by their numbers there. Options that
    differ only in a point of the person's choosing share one entry of `spots`.
    """

    def __init__(
        self, view: View, decision: Decision, options: Sequence[Option], origin: Floats
    ) -> None:
        self._view, self._decision, self._origin = view, decision, origin
        self._pieces = {it.name: it.shape for it in view.terrain.features if it.name}
        self._numbers: dict[str, int] = {}
        self._things: list[Json] = []
        self._options = [self._option(option) for option in options]
        alike: dict[str, list[int]] = {}
        for index, (answer, _, _, reach, _) in enumerate(options):
            if reach is not None:
                key = (answer.action, answer.actor, answer.target, answer.value, reach)
                alike.setdefault(repr(key), []).append(index)
        self._spots = [self._spot(members, options) for members in alike.values()]

    def to_json(self) -> dict[str, Json]:
        """The question as the browser gets it."""
        decision, batch = self._decision, self._decision.batch
        return {
            **{key: getattr(decision, key) for key in ("side", "kind", "rule", "prompt", "actor")},
            "batch": batch
            and {
                "rows": batch.rows.astype(np.int32),
                "most": batch.most,
                "reaches": np.full(
                    len(batch.rows), batch.reach if batch.reaches is None else batch.reaches, "f4"
                ),
            },
            "things": self._things,
            "options": self._options,
            "spots": self._spots,
        }

    def _option(self, option: Option) -> dict[str, Json]:
        answer, usual = option.answer, self._decision.default
        rows, goals = answer.moves or ((), ())
        return {
            "label": option.label,
            "odds": option.odds,
            "actor": self._decision.actor if answer.actor is None else answer.actor,
            "point": None if answer.point is None else self._place(answer.point),
            "moves": [[int(row), self._place(goal)] for row, goal in zip(rows, goals, strict=True)],
            "picks": [self._number(pick) for pick in self._picks(option)],
            "usual": usual is not None and answer[:5] == usual[:5],
        }

    def _spot(self, members: list[int], options: Sequence[Option]) -> dict[str, Json]:
        """Its picks are those that say who acts, and on what. The others only name an example."""
        first = options[members[0]]
        picks = self._picks(first)
        own = [pick for pick in picks if _stands_for(pick, first.answer)]
        radii = [
            max((it.radius for it in options[index].picks if it not in own), default=0.0)
            for index in members
        ]
        odds = {options[index].odds for index in members}
        return {
            "label": _shared_words([options[index] for index in members]),
            "odds": first.odds if len(odds) == 1 and len(own) == len(picks) else None,
            "actor": self._options[members[0]]["actor"],
            "picks": [self._number(pick) for pick in own],
            "reach": first.reach,
            "radius": min(radii),
            "members": members,
        }

    def _picks(self, option: Option) -> list[Pick]:
        """The option's own picks, and one for whatever else its answer names."""
        answer, picks = option.answer, list(option.picks)

        def unnamed(row: int | None) -> list[Pick]:
            if row is None or any(row in pick.figures for pick in picks):
                return []
            return [Pick("", [row])]

        actor = unnamed(None if answer.actor == self._decision.actor else answer.actor)
        picks = actor + unnamed(answer.target) + picks
        if isinstance(name := answer.value, str) and name in self._pieces:
            named = any(pick.name == name for pick in picks)
            picks += [] if named else [Pick(name, place=self._pieces[name])]
        if answer.point is not None and option.reach is None and not option.picks:
            picks.append(Pick(option.label, place=answer.point))
        return picks

    def _number(self, pick: Pick) -> int:
        figures = [int(row) for row in pick.figures]
        thing: dict[str, Json] = {
            "name": pick.name,
            "note": pick.note,
            "radius": pick.radius,
            "figure": figures[0] if figures else None,
            "rows": [row for row in figures if self._view.seen[row]],
        }
        if isinstance(shape := pick.place, shapely.Geometry):
            thing["area"] = bool(shapely.get_dimensions(shape) == 2)
            outline = shapely.get_parts(shape)[0].exterior if thing["area"] else shape
            thing["outline"] = self._place(shapely.get_coordinates(outline))
            thing["point"] = self._place(shapely.get_coordinates(shapely.centroid(shape))[0])
        elif shape is not None:
            thing["point"] = self._place(shape)
        if (number := self._numbers.setdefault(repr(thing), len(self._things))) == len(
            self._things
        ):
            self._things.append(thing)
        return number

    def _place(self, where: Json) -> Json:
        return (np.asarray(where, float) - self._origin).tolist()


def _stands_for(pick: Pick, answer: Answer) -> bool:
    named = isinstance(answer.value, str) and pick.name == answer.value
    return named or answer.actor in pick.figures or answer.target in pick.figures


def _shared_words(options: Sequence[Option]) -> str:
    """How the labels begin: "Move" of "Move north" and "Move east", short of any example."""
    if len(options) == 1 and options[0].answer.value is None:
        return options[0].answer.action.capitalize()
    labels = []
    for option in options:
        examples = [it.name for it in option.picks if not _stands_for(it, option.answer)]
        labels.append(option.label.removesuffix(examples[-1] if examples else "").split())
    columns = zip(*labels, strict=False)
    return " ".join(words[0] for words in takewhile(lambda it: len(set(it)) == 1, columns))
