"""Colours the figures by one of the agents' variables, as js/colouring.js does."""

import numpy as np

from hueandcry.model import Frame, InputError, Ints, Json, match_name

from ..drawing import PALETTE
from .sheet import shade

_COLOURS = PALETTE["variables"]
_STEPS = 32
_MOST_CHOICES = 12


class Colouring:
    """One of `variables`, as the legend lists them. A number's scale spans all that is noticed."""

    def __init__(self, variables: list[Json], name: str) -> None:
        types = {variable["name"]: variable["type"] for variable in variables}
        if not types:
            raise InputError("--colour-by: this recording's agents declare no variables.")
        self.name = match_name(name, types, "variable")
        self._type, self._low, self._high = types[self.name], np.inf, -np.inf
        self._words: list[str] = ["no", "yes"] if self._type == "flag" else []
        self.colours: list[str] = _COLOURS[self._type]
        if self._type == "number":
            self.colours = [shade(self.colours, step / (_STEPS - 1)) for step in range(_STEPS)]

    def notice(self, frame: Frame) -> None:
        """Take in a frame's values and choices."""
        values = frame.variables[self.name]
        self._low = np.fmin.reduce(values, initial=self._low)
        self._high = np.fmax.reduce(values, initial=self._high)
        self._words = max(self._words, list(frame.choices.get(self.name, ())), key=len)

    def codes(self, frame: Frame) -> Ints:
        """Each figure's index into `colours`, or -1 where it has no value."""
        values = frame.variables[self.name]
        if self._type == "number":
            values = np.rint((values - self._low) / (self._high - self._low or 1) * (_STEPS - 1))
        return np.nan_to_num(values % len(self.colours), nan=-1).astype(np.int64)

    def key(self) -> dict[str, str]:
        """Labels with their colours."""
        if self._type != "number":
            words = enumerate(self._words[:_MOST_CHOICES])
            return {word: self.colours[code % len(self.colours)] for code, word in words}
        shares = np.linspace(0, 1, 4 if self._high > self._low else int(self._high == self._low))
        span = self._high - self._low
        return {f"{self._low + it * span:.3g}": shade(_COLOURS["number"], it) for it in shares}


class ByCrowd(Colouring):
    """Each of a scene's `crowds` in a colour of its own."""

    def __init__(self) -> None:
        super().__init__([{"name": "crowd", "type": "choice"}], "crowd")

    def notice(self, frame: Frame) -> None:
        (scene,) = frame.scenes.values()
        self._words = list(dict.fromkeys([*self._words, *(name for name, _, _ in scene.crowds)]))

    def codes(self, frame: Frame) -> Ints:
        (scene,), codes = frame.scenes.values(), np.full(len(frame.xy), -1)
        self.notice(frame)
        for name, first, stop in scene.crowds:
            codes[first:stop] = self._words.index(name) % len(self.colours)
        return codes
