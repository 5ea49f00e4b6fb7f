"""Shares a kernel's rows among threads, which sleep when idle and end with the work."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise
from typing import Any, TypeVar

T = TypeVar("T")


class Threads(ThreadPoolExecutor):
    """As many threads as NUMBA_NUM_THREADS allows, by default one a core. Use it in a `with`.

    Numba's own pool is avoided: it spins while idle, and aborts if two games step at once.
    """

    def __init__(self) -> None:
        from numba import config

        self._most = int(config.NUMBA_NUM_THREADS)
        super().__init__(self._most)

    def share(
        self,
        work: Callable[..., T],
        count: int,
        *arguments: Any,
        least: int = 2500,
        meanwhile: Callable[[], object] = lambda: None,
    ) -> list[T]:
        """Call `work(start, stop, *arguments)` on ranges that together cover `range(count)`, and
        return the results in order. A range is worth a thread's while from `least` rows.

        Threads take ranges as they come free, so a slow or late one holds nobody up for long.
        This one first calls `meanwhile`.
        """
        threads = min(self._most, count // least)
        if threads < 2:
            meanwhile()
            return [work(0, count, *arguments)]
        waiting = deque(pairwise(_bounds(count, threads, least // 3 + 1)))
        results: dict[int, T] = {}

        def take_turns() -> None:
            for start, stop in iter(lambda: _next(waiting), None):
                results[start] = work(start, stop, *arguments)

        others = [self.submit(take_turns) for _ in range(threads - 1)]
        meanwhile()
        take_turns()
        for other in others:
            if not other.cancel():
                other.result()
        return [results[start] for start in sorted(results)]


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
