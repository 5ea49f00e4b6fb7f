"""Plays a sweep's games on a Dask cluster.

Each Dask thread drives one of the usual worker processes, so threads play side by side, and a
game that crashes takes no Dask worker with it.
"""

import logging
import time
import uuid
import zlib
from concurrent.futures import CancelledError
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from hueandcry.model import InputError

from .folders import SAVED
from .playing import Task
from .records import Outcome
from .workers import Workers

CONNECT_SECONDS = 10

_sweeps: dict[str, Workers] = {}
"""On a Dask worker: the processes of each sweep that it serves."""


class Cluster:
    """A Crew made of the workers of the Dask scheduler at `address`."""

    def __init__(self, parcel: bytes, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("a scheduler needs Dask: install the `cluster` extra.") from None
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._address, self._sweep = address, uuid.uuid4().hex
        self._version, self._size, self._counted = version("hueandcry"), 0, 0.0
        # A task, unlike scattered data, is made again when the worker that held it dies.
        self._parcel = self._client.submit(zlib.decompress, zlib.compress(parcel), pure=False)

    @property
    def size(self) -> int:
        if self._client.status != "running":
            raise self._failure("the scheduler is gone")
        if time.monotonic() - self._counted > 2:
            try:
                self._size = sum(self._client.nthreads().values())
            except OSError as error:
                raise self._failure(error) from None
            self._counted = time.monotonic()
        return self._size

    def submit(self, task: Task) -> Any:
        game = (self._sweep, self._version, self._parcel, tuple(task))
        try:
            return self._client.submit(_play, *game, pure=False)
        except Exception as error:  # Dask raises a bare Exception once it has lost its scheduler
            raise self._failure(error) from None

    def result(self, future: Any) -> Outcome:
        try:
            return Outcome.model_validate_json(future.result())
        except (Exception, CancelledError) as error:
            raise self._failure(error) from None

    def close(self) -> None:
        from distributed.utils import silence_logging_cmgr

        with suppress(Exception):  # workers that cannot be reached let their processes idle out
            if self._client.status == "running":
                self._client.cancel(self._parcel)
                self._client.run(_dismiss, self._sweep, on_error="ignore")
        with silence_logging_cmgr(logging.CRITICAL):  # a lost scheduler is logged with a traceback
            self._client.close()

    def _failure(self, why: object) -> InputError:
        return InputError(
            f"the cluster at {self._address} failed: {str(why).strip().rstrip('.'):.300}. {SAVED}"
        )


def _play(sweep: str, wanted: str, parcel: bytes, task: tuple[Any, ...]) -> str:
    if sweep not in _sweeps and (here := version("hueandcry")) != wanted:
        raise InputError(f"a worker has hueandcry {here}, not {wanted}")
    return _sweeps.setdefault(sweep, Workers(parcel)).play(Task(*task)).model_dump_json()


def _dismiss(sweep: str) -> None:
    if workers := _sweeps.pop(sweep, None):
        workers.close()
