"""The cost of a tabletop game beside Mesa's Boids, and how sweeps scale, spread and survive."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import mesa
import psutil
from distributed import LocalCluster
from mesa.examples.basic.boid_flockers.model import BoidFlockers

import hueandcry as hc
from hueandcry.lab import SweepBaseline, SweepSession

from .table import Row

TABLETOP = ("mob-rules", "dead-drop", "ambush", "slave-mob", "cattle-raid")
BOID_STEPS = 8
SWEPT = "slave-mob"
GAMES = 2000
WITH_SERIES = {"slave-mob": 200, "mob-rules": 200, "cattle-raid": 200, "chase": 10}
"""The games of each that are swept with and without series."""
ROUNDS = 10


class Cost(NamedTuple):
    """A sweep command from start to exit. `megabytes` is the peak of all its processes together."""

    seconds: float
    megabytes: float
    tables: list[bytes]


def measure(quick: bool) -> list[Row]:
    rows = [_against_boids(name, 2 if quick else 300) for name in TABLETOP]
    swept = {SWEPT: 1} if quick else WITH_SERIES
    rows += [_series(name, games) for name, games in swept.items()]
    return rows if quick else rows + _sweeps(GAMES)


def _against_boids(name: str, games: int) -> Row:
    """Games and flocks take turns, so that a busy machine slows both alike."""
    scenario = hc.load(name)
    hc.Game(scenario, games).run()  # loads the compiled kernels
    ours = theirs = 0.0
    for seed in range(games):
        flock = BoidFlockers()
        start = time.process_time()
        for _ in range(BOID_STEPS):
            flock.step()
        middle = time.process_time()
        hc.Game(scenario, seed).run()
        ours, theirs = ours + time.process_time() - middle, theirs + middle - start
        # Mesa 3.3 keeps every flock alive, and the games would pay for each sweep of them all.
        getattr(mesa.Agent, "_ids", {}).pop(flock, None)
    return Row(
        f"A whole default game of `{name}`, CPU time",
        f"{1000 * ours / games:.0f} ms",
        f"{BOID_STEPS} steps of Mesa's Boids: {1000 * theirs / games:.0f} ms",
        f"{ours / theirs:.2f}",
        "at most 1",
        ours <= theirs,
    )


def _series(name: str, games: int) -> Row:
    """Whole sweeps in this process, files included. The two sorts take turns."""
    rounds, spent = min(ROUNDS, games), {False: 0.0, True: 0.0}
    hc.sweep(name, 1, workers=0, progress=False)
    for turn in range(rounds):
        for series in (False, True) if turn % 2 else (True, False):
            with TemporaryDirectory() as folder:
                start, runs = time.process_time(), games // rounds
                plan = SweepBaseline(name).grid({}, runs, turn * runs, series=series)
                with SweepSession(plan, folder, workers=0, progress=False) as session:
                    session.play()
                spent[series] += time.process_time() - start
    ratio = spent[True] / spent[False]
    return Row(
        f"A sweep of `{name}` with `--series`, CPU time a game",
        f"{1000 * spent[True] / games:.0f} ms",
        f"without: {1000 * spent[False] / games:.0f} ms",
        f"{ratio:.2f}",
        "at most 1.1",
        ratio <= 1.1,
    )


def _sweeps(games: int) -> list[Row]:
    one, two = _sweep(games, "--workers", "1"), _sweep(games, "--workers", "2")
    tenth = _sweep(games // 10, "--workers", "2")
    same = one.tables == two.tables and tenth.tables == _on_dask(games // 10).tables
    faster, bigger = one.seconds / two.seconds, two.megabytes / tenth.megabytes
    return [
        Row(
            f"`hueandcry sweep {SWEPT} --series`, {games:,} games, two workers, start-up included",
            f"{60 * games / two.seconds:,.0f} games a minute",
            f"one worker: {60 * games / one.seconds:,.0f}",
            f"{faster:.2f}",
            "at least 1.7",
            faster >= 1.7,
        ),
        Row(
            f"Peak memory of a sweep of {games:,} games with series, and its two workers",
            f"{two.megabytes:.0f} MB",
            f"{games // 10:,} games: {tenth.megabytes:.0f} MB",
            f"{bigger:.2f}",
            "no more, within 5%",
            bigger <= 1.05,
        ),
        Row(
            "Rows and series from one worker, two, and a Dask cluster with a worker killed midway",
            "identical" if same else "different",
            target="identical",
            met=same,
        ),
    ]


def _on_dask(games: int) -> Cost:
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        victims = [cluster.workers[0].pid]

        def kill_midway(saved: int) -> None:
            if victims and saved > games // 3:
                psutil.Process(victims.pop()).kill()

        cost = _sweep(games, "--scheduler", cluster.scheduler_address, meanwhile=kill_midway)
    assert not victims, "the sweep ended before a worker could be killed"
    return cost


def _sweep(games: int, *flags: str, meanwhile: Callable[[int], None] | None = None) -> Cost:
    with TemporaryDirectory() as folder:
        words = ["-m", "hueandcry", "sweep", SWEPT, "--runs", str(games), "--out", folder]
        words += ["--series", *flags]
        rows, peak, start = Path(folder, "runs.csv"), 0, time.perf_counter()
        sweep = psutil.Popen([sys.executable, *words], stdout=subprocess.DEVNULL)
        while sweep.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(p.memory_info().rss for p in (sweep, *sweep.children())))
            if meanwhile and rows.exists():
                meanwhile(rows.read_bytes().count(b"\n"))
            time.sleep(0.1)
        assert sweep.returncode == 0
        tables = [rows.read_bytes(), Path(folder, "series.csv").read_bytes()]
        return Cost(time.perf_counter() - start, peak / 1e6, tables)
