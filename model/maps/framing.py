"""Which part of a map is played on."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from ..basics.arrays import Floats
from .plan import MOST_WAYS
from .survey import Survey

_CELL = 100.0
_LEAST_TOWN = 60.0


def built_up_area(survey: Survey, at_origin: bool) -> Any:
    """The box round the largest cluster of buildings and junctions, or that nearest the origin."""
    lines = survey.lines
    corners = shapely.bounds(survey.buildings.geometries).reshape(-1, 2)
    xy, arms = _vertices(lines)
    marks = np.vstack([corners, xy[arms > 2]])
    if len(marks) < 8:
        marks = np.vstack([marks, shapely.get_coordinates(shapely.segmentize(lines, _CELL / 2))])
    cells = tuple(((marks - marks.min(axis=0)) // _CELL).astype(int).T)
    occupied = np.zeros(np.max(cells, axis=1) + 1, bool)
    occupied[cells] = True
    cluster = ndimage.label(ndimage.binary_dilation(occupied), np.ones((3, 3)))[0][cells]
    chosen = cluster[np.hypot(*marks.T).argmin()] if at_origin else np.bincount(cluster).argmax()
    marks = marks[cluster == chosen]
    low, high = marks.min(axis=0) - 15, marks.max(axis=0) + 15
    return _drawn_in(low, high, lines)


def quarter_of(survey: Survey, side: float, at_origin: bool) -> Any:
    """The square round the origin or else the liveliest part, cut short where the map ends."""
    middle = np.zeros(2) if at_origin else _liveliest(survey, side)
    low, high = middle - side / 2, middle + side / 2
    lines = shapely.clip_by_rect(survey.lines, *(low - 1), *(high + 1))
    return _drawn_in(low, high, lines)


def _liveliest(survey: Survey, side: float) -> Floats:
    """The middle of the square most evenly filled with houses and with junctions that connect."""
    low, high = np.reshape(built_up_area(survey, at_origin=False).bounds, (2, 2))
    across = 9
    cell = max(side / across, (high - low).max() / 2000)
    edges = [np.arange(a, b + cell, cell) for a, b in zip(low, high, strict=True)]

    def filled(xy: Floats, weights: Any, enough: float) -> Any:
        share = np.histogram2d(xy[:, 0], xy[:, 1], edges, weights=weights)[0] / cell**2 / enough
        return ndimage.uniform_filter(share.clip(max=1), across, mode="constant") + 0.01

    houses = survey.buildings.geometries
    score = filled(shapely.get_coordinates(shapely.centroid(houses)), shapely.area(houses), 0.5)
    for lines in (survey.lines, [street.line for street in survey.streets]):
        score *= filled(_connected_junctions(lines), None, 1 / 50**2) ** 0.5
    middle = low + (np.array(np.unravel_index(score.argmax(), score.shape)) + 0.5) * cell
    spare = np.maximum(high - low - side, 0) / 2
    return np.asarray(middle.clip((low + high) / 2 - spare, (low + high) / 2 + spare).round())


def _drawn_in(low: Floats, high: Floats, lines: Any) -> Any:
    """The box, less any margin that the lines do not reach, but large enough to play on."""
    ways = shapely.total_bounds(lines)
    inner = np.maximum(low, ways[:2]), np.minimum(high, ways[2:])
    low, high = np.where(inner[1] - inner[0] >= _LEAST_TOWN, inner, (low, high))
    spare = np.maximum(_LEAST_TOWN - (high - low), 0) / 2
    return shapely.box(*np.ceil(low - spare), *np.floor(high + spare))


def affordable(survey: Survey, area: Any, at_origin: bool) -> Any:
    """The area, or if it holds too many ways the square of it round the origin or its middle."""
    lines = shapely.clip_by_rect(survey.lines, *area.bounds)
    lines = lines[~shapely.is_empty(lines)]
    lengths, middles = shapely.length(lines), shapely.get_coordinates(shapely.centroid(lines))
    if lengths.sum() <= MOST_WAYS:
        return area
    middle = np.zeros(2) if at_origin else np.median(middles, axis=0).round()
    away = np.abs(middles - middle).max(axis=1)
    order = np.argsort(away, kind="stable")
    half = max(away[order[np.searchsorted(lengths[order].cumsum(), MOST_WAYS)]], _CELL) // 1
    return (area & shapely.box(*(middle - half), *(middle + half))).envelope


def busy_corners(survey: Survey, lines: list[Any], side: float) -> Iterator[Any]:
    """Squares round the lines' junctions that would make the best tables, best first.

    A good one has houses to hide behind, crossings, a square, little asphalt and no dead end.
    """
    xy, arms = _vertices(lines)
    dead_ends, xy, arms = KDTree(xy[arms == 1]), xy[arms > 2], arms[arms > 2]
    if not len(xy):
        xy = shapely.get_coordinates(shapely.line_interpolate_point(lines, 0.5, normalized=True))
        arms = np.full(len(xy), 2)
    crossings = KDTree(np.reshape(survey.crossings, (-1, 2)))
    score = np.minimum(arms, 4) + 0.3 * np.minimum(
        crossings.query_ball_point(xy, side / 2, return_length=True), 4
    )
    squares = shapely.box(*(xy - side / 2).round(2).T, *((xy - side / 2).round(2) + side).T)
    built = np.bincount(survey.buildings.query(squares)[0], minlength=len(xy))
    score += 0.4 * np.minimum(built, 4)
    score -= 2 * dead_ends.query_ball_point(xy, 0.7 * side, return_length=True)
    best = np.argsort(-score, kind="stable")[:500]
    squares, score = squares[best], score[best]
    public = shapely.STRtree([place.shape for place in survey.places if place.kind == "public"])
    asphalt = [street.line.buffer(street.width / 2, quad_segs=1) for street in survey.streets]
    score += 10 * np.minimum(_cover(squares, survey.buildings), 0.3)
    score += 5 * np.minimum(_cover(squares, public), 0.2)
    score -= 15 * np.maximum(_cover(squares, shapely.STRtree(asphalt)) - 0.28, 0)
    yield from squares[np.argsort(-score, kind="stable")]


def _cover(squares: Any, tree: Any) -> Floats:
    """The share of each square that the tree's shapes cover."""
    square, shape = tree.query(squares, "intersects")
    areas = shapely.area(squares[square] & tree.geometries[shape])
    cover: Floats = np.bincount(square, areas, len(squares)) / shapely.area(squares)
    return cover


def _vertices(lines: list[Any]) -> tuple[Floats, Any]:
    """The distinct vertices of the lines, and how many arms meet at each."""
    xy, steps = _steps(lines)
    return xy, np.bincount(steps.ravel())


def _connected_junctions(lines: list[Any]) -> Floats:
    """The junctions of the largest network that the lines make."""
    if not lines:
        return np.empty((0, 2))
    xy, steps = _steps(lines)
    links = coo_array((np.ones(len(steps[0])), tuple(steps)), shape=(len(xy), len(xy)))
    part = connected_components(links, directed=False)[1]
    junctions: Floats = xy[(part == np.bincount(part).argmax()) & (np.bincount(steps.ravel()) > 2)]
    return junctions


def _steps(lines: list[Any]) -> tuple[Floats, Any]:
    """The distinct vertices of the lines, and which of them each segment runs from and to."""
    xy, line = shapely.get_coordinates(lines, return_index=True)
    points, index = np.unique(xy, axis=0, return_inverse=True)
    same = line[:-1] == line[1:]
    return points, np.array([index[:-1][same], index[1:][same]])
