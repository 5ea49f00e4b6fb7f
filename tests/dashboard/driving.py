"""Stand-ins for a user: a server of their own, a browser tab, and the player's requests."""

import json
import os
import shutil
import signal
import struct
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from queue import Queue

import numpy as np

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
_TICKETS = count()
PATIENCE = 180
"""Seconds. A first run compiles the simulator."""
PICTURE = "p.focus.element.querySelector('.hue-table').toDataURL()"
_WITH_A_KNOWN_SECRET = """\
import runpy, secrets
secrets.randbelow = lambda bound: 271828
runpy.run_module("hueandcry", run_name="__main__")"""
"""`python -m hueandcry`, but a seat's secret seed is the same in every run of the tests."""
ENDED = "p.reels.every((reel) => reel.result)"


@contextmanager
def serving(*arguments, temporary):
    """`hueandcry serve` on a free port. The process has its `url`, and at the end its `errors`."""
    words = [sys.executable, "-c", _WITH_A_KNOWN_SECRET, "serve", *map(str, arguments)]
    log = temporary.with_suffix(".log")
    temporary.mkdir()
    with log.open("w") as errors:
        server = subprocess.Popen(
            [*words, "--port", "0", "--no-browser"],
            # As under pipx, the active environment is not the server's own.
            env=os.environ | {"TMPDIR": str(temporary), "VIRTUAL_ENV": str(temporary)},
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        )
    try:
        said = server.stdout.readline()
        assert "http://" in said, log.read_text()
        server.url, server.temporary = said[said.index("http://") :].split()[0], temporary
        yield server
    finally:
        server.send_signal(signal.SIGINT)
        try:
            server.communicate(timeout=PATIENCE)
        finally:
            server.kill()
        server.errors = log.read_text()


def ending(server):
    """A stopped server's exit code and what it said, leaving out the notices of its start."""
    lines, notices = server.errors.splitlines(), ("Starting ", "Compiling ")
    return server.returncode, [line for line in lines if not line.startswith(notices)]


def eventually(test):
    deadline = time.monotonic() + PATIENCE
    while not (found := test()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


class Visitor:
    """A browser tab that notes every error and every request to anywhere else."""

    def __init__(self, context, url, query=""):
        self.page, self.faults = context.new_page(), []
        page, own = self.page, (url, "data:", "blob:")
        page.set_default_timeout(PATIENCE * 1000)
        page.on("console", lambda it: it.type == "error" and self.faults.append(it.text))
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("request", lambda it: it.url.startswith(own) or self.faults.append(it.url))
        page.goto(f"{url}?{query}" if query else url)
        self.until("true")

    def read(self, expression):
        """The value of a JavaScript expression, in which `p` is the player."""
        player = "document.querySelector('.hue-player')?.player"
        try:
            return self.page.evaluate(f"((p) => p && ({expression}))({player})")
        except Exception as error:
            if "context was destroyed" not in str(error):  # the page is loading itself again
                raise

    def until(self, condition):
        """Wait for the page to show the moment at its playhead, and for `condition`."""

        def holds():
            assert not self.faults, self.faults
            return self.read(f"Boolean(p.ready && ({condition}))")

        eventually(holds)

    def seek(self, seconds):
        self.read(f"p.seek({seconds})")
        self.until("true")

    @contextmanager
    def another_run(self):
        """Waits at its end for a run that was not on show at its start, and agrees to it."""
        last = self.read("p.reels.at(-1).run")
        yield
        new = f"p.reels.at(-1).run > {last}"
        eventually(lambda: self.read(f"{new} || document.querySelector('.hue-question') !== null"))
        if not self.read(new):
            self.press("Drop it")
        self.until(new)

    def open(self, path):
        with self.another_run():
            self.page.locator("input[type=file]").set_input_files(path)

    def pick(self, scenario):
        with self.another_run():
            self.page.locator(".hue-scenario").click()
            self.page.locator(f'.hue-choice[data-name="{scenario}"]').click()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def choose(self, menu, item):
        self.press(menu)
        self.page.locator(".menuable__content__active").get_by_text(item, exact=True).click()

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def shows(self, selector, words):
        self.page.locator(selector).filter(has_text=words).first.wait_for()

    def click_figure(self, row, right=0):
        x, y = self.read(f"p.camera.toScreen(...p.focus.pose.place({row}))")
        self.page.locator(".hue-focus .hue-table").click(position={"x": x + right, "y": y})

    def leave(self):
        self.page.goto("about:blank")
        self.page.close()
        assert not self.faults


def unpack(buffer):
    """What js/wire.js makes of a reply."""
    (length,) = struct.unpack_from("<I", buffer)

    def revive(value):
        if "$array" not in value:
            return value
        dtype, offset, size = value["$array"]
        return np.frombuffer(buffer, dtype, size, 4 + length + offset)

    def refuse(constant):
        raise ValueError(f"a browser cannot read {constant}")

    return json.loads(buffer[4 : 4 + length], object_hook=revive, parse_constant=refuse)


class Asker:
    """Sends a player widget the requests that a browser would, and reads its replies."""

    def __init__(self, widget):
        self.widget, self.downloads, self.told = widget, Queue(), []
        widget.send = self._hear
        self.open()

    def _hear(self, message, buffers):
        if "ticket" in message:
            self._reply = unpack(buffers[0])
        elif message["tell"] == "download":
            self.downloads.put((message["name"], buffers[0]))
        else:
            self.told.append(message)

    def ask(self, what, body=b"", **more):
        self.widget._handle_custom_msg({"ask": what, "ticket": next(_TICKETS), **more}, [body])
        return self._reply

    def open(self, viewer="everyone"):
        self.opening = self.ask("open", viewer=viewer)
        return self.opening

    def about(self, what, run=0, **more):
        """A request about the original, or with `run=1` its fork, claiming to see everything."""
        number = self.opening["runs"][run]["run"]
        return self.ask(what, **{"run": number, "viewer": "everyone"} | more)

    def news(self, run=0):
        """Everything so far, once the game has ended, failed or put a question."""
        while (news := self.about("news", run, have={}, until=1e9))["busy"]:
            pass
        return news

    def upload(self, name, body):
        return self.ask("upload", body, name=name, first=True, last=True)
