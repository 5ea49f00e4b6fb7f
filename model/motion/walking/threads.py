"""Shares a kernel's rows among threads, which sleep when idle.

Numba's own pool is avoided: it spins while idle, and aborts if two games step at once.
"""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

T = TypeVar("T")


def share(
    work: Callable[..., T],
    count: int,
    *arguments: Any,
    least: int = 2500,
    meanwhile: Callable[[], object] = lambda: None,
) -> list[T]:
    """Call `work(start, stop, *arguments)` on ranges that together cover `range(count)`, and return
    the results in order. There is a thread for every `least` rows, up to NUMBA_NUM_THREADS.

    Threads take ranges as they come free, so a slow or late one holds nobody up for long. This one
    first calls `meanwhile`.
    """
    from numba import config

    most = int(config.NUMBA_NUM_THREADS)
    if (threads := min(most, count // least)) < 2:
        meanwhile()
        return [work(0, count, *arguments)]
    waiting = deque(pairwise(_bounds(count, threads, least // 3 + 1)))
    results: dict[int, T] = {}

    def take_turns() -> None:
        for start, stop in iter(lambda: _next(waiting), None):
            results[start] = work(start, stop, *arguments)

    others = [_helpers(most - 1, os.getpid()).submit(take_turns) for _ in range(threads - 1)]
    try:
        meanwhile()
        take_turns()
    finally:
        waiting.clear()
        wait(others := [it for it in others if not it.cancel()])
    for other in others:
        other.result()
    return [results[start] for start in sorted(results)]


@cache
def _helpers(count: int, process: int) -> ThreadPoolExecutor:
    """A forked `process` has none of its parent's threads, and so needs a pool of its own."""
    return ThreadPoolExecutor(count)


def _bounds(count: int, threads: int, least: int) -> list[int]:
    """Long ranges first, for few calls; short ones last, so that the threads end together."""
    bounds = [0]
    while (left := count - bounds[-1]) >= 2 * least:
        bounds.append(bounds[-1] + max(left * 2 // (3 * threads), least))
    return [*bounds, count]


def _next(waiting: deque[T]) -> T | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None
