"""Real processes and a real Dask scheduler: the same rows, whatever is killed."""

import os
import runpy
import signal
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest
from support import ROOT

import hueandcry as hc
from hueandcry.lab import cluster, workers

SCRIPT = """\
import os, runpy, time
import hueandcry as hc
runpy.run_path({tag!r})

class Mine(hc.Policy):
    def decide(self, view, decision):
        while os.environ["WORKERS"] == "1" and os.path.getsize({games!r}):
            time.sleep(1)  # so that the kill comes in mid-game
        return view.options(decision)[-1].answer

workers = int(os.environ["WORKERS"])
how = dict(out={out!r}, series=True, workers=workers, progress=False)
frame = hc.sweep("tag", 30, {{"chaser": [Mine]}}, **how)
"""


def sweep(out, players, **how):
    how = {"policies": {"chaser": f"{players}:Fatal"}, "progress": False} | how
    hc.sweep("tag", 15, design=pd.DataFrame({"turns": [3, 5]}), series=True, out=out, **how)
    return [(out / name).read_bytes() for name in ("runs.csv", "series.csv")]


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_over(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_two_workers_give_the_same_rows_though_one_is_killed(tmp_path, players):
    expected = sweep(tmp_path / "here", players, workers=0)
    (poison := tmp_path / "poison").touch()
    assert sweep(tmp_path / "two", players, workers=2) == expected
    assert not poison.exists()


@pytest.mark.one_python
def test_dask_gives_the_same_rows_though_a_worker_is_lost(tmp_path, players):
    distributed = pytest.importorskip("distributed")
    expected = sweep(tmp_path / "here", players, workers=0)
    place = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, **place
    ) as it:

        def replace_worker(done, total):
            if done >= 10 and players.exists():
                players.unlink()  # the workers need no file
                players.with_name("beside.py").unlink()
                for size in (0, 1):
                    it.scale(size)
                    wait_for(lambda size=size: len(it.scheduler.workers) == size)

        how = {"scheduler": it.scheduler_address, "progress": replace_worker}
        assert sweep(tmp_path / "dask", players, **how) == expected
    assert not players.exists() and not cluster._sweeps


def test_a_game_that_always_crashes_is_recorded(tmp_path, monkeypatch):
    class Crash(hc.Policy):
        def decide(self, view, decision):
            os._exit(int(os.environ["NUMBA_NUM_THREADS"]) + int(os.environ["OMP_NUM_THREADS"]))

    monkeypatch.setattr(workers, "ATTEMPTS", 1)
    with pytest.warns(UserWarning, match="seed=0: the game crashed .* exit status 2"):
        hc.sweep("tag", 1, policies={"runner": Crash}, workers=1, progress=False)


def test_a_killed_script_with_no_main_guard_leaves_no_worker_and_resumes(tmp_path, monkeypatch):
    script, out = tmp_path / "script.py", tmp_path / "out"
    tag, games = ROOT / "examples" / "tag.py", out / "games.jsonl"
    script.write_text(SCRIPT.format(tag=str(tag), out=str(out), games=str(games)))
    with subprocess.Popen([sys.executable, script], env=os.environ | {"WORKERS": "1"}) as process:
        wait_for(lambda: process.poll() is not None or (games.exists() and games.stat().st_size))
        [worker] = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGKILL)
    wait_for(lambda: is_over(worker))
    monkeypatch.setenv("WORKERS", "0")
    left = runpy.run_path(str(script), run_name="__main__")
    whole = hc.sweep("tag", 30, {"chaser": [left["Mine"]]}, **left["how"] | {"out": tmp_path})
    assert left["frame"].equals(whole)
    assert (out / "series.csv").read_bytes() == (tmp_path / "series.csv").read_bytes()


@pytest.mark.usefixtures("no_processes")
def test_ctrl_c_says_how_to_go_on(hueandcry, tmp_path):
    (tmp_path / "p.py").write_text(
        "import hueandcry as hc, signal\n"
        "class P(hc.Policy):\n"
        "    def decide(self, view, decision): signal.raise_signal(signal.SIGINT)\n"
    )
    status, _, said = hueandcry("sweep tag --runs 1 --out s --vary chaser=random,p.py:P")
    assert status == 130 and "run the same command to go on" in said
