"""Processes that play games.

They are plain subprocesses, because multiprocessing's would run the user's script again, outlive
a killed sweep, and all fail together when one game crashes.
"""

import os
import pickle
import subprocess
import sys
import threading
import warnings
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from io import BufferedReader
from itertools import chain, repeat
from queue import Empty, SimpleQueue
from typing import Any, BinaryIO, Protocol

from hueandcry.model import InputError

from .playing import Task, play
from .records import Outcome
from .time_limits import STACK_BEGINS, complaint, stuck_at
from .usercode import explain

ATTEMPTS = 3
"""A game that takes its process down this many times is recorded as an error."""
WARM_UP_SECONDS = 5
"""Added to the time limit of a worker's first game, which imports and builds what the rest use."""
IDLE_SECONDS = 300
"""A worker left without a game for this long ends, and is started again if one comes."""

_ONE_THREAD = {
    f"{library}_THREADS": "1"
    for library in ("NUMBA_NUM", "OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM")
}


class Crew(Protocol):
    """Whoever plays a sweep's games."""

    @property
    def size(self) -> int:
        """How many games can be played at once."""

    def submit(self, task: Task) -> Future[Outcome]:
        """Have a game played."""

    def result(self, future: Future[Outcome]) -> Outcome:
        """The outcome of a game that is done."""

    def close(self) -> None:
        """Abandon any unfinished games and let the workers go."""


class OwnProcess:
    """Plays each game in the caller's process, where a debugger can reach it."""

    size = 0

    def __init__(self, parcel: bytes) -> None:
        self._setups = pickle.loads(parcel)

    def submit(self, task: Task) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        future.set_result(play(self._setups, task))
        return future

    def result(self, future: Future[Outcome]) -> Outcome:
        return future.result()

    def close(self) -> None:
        """There is nobody to let go."""


class LocalCrew:
    """Worker processes on this machine."""

    def __init__(self, parcel: bytes, size: int) -> None:
        self.size = size
        self._workers, self._threads = Workers(parcel), ThreadPoolExecutor(size)

    def submit(self, task: Task) -> Future[Outcome]:
        return self._threads.submit(self._workers.play, task)

    def result(self, future: Future[Outcome]) -> Outcome:
        return future.result()

    def close(self) -> None:
        self._workers.close()
        self._threads.shutdown(cancel_futures=True)


class Workers:
    """As many processes as there are threads calling `play`. `parcel` is the pickled set-ups."""

    def __init__(self, parcel: bytes) -> None:
        self._parcel = parcel
        self._lock = threading.Lock()
        self._idle: list[subprocess.Popen[bytes]] = []
        self._busy: set[subprocess.Popen[bytes]] = set()
        self._closed = False

    def play(self, task: Task) -> Outcome:
        """Play a game in another process, and in a new one if that dies."""
        for _ in range(ATTEMPTS):
            process, ready = self._take()
            try:
                if not ready and (refusal := _ask(process, self._parcel)):
                    raise InputError(f"a worker cannot load this sweep: {refusal}")
                ready = True
                outcome: Outcome = _ask(process, task)
            except (EOFError, OSError, pickle.UnpicklingError, _Stuck) as error:
                with self._lock:
                    self._busy.discard(process)
                status = _end(process)
                if isinstance(error, _Stuck):
                    calls = stuck_at(error.args[0])
                    return task.failed(complaint(task.time_limit, calls), out_of_time=True)
                continue
            with self._lock:
                self._busy.discard(process)
                if self._closed:
                    _end(process)
                else:
                    self._idle.append(process)
            return outcome
        how = f"signal {-status}" if status < 0 else f"exit status {status}"
        if not ready:
            raise InputError(f"worker processes end as they start, with {how}.")
        return task.failed(f"the game crashed its process, with {how}")

    def close(self) -> None:
        """End every process, in mid-game or not."""
        with self._lock:
            self._closed = True
            for process in self._busy:
                process.kill()
                process.wait()
            while self._idle:
                _end(self._idle.pop())

    def _take(self) -> tuple[subprocess.Popen[bytes], bool]:
        """A process, and whether it has the parcel already."""
        with self._lock:
            if self._closed:
                raise InputError("the sweep has been stopped.")
            while self._idle and self._idle[-1].poll() is not None:
                _end(self._idle.pop())
            ready = bool(self._idle)
            process = self._idle.pop() if ready else _start()
            self._busy.add(process)
        return process, ready


class _Stuck(Exception):
    """A worker has printed its stack in place of a reply, and ended."""


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as workers; workers.work()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        # Ctrl-C is for the sweep alone, on POSIX and on Windows.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _ask(process: subprocess.Popen[bytes], message: object) -> Any:
    assert process.stdin and isinstance(process.stdout, BufferedReader)
    pickle.dump(message, process.stdin)
    process.stdin.flush()
    if process.stdout.peek(1).startswith(STACK_BEGINS):
        raise _Stuck(process.stdout.read())
    return pickle.load(process.stdout)


def _end(process: subprocess.Popen[bytes]) -> int:
    with suppress(OSError):  # its pipe may be broken
        process.communicate()
    return process.wait()


def work() -> None:
    """The life of a worker: take the parcel, then play each game that is asked for."""
    # The sweep has set each cell up once already, and given its warnings.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"hueandcry\.scenarios")
    asked, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr  # a user's print must not land among the replies
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(asked, inbox), daemon=True).start()

    def reply(message: object) -> None:
        pickle.dump(message, replies)
        replies.flush()

    try:
        setups = pickle.loads(inbox.get())
    except Exception as error:
        reply(explain(error))
        os._exit(1)
    with suppress(Empty, BrokenPipeError):
        reply(None)
        for extra_seconds in chain([WARM_UP_SECONDS], repeat(0)):
            reply(play(setups, inbox.get(timeout=IDLE_SECONDS), replies, extra_seconds))
    os._exit(0)


def _listen(asked: BinaryIO, inbox: SimpleQueue[Any]) -> None:
    """Pass on messages, and end the process, even in mid-game, once the sweep is gone."""
    try:
        while True:
            inbox.put(pickle.load(asked))
    finally:
        os._exit(0)
