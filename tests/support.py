"""Helpers that tests in several folders share."""

import subprocess
import sys
from pathlib import Path

import pytest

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


class Frames(Watcher, list):
    """Collects a game's frames."""

    def __init__(self, game):
        game.watch(self)

    def on_frame(self, frame):
        self.append(frame)
