"""Stops a game that goes on too long, and says where it was.

An alarm signal interrupts Python code. Compiled code does not hear it, and a bare `except:` may
swallow it, so a worker also has faulthandler, which prints the stack and ends the process.
"""

import faulthandler
import re
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import BinaryIO

from numba.core import event

from hueandcry.model import is_users_file, unsafe_to_raise

GRACE_SECONDS = 2.0
"""How long after the alarm a worker is ended."""
STACK_BEGINS = b"T"
"""The first byte of faulthandler's "Timeout", with which no pickle begins."""

_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*?)\r?$', re.MULTILINE)


class OutOfTime(BaseException):
    """Raised in the game, past any `except Exception`."""


@contextmanager
def limited(seconds: float, stack_to: BinaryIO | None = None) -> Iterator[None]:
    """Allow that many seconds, not counting numba's compiling; 0 allows any number.

    With `stack_to`, code that ignores OutOfTime has its stack written there and its process ended.
    """
    with ExitStack() as held:
        if seconds and threading.current_thread() is threading.main_thread():
            if hasattr(signal, "SIGALRM"):
                held.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, _ring))
                held.callback(signal.setitimer, 0, *signal.getitimer(signal.ITIMER_REAL))
            clock = _Clock(seconds, stack_to)
            held.callback(clock.stop)
            held.enter_context(event.install_listener("numba:compiler_lock", clock))
            clock.start()
        yield


def stuck_at(stack: bytes) -> list[tuple[str, int, str]]:
    """The file, line and function of each call that faulthandler printed, the outermost first."""
    main_thread = stack.decode("ascii", "replace").rpartition("most recent call first")[2]
    calls = _FRAME.findall(main_thread)[::-1]
    return [(_unescaped(file), int(line), _unescaped(name)) for file, line, name in calls]


def complaint(seconds: float, calls: list[tuple[str, int, str]]) -> str:
    """The error of a game that was stopped in the last of `calls`, led by the user's own line."""
    calls = [call for call in calls if call[0] != __file__]
    own = [call for call in calls if is_users_file(call[0])] or calls
    place = "{}, line {}, in {}: ".format(*own[-1]) if own else ""
    return f"{place}the game was stopped here by the time limit of {seconds:g} s (--time-limit)."


def _unescaped(text: str) -> str:
    return re.sub(
        r"\\x([89a-f][0-9a-f])|\\u([0-9a-f]{4})", lambda m: chr(int(m[1] or m[2], 16)), text
    )


def _ring(number: int, frame: FrameType | None) -> None:
    if not unsafe_to_raise(frame):
        raise OutOfTime
    signal.setitimer(signal.ITIMER_REAL, 0.002)


class _Clock(event.Listener):
    """The two timers, which stand still while numba compiles or loads a kernel."""

    def __init__(self, seconds: float, stack_to: BinaryIO | None) -> None:
        self._left, self._stack_to = seconds, stack_to
        self._started, self._compiling = 0.0, 0

    def start(self) -> None:
        self._started, seconds = time.monotonic(), max(self._left, 1e-3)
        if self._stack_to:
            faulthandler.dump_traceback_later(
                seconds + GRACE_SECONDS, file=self._stack_to, exit=True
            )
        if hasattr(signal, "SIGALRM"):
            signal.setitimer(signal.ITIMER_REAL, seconds)

    def stop(self) -> None:
        if hasattr(signal, "SIGALRM"):
            signal.setitimer(signal.ITIMER_REAL, 0)
        if self._stack_to:
            faulthandler.cancel_dump_traceback_later()
        self._left -= time.monotonic() - self._started

    def on_start(self, event: object) -> None:
        if threading.current_thread() is threading.main_thread():
            self._compiling += 1
            if self._compiling == 1:
                self.stop()

    def on_end(self, event: object) -> None:
        if threading.current_thread() is threading.main_thread():
            self._compiling -= 1
            if not self._compiling:
                self.start()
