"""Keeps built terrain on disk as compressed JSON. Losing it only costs time."""

import gc
import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

import shapely
from platformdirs import user_cache_path

from ..basics.atomic import atomic_write
from ..basics.errors import InputError
from ..space.terrain import Terrain

_MOST_KEPT = 40


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A town is millions of small objects, which the collector would go over again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_garbage_collection()
def cached(key: object, make: Callable[[], Terrain]) -> Terrain:
    """The terrain kept under `repr(key)` by this version of the builder, or else `make()`."""
    name = sha256(repr((key, shapely.geos_version)).encode())
    for source in sorted(Path(__file__).parent.glob("*.*")):
        name.update(source.read_bytes())
    file = user_cache_path("hueandcry") / "maps" / f"{name.hexdigest()[:32]}.json.gz"
    with suppress(OSError, EOFError, zlib.error, ValueError, KeyError, TypeError):
        return Terrain.from_json(json.loads(gzip.decompress(file.read_bytes())))
    terrain = make()
    with suppress(OSError, InputError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(file, overwrite=True) as draft:
            draft.write_bytes(gzip.compress(json.dumps(terrain.to_json()).encode(), 1))
        kept = sorted(file.parent.glob("*.json.gz"), key=lambda each: each.stat().st_mtime)
        for stale in kept[:-_MOST_KEPT]:
            stale.unlink()
    return terrain
