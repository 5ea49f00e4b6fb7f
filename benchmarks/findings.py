"""Replay the sweeps behind docs/findings.md and rewrite its tables.

Run `python -m benchmarks.findings`, then check that the page's sentences still fit its tables.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hueandcry.lab import Measure, Results, format_value
from hueandcry.viz.reports.comparisons import comparisons

PAGE = Path(__file__).parent.parent / "docs" / "findings.md"


class Study(NamedTuple):
    """A sweep and the measures to show of it. Differences are given for the first."""

    vary: Sequence[str]
    runs: int
    measures: Callable[[Results], list[Measure]]


def _mob_rules(results: Results) -> list[Measure]:
    names = ("hider wins", "captured", "down", "revealed_by_scan", "turns_played")
    return [results.measure(name) for name in names]


def _slave_mob(results: Results) -> list[Measure]:
    frame = results.frame
    sold, caged = frame.sold > 0, frame.red_caged + frame.blue_caged > 0
    taken = frame.captures_by_contact + frame.captures_by_rage > 0
    carried = frame.red_carried + frame.blue_carried > 0
    shares = {"sold": sold, "left in the cage": caged, "still carried": carried, "captured": taken}
    return [results.measure_of(f"a fighter {what}", it, True) for what, it in shares.items()]


def _cattle_raid(results: Results) -> list[Measure]:
    names = ("rustlers wins", "cows_stolen", "cows_with_rustlers")
    early = results.measure_of("alarm before dawn", results.frame.alarm_turn <= 3, True)
    return [*map(results.measure, names), early]


STUDIES = {
    "mob-rules": Study(("civilians=30,60", "scan_penalty=0,1"), 1200, _mob_rules),
    "slave-mob": Study(("games=1,4", "market=true,false"), 100, _slave_mob),
    "cattle-raid": Study(
        ("village_wakes=alarm,dawn", "points=35,50", "sentries=1,3"), 100, _cattle_raid
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.findings", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(STUDIES)}; all by default")
    names = parser.parse_args().names or list(STUDIES)
    if unknown := set(names) - set(STUDIES):
        parser.error(f"no study is called {unknown.pop()}")
    for name in names:
        block = _play(name, STUDIES[name])
        pattern = rf"(?s)(?<=<!-- findings: {name} -->\n).*?(?=<!-- end -->)"
        before, after = re.split(pattern, PAGE.read_text("utf-8"), maxsplit=1)
        PAGE.write_text(before + block + after, "utf-8")


def _play(name: str, study: Study) -> str:
    vary = [word for values in study.vary for word in ("--vary", values)]
    words = ["hueandcry", "sweep", name, "--runs", str(study.runs), "--out", name, *vary]
    with TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", *words], cwd=folder, check=True)
        results = Results(Path(folder, name))
    if results.trouble:
        sys.exit(results.trouble)
    measures, definition = study.measures(results), results.definition
    cells = _table(
        [*(f"`{axis.key}`" for axis in definition.axes), *(m.name for m in measures)],
        (
            [*map(format_value, definition.cells[cell])]
            + [m.show_estimate(m.estimate([cell])) for m in measures]
            for cell in results.cells
        ),
    )
    first = measures[0]
    differences = _table(
        ["Change", f"{first.name}, percentage points", "Verdict"],
        (
            [
                f"`{each.what}` against `{each.against}`",
                first.show_difference(each.gap),
                each.verdict,
            ]
            for each in comparisons(results, first)
        ),
    )
    return f"```sh\n{' '.join(words)}\n```\n\n{cells}\n{differences}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


if __name__ == "__main__":
    main()
