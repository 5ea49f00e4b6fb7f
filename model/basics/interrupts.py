"""Keeps Ctrl-C from landing where compiled code would crash on it, or Python lose it."""

import _signal  # type: ignore[import-not-found]
import _thread
import signal
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType

_RETRY_SECONDS = 0.002
_IMPORT_SECONDS = 3.0  # for which an import is let go on; the user's own might never end
_UNINTERRUPTIBLE = {
    # Numba finds the types of a kernel's arguments and builds its results through these, and does
    # not check whether they failed.
    *("typeof_pyval", "_numba_unpickle"),
    # An exception in these is printed and dropped.
    *("_raw_object_cache_notify", "_raw_object_cache_getbuffer", "__del__"),
    *("_remove_drafts", "_press_again"),
}


def unsafe_to_raise(frame: FrameType | None) -> bool:
    """Whether a signal's handler must not raise an exception in this frame."""
    if frame and frame.f_globals.get("__name__", "").startswith("namedtuple_"):
        return True  # a kernel may be making its result
    while frame and frame.f_code.co_name not in _UNINTERRUPTIBLE:
        frame = frame.f_back
    return frame is not None


def guard_ctrl_c() -> None:
    """Stand in for Python's own handler, if that is in place. Notebooks reset it for each cell."""
    # `signal.getsignal` takes ten times as long, to look for the handler in an enum.
    is_pythons = _signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_pythons and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, _Handler())
        if not isinstance(sys.unraisablehook, _Dropped):
            sys.unraisablehook = _Dropped(sys.unraisablehook)


class _Handler:
    """Raises KeyboardInterrupt, or asks to be called again in a moment."""

    _pressed_at: float | None = None

    def __call__(self, number: int, frame: FrameType | None) -> None:
        self._pressed_at = self._pressed_at or time.monotonic()
        patient = time.monotonic() < self._pressed_at + _IMPORT_SECONDS
        if not (unsafe_to_raise(frame) or (patient and _importing(frame))):
            self._pressed_at = None
            raise KeyboardInterrupt
        _press_again()


@dataclass
class _Dropped:
    """Python drops what is raised in a weak reference's callback, or as a generator is closed."""

    report: Callable[["sys.UnraisableHookArgs"], object]

    def __call__(self, dropped: "sys.UnraisableHookArgs") -> None:
        if isinstance(dropped.exc_value, KeyboardInterrupt):
            _press_again()
        else:
            self.report(dropped)


def _press_again() -> None:
    retry = threading.Timer(_RETRY_SECONDS, _thread.interrupt_main)
    retry.daemon = True
    retry.start()


def _importing(frame: FrameType | None) -> bool:
    """Some libraries swallow any exception while they load, and others are left half made."""
    while frame and frame.f_code.co_filename != "<frozen importlib._bootstrap>":
        frame = frame.f_back
    return frame is not None
