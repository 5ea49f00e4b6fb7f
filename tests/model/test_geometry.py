import networkx as nx
import numpy as np
import pytest
import shapely
from shapely import affinity, box

from hueandcry.model import Feature, Terrain


def scattered(seed, offset=0.0):
    rng = np.random.default_rng(seed)
    blocks = [
        affinity.rotate(box(x, y, x + w, y + h), turn * (seed % 2))
        for x, y, w, h, turn in rng.uniform([2, 2, 0.1, 1, 0], [24, 24, 5, 6, 90], (9, 5)).round(1)
    ]
    features = [
        Feature("building", affinity.translate(b, offset, offset), True, True) for b in blocks
    ]
    return Terrain(box(offset, offset, offset + 32, offset + 32), tuple(features)), rng


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("offset", [0, 6e6])
def test_ground_and_sight_agree_with_shapely(seed, offset):
    terrain, rng = scattered(seed, offset)
    ground = terrain.ground(0.5)
    a, b = rng.uniform(-2, 34, (2, 400, 2)) + offset
    assert (ground.contains(a) == shapely.contains_xy(ground.area, *a.T)).all()
    snapped = ground.snap(a)
    assert shapely.contains_xy(ground.area, *snapped.T).all()
    gaps = shapely.distance(ground.area, shapely.points(a))
    assert np.hypot(*(snapped - a).T) == pytest.approx(gaps, abs=2e-3)
    outlines = shapely.multilinestrings([f.shape.exterior for f in terrain.features])
    lines = shapely.linestrings(np.stack([a, b], 1))
    assert (terrain.sight.clear(a, b) != shapely.intersects(outlines, lines)).all()


@pytest.mark.parametrize("seed", range(4))
def test_routes_are_the_shortest_paths(seed):
    terrain, rng = scattered(seed)
    ground = terrain.ground(0.5)
    area = ground.area.buffer(1e-7, join_style="mitre")
    shapely.prepare(area)
    ends = ground.snap(rng.uniform(0, 32, (40, 2)))
    points = np.vstack([ends, shapely.get_coordinates(ground.area)])
    i, j = np.triu_indices(len(points), 1)
    lines = shapely.linestrings(np.stack([points[i], points[j]], 1))
    free = shapely.covers(area, lines)
    graph = nx.Graph()
    graph.add_weighted_edges_from(zip(i[free], j[free], shapely.length(lines[free]), strict=True))
    routes = ground.routes(ends[:20], ends[20:])
    for k, length in enumerate(routes.lengths()):
        assert area.covers(shapely.LineString(routes.path(k)))
        if nx.has_path(graph, k, k + 20):
            assert length == pytest.approx(nx.dijkstra_path_length(graph, k, k + 20), abs=0.01)


def test_sight_counts_the_figures_in_between():
    sight = Terrain(box(0, 0, 20, 20), (Feature("building", box(4, 10, 6, 12), True, True),)).sight
    crowd = np.array([(1, 1), (4, 1.4), (6, 0.6), (7, 1.6), (10, 1), (15, 1)], float)
    assert sight.between((1, 1), (11, 1), crowd, 0.5).tolist() == [3]
    assert sight.between((1, 1), (11, 1), crowd, 0.5, beyond=2).tolist() == [2]
    assert sight.between((1, 11), (11, 11), crowd, 0.5).tolist() == [-1]


@pytest.mark.parametrize("seed", range(6))
def test_any_clear_agrees_with_clear(seed):
    terrain, rng = scattered(seed)
    for eye, *targets in rng.uniform(0, 32, (60, 3, 2)):
        expected = terrain.sight.clear(eye, targets).any()
        assert terrain.sight.any_clear(tuple(eye), np.array(targets)) == expected
