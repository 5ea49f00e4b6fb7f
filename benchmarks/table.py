"""The rows that benchmarks return, and their table."""

from collections.abc import Iterable
from typing import NamedTuple


class Row(NamedTuple):
    """One figure: ours, its peer's or baseline's from the same run, and how they compare."""

    what: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None


def markdown(rows: Iterable[Row]) -> str:
    """The rows as the table that docs/performance.md holds."""
    lines = ["| Measure | Hue and Cry | Compared with | Ratio | Target | Met |", "|---" * 6 + "|"]
    for row in rows:
        met = {True: "yes", False: "**no**", None: ""}[row.met]
        lines.append(f"| {' | '.join(row[:5])} | {met} |")
    return "\n".join(lines)
