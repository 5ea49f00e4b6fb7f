"""Plays many games, saving each as it ends."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any, Self, Unpack

import pandas as pd
from rich import progress as bars
from rich.console import Console

from hueandcry.model import GAME_SECONDS, MOST_WORKERS, InputError, Scenario

from .cluster import Cluster
from .folders import Journal
from .options import Options, Progress, split, takes_options
from .plans import Plan
from .playing import Task
from .records import Outcome, format_cell
from .results import Results
from .workers import Crew, LocalCrew, OwnProcess


@takes_options
def sweep(
    scenario: str | Path | Scenario,
    runs: int,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    design: pd.DataFrame | str | Path | None = None,
    series: bool = False,
    seed: int = 0,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Play `runs` games for every combination of the values in `vary`; return a row a game.

    A key of `vary` is a setting, a parameter, `policy.SIDE` or `agent.KIND`. `design` lists the
    combinations instead, a row each, as a DataFrame or a CSV file. Every combination gets the seeds
    from `seed` up. With `out`, games are saved in that folder, and the same call resumes there;
    `series` adds series.csv to it. `workers` defaults to one a core; with 0 the games are played in
    this process. A game that raises, or takes more than `time_limit` seconds, has its message in
    the column `error`, and a warning says so.
    """
    if series and not options.get("out"):
        raise InputError("series are written to a folder; give `out` as well.", key="series")
    baseline, how = split(scenario, options)
    plan = baseline.grid(vary, runs, seed, design, bool(series))
    with SweepSession(plan, **how) as session:
        session.play()
        results = Results(session.folder)
    if results.trouble:
        warnings.warn(results.trouble, stacklevel=2)
    return results.frame


class SweepSession:
    """A plan with its folder open and its workers at hand. Without `out` nothing is kept."""

    def __init__(
        self,
        plan: Plan,
        out: str | Path | None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: bool | Progress = True,
        time_limit: float = GAME_SECONDS,
    ) -> None:
        if not (isinstance(time_limit, int | float) and 0 <= time_limit <= 1e8):
            why = f"must be a number of seconds, or 0 for none, not {time_limit!r:.40}."
            raise InputError(why, key="time_limit")
        self._plan, self._progress, self._time_limit = plan, progress, float(time_limit)
        with ExitStack() as held:
            self._crew = held.enter_context(closing(_crew(plan.parcel, workers, scheduler)))
            self.folder = Path(out or held.enter_context(TemporaryDirectory())).expanduser()
            journal = Journal(self.folder, plan.definition, plan.table, time_limit)
            self._journal = held.enter_context(closing(journal))
            self._held = held.pop_all()
        self._console = Console(stderr=True, quiet=callable(progress) or not progress)
        self._on_cluster = scheduler is not None
        self._resumed = journal.count(range(len(plan.definition.cells))) > 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._held.close()

    def play(
        self, cells: Sequence[int] | None = None, look: Callable[[Outcome], object] | None = None
    ) -> None:
        """Play whatever games of those cells, by default all, are not saved yet.

        `look` is shown each game once it is saved, and may raise to stop.
        """
        journal, definition = self._journal, self._plan.definition
        cells = range(len(definition.cells)) if cells is None else cells
        done, total, told = journal.count(cells), len(cells) * definition.runs, False
        # Seed by seed, so that a sweep that is cut short has the same games in every cell.
        wanted = (
            self._plan.task(cell, run, self._time_limit)
            for run in range(definition.runs)
            for cell in cells
            if not journal.has(cell, run)
        )
        with self._reporting(done, total) as report:
            for outcome in self._outcomes(wanted):
                if outcome:
                    journal.add(outcome)
                    done += 1
                    if look:
                        look(outcome)
                    if outcome.error and not told:
                        which = format_cell(
                            definition.varied(outcome.cell) | {"seed": outcome.seed}
                        )
                        self._console.out(f"{which} failed: {outcome.error}", highlight=False)
                        told = True
                report(done, total)
        journal.write_tables()

    def _outcomes(self, wanted: Iterator[Task]) -> Iterator[Outcome | None]:
        """Games as they end, and None now and then while waiting. Few are asked for ahead."""
        crew = self._crew
        waiting: set[Future[Outcome]] = set()
        ended: SimpleQueue[Future[Outcome]] = SimpleQueue()
        while True:
            room = 1 + 3 * crew.size
            while len(waiting) < room and (task := next(wanted, None)):
                waiting.add(future := crew.submit(task))
                future.add_done_callback(ended.put)
            if not waiting:
                return
            try:
                future = ended.get(timeout=0.25)
            except Empty:
                yield None
            else:
                waiting.remove(future)
                yield crew.result(future)

    @contextmanager
    def _reporting(self, done: int, total: int) -> Iterator[Progress]:
        if callable(self._progress):
            yield self._progress
            return
        bar = bars.Progress(
            "{task.description}",
            bars.BarColumn(),
            bars.MofNCompleteColumn(),
            bars.TimeRemainingColumn(elapsed_when_finished=True),
            console=self._console,
            disable=not self._progress,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        doing = f"Resuming after {done:,}" if self._resumed and 0 < done < total else "Playing"
        if self._on_cluster and not self._crew.size:
            bar.console.print("The scheduler has no workers yet; waiting for one.")
        with bar:
            task = bar.add_task(doing, total=total, completed=done)
            yield lambda done, total: bar.update(task, completed=done)


def _crew(parcel: bytes, workers: int | None, scheduler: str | None) -> Crew:
    if scheduler is not None:
        if workers is not None:
            raise InputError("give either workers or a scheduler, not both.")
        if not scheduler.strip():
            raise InputError("give the address that `dask scheduler` printed.", key="scheduler")
        return Cluster(parcel, scheduler)
    if workers is None:
        usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
        workers = min(len(usable) or os.cpu_count() or 1, MOST_WORKERS)
    if not (isinstance(workers, int) and 0 <= workers <= MOST_WORKERS):
        raise InputError(
            f"must be a whole number up to {MOST_WORKERS}, not {workers!r}.", key="workers"
        )
    return LocalCrew(parcel, workers) if workers else OwnProcess(parcel)
