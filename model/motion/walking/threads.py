"""Shares a kernel's rows among threads, which sleep when idle and end with the work."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba

_LEAST_SHARE = 2500

T = TypeVar("T")


class Threads(ThreadPoolExecutor):
    """As many threads as NUMBA_NUM_THREADS allows, by default one a core. Use it in a `with`.

    Numba's own pool is avoided: it spins while idle, and aborts if two games step at once.
    """

    def __init__(self) -> None:
        self._most = int(numba.config.NUMBA_NUM_THREADS)
        super().__init__(self._most)

    def share(self, work: Callable[..., T], count: int, *arguments: Any) -> list[T]:
        """Call `work(start, stop, *arguments)` on ranges that together cover `range(count)`."""
        shares = max(min(self._most, count // _LEAST_SHARE), 1)
        others = [
            self.submit(work, count * k // shares, count * (k + 1) // shares, *arguments)
            for k in range(1, shares)
        ]
        return [work(0, count // shares, *arguments), *(other.result() for other in others)]
