"""What the page and the exports both draw from: palette.toml, shapes.toml and who stands out."""

import tomllib
from pathlib import Path

import numpy as np

from hueandcry.model import Floats

PALETTE, SHAPES = (
    tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
    for name in ("palette", "shapes")
)
CONSTANTS = SHAPES["constants"]
_MOST_SUSPECTS = 300


def is_formula(value: object) -> bool:
    """Whether a value in shapes.toml has to be worked out."""
    return isinstance(value, str) and not value.startswith("#")


def suspects(beliefs: Floats | None) -> list[tuple[int, float]]:
    """The rows whose belief stands out from the crowd's, and by how much from 0 to 1."""
    if beliefs is None or not len(held := beliefs[beliefs > 0]):
        return []
    usual = np.median(held) if len(held) > 8 else 0.0
    heat = (np.nan_to_num(beliefs) - usual) / max(min(max(held.max(), 4 * usual), 1) - usual, 1e-9)
    strongest = np.argsort(-heat, kind="stable")[:_MOST_SUSPECTS].tolist()
    return [(row, round(min(float(heat[row]), 1), 3)) for row in strongest if heat[row] > 0.08]
