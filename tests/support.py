"""Helpers that tests in several folders share."""

import gc
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import pytest

from hueandcry.cli import main
from hueandcry.model import Watcher

ROOT = Path(__file__).parent.parent


def shared(name):
    """A file of the real data kept beside the checkout; skips the test where it is absent."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/{name}")
    return path


def command(*arguments, cwd=None):
    """Run `hueandcry` in a process of its own, as a user does."""
    words = [sys.executable, "-m", "hueandcry", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, cwd=cwd, timeout=600)


def hueandcry(*arguments):
    """Like `command`, but in this process, which is far quicker."""
    words, out, err, status = ["hueandcry", *map(str, arguments)], StringIO(), StringIO(), 0
    with patch.object(sys, "argv", words), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
        finally:
            gc.unfreeze()
    return subprocess.CompletedProcess(words, status, out.getvalue(), err.getvalue())


class Frames(Watcher, list):
    """Collects a game's frames."""

    def __init__(self, game):
        game.watch(self)

    def on_frame(self, frame):
        self.append(frame)
