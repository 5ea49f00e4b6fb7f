"""Long work, which the page is told of and can stop. See js/working.js.

The work stays in the thread that asked for it, so another thread keeps watch. The dashboard's own
loops stop when they next report their `progress`. A user's code reports nothing, so where one call
of it goes on and on, its line is shown, and stopping raises an exception there.
"""

import ctypes
import secrets
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from traceback import walk_stack
from types import FrameType

from hueandcry.model import GAME_SECONDS, PACKAGE_PREFIX, unsafe_to_raise

_LOOK_SECONDS = 0.3
_STUCK_SECONDS = 2.0


class Stopped(KeyboardInterrupt):
    """Ends work that the user has stopped, past any `except Exception`."""


class _Work:
    def __init__(self, tell: Callable[..., object]) -> None:
        self.key, self._tell = secrets.token_urlsafe(12), tell
        self.text, self.stopping = "", False
        self.share: float | None = None
        self._begun = self._call_begun = time.monotonic()
        self._call: FrameType | None = None
        self._told = self._over = False
        self._lock = threading.Lock()

    def look(self, thread: int) -> None:
        with self._lock:
            now, top = time.monotonic(), sys._current_frames().get(thread)
            if self._over or top is None or now - self._begun < _LOOK_SECONDS:
                return
            own = [it for it in walk_stack(top) if _is_users(it[0])]
            if not own or own[-1][0] is not self._call:
                self._call, self._call_begun = own[-1][0] if own else None, now
            text, seconds = self.text, now - self._call_begun
            if stuck := seconds >= _STUCK_SECONDS:
                code, line = own[0][0].f_code, own[0][1]
                place = f"{code.co_filename}, line {line}, in {code.co_name}"
                text = f"{place} has been running for {seconds:.0f} s."
                if (self.stopping or seconds > GAME_SECONDS) and not unsafe_to_raise(top):
                    where = ctypes.c_ulong(thread), ctypes.py_object(Stopped)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(*where)
            if text or self._told:
                self._told = True
                text = "Stopping…" if text and self.stopping else text
                share = None if stuck else self.share
                self._tell("working", key=self.key, text=text, share=share, stuck=stuck)

    def end(self) -> None:
        with self._lock:
            self._over, self._call = True, None
            if self._told:
                self._tell("working", key=self.key)


_under_way: dict[int, _Work] = {}
"""By thread."""


@contextmanager
def working(tell: Callable[..., object]) -> Iterator[None]:
    """Work that the page hears of, through `tell`, if it takes long."""
    if (thread := threading.get_ident()) in _under_way:
        yield
        return
    work = _under_way[thread] = _Work(tell)
    try:
        yield
    finally:
        del _under_way[thread]
        work.end()


def in_background(work: Callable[[], object]) -> threading.Thread:
    """Start a thread that may outlive the page. Solara would tie it and its own to the page."""
    thread = threading.Thread(target=work, daemon=True)
    vars(thread)["current_context"] = None
    thread.start()
    return thread


def progress(share: float | None = None, text: str = "") -> None:
    """Say what this thread is doing, or how far it has got. Raises Stopped if it is to end."""
    if work := _under_way.get(threading.get_ident()):
        if work.stopping:
            raise Stopped
        work.share, work.text = share, text or work.text


def stop(key: str | None = None) -> None:
    """Ask one piece of work to end, by default all."""
    for work in list(_under_way.values()):
        work.stopping |= key in (None, work.key)


def keep_watch() -> None:
    """Look at every piece of work, for ever."""
    while True:
        time.sleep(_LOOK_SECONDS)
        for thread, work in list(_under_way.items()):
            with suppress(Exception):  # its page has just gone
                work.look(thread)


def _is_users(frame: FrameType) -> bool:
    return bool(frame.f_globals.get("__name__", "").startswith(PACKAGE_PREFIX))
