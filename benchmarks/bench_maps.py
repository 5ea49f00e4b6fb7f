"""What importing a real map costs, the first time and from the cache, beside osmium alone."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from unittest.mock import patch

import osmium

from hueandcry.model import district, read_map
from hueandcry.model.maps import cache, importing

from .growth import peak_megabytes
from .suburb import write_suburb
from .table import Row

MAPS = Path(__file__).parents[2] / "shared" / "maps"


def measure(quick: bool) -> list[Row]:
    name, file = ("Neukölln", "neukolln.osm") if quick else ("Helsinki", "helsinki.osm.pbf")
    size = 100 if quick else 300
    with TemporaryDirectory() as folder, _cache_in(folder):
        seconds = _cpu(lambda: district.__wrapped__(size, 0))
    rows = [Row(f"Generating a district {size} m across", f"{seconds:.1f} s"), _growth(quick)]
    if not (MAPS / file).exists():
        return [*rows, Row(f"Importing {name}", f"skipped: needs ../shared/maps/{file}")]
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        alone, first, again, megabytes = fresh.submit(_import, MAPS / file).result()
    peer = f"osmium alone: {alone:.2f} s"
    return [
        *rows,
        Row(f"Importing {name}, the first time", f"{first:.1f} s", peer, f"{first / alone:.0f}×"),
        Row(
            f"Importing {name} again",
            f"{again:.2f} s",
            peer,
            f"{again / alone:.1f}×",
            "at most 10×, or cached",
            again < 10 * alone or again < first / 4,
        ),
        Row(f"Peak memory that importing {name} adds", f"{megabytes:.0f} MB"),
    ]


def _growth(quick: bool) -> Row:
    """The small suburb is timed before and after the large one, in case the pace drifts."""
    small, large = ((1, 1), (2, 2)) if quick else ((10, 10), (40, 25))
    with TemporaryDirectory() as folder:
        files = [write_suburb(Path(folder, f"{size}.pbf"), *size) for size in (small, large)]
        before, grown, after = (_first_import(files[index]) for index in (0, 1, 0))
    base, houses = (before + after) / 2, [8 * a * b for a, b in (small, large)]
    return Row(
        f"Importing a made-up suburb of {houses[1]:,} houses",
        f"{grown:.1f} s",
        f"{base:.1f} s with {houses[0]:,}",
        f"{grown / base:.1f}×",
        "at most 12×",
        grown <= 12 * base,
    )


def _first_import(path: Path) -> float:
    importing._remembered.cache_clear()
    with TemporaryDirectory() as folder, _cache_in(folder):
        return _cpu(lambda: read_map(path))


def _import(path: Path) -> tuple[float, float, float, float]:
    """CPU seconds for osmium alone, a first import and a second; and the first one's megabytes."""
    alone = min(_cpu(lambda: _read_with_osmium(path)) for _ in range(3))
    before = peak_megabytes()
    with TemporaryDirectory() as folder, _cache_in(folder):
        first = _cpu(lambda: read_map(path))
        megabytes = peak_megabytes() - before
        importing._remembered.cache_clear()
        return alone, first, _cpu(lambda: read_map(path)), megabytes


def _read_with_osmium(path: Path) -> list[list[tuple[float, float]]]:
    """The points of every way, which is the least that any importer needs."""
    elements = osmium.FileProcessor(path).with_locations()
    ways = elements.with_filter(osmium.filter.EntityFilter(osmium.osm.WAY))
    return [[(n.lon, n.lat) for n in way.nodes if n.location.valid()] for way in ways]


def _cache_in(folder: str):
    return patch.object(cache, "user_cache_path", lambda name: Path(folder, name))


def _cpu(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return process_time() - start
