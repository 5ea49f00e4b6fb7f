import shlex
import sys

import pytest

from hueandcry.cli import main

PLAYERS = '''\
import os, pathlib, signal
import hueandcry as hc
from beside import LAST
class Eager(hc.Policy):
    def decide(self, view, decision):
        return view.options(decision)[LAST].answer

class Clumsy(Eager):
    def decide(self, view, decision):
        if view.turn == 1 and self.rng.random() < 0.3:
            raise RuntimeError("tripped")
        return super().decide(view, decision)

class Fatal(Eager):
    """Kills its process in turn 3, once for each time that the file `poison` is made."""
    def decide(self, view, decision):
        print("a user's print")
        if view.turn == 3:
            try:
                pathlib.Path(__file__).with_name("poison").unlink()
                os.kill(os.getpid(), signal.SIGKILL)
            except FileNotFoundError:
                pass
        return super().decide(view, decision)
'''


@pytest.fixture
def players(tmp_path):
    """A user's file of policies for tag."""
    file = tmp_path / "my players.py"
    file.write_text(PLAYERS)
    file.with_name("beside.py").write_text("LAST = -1")
    return file


@pytest.fixture
def hueandcry(monkeypatch, capsys, tmp_path):
    """Runs the command line in this process, in an empty folder: status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["hueandcry", *shlex.split(line)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def no_processes(monkeypatch):
    """Plays in this process whatever would go to local workers, to save their start-up."""
    from hueandcry.lab import sweeping, workers

    monkeypatch.setattr(sweeping, "LocalCrew", lambda parcel, size: workers.OwnProcess(parcel))
