"""A server of our own, and a tab of headless Chromium on it."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import sync_playwright

PLAYER = "document.querySelector('.hue-player')?.player"
_FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]


@contextmanager
def _serving(words: Sequence[str], environment: Mapping[str, str]) -> Iterator[str]:
    wider = {**os.environ, **environment}
    with TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as output:
        server = subprocess.Popen(words, env=wider, stdout=output, stderr=output)
        try:
            while not (address := re.search(r"(http://127\.0\.0\.1:\d+)\D", log.read_text())):
                if server.poll() is not None:
                    raise SystemExit(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield address[1]
        finally:
            server.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                server.wait(10)
            server.kill()


@contextmanager
def tab_on(*command: str, **environment: str) -> Iterator[Any]:
    """A 1280 × 720 tab on the address that `command` prints."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise SystemExit("This needs chromium on PATH.")
    with _serving(command, environment) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(300_000)
        page.goto(address)
        yield page


def dashboard(*arguments: str, python: str = sys.executable) -> AbstractContextManager[Any]:
    """A tab on `hueandcry serve ARGUMENTS`."""
    return tab_on(python, "-m", "hueandcry", "serve", *arguments, "--port", "0", "--no-browser")
