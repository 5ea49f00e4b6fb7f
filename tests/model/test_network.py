import networkx as nx
import numpy as np
import pytest
from shapely import box

from hueandcry.model import Network, as_points, as_rows
from hueandcry.model.space.walls import walls_of

OPEN = walls_of(box(-9, -9, 99, 99))


def ring_road(graph):
    """Once round a 10 × 10 block, anticlockwise."""
    side = list(range(10))
    xs, ys = side + [10] * 10 + [10 - k for k in side] + [0] * 10, [0] * 10 + side
    ys += [10] * 10 + [10 - k for k in side]
    for node, (x, y) in enumerate(zip(xs, ys, strict=True)):
        graph.add_node(node, x=x, y=y, kind="lane", room=0.4)
    nx.add_cycle(graph, range(40))
    return Network(graph)


@pytest.mark.parametrize(("graph", "length"), [(nx.Graph, 3), (nx.DiGraph, 37)])
def test_a_one_way_street_is_taken_the_long_way_round(graph, length):
    network, start, goal = ring_road(graph()), as_points((5, 0)), as_points((2, 0))
    nodes = network.nearest(start, OPEN), network.nearest(goal, OPEN)
    assert network.routes(start, nodes[0], goal, nodes[1]).lengths() == pytest.approx([length])
    posts = network.signposts([[2]])
    followed = network.follow(start, nodes[0], posts, as_rows(0), 99.0, np.zeros(1))
    assert followed.lengths() == pytest.approx([length])


def test_followers_keep_to_the_right():
    network = ring_road(nx.Graph())
    posts = network.signposts([[9]])
    routes = network.follow(as_points((1, 0)), as_rows(1), posts, as_rows(0), 3.0, np.ones(1))
    assert routes.ends()[0] == pytest.approx([4, -0.4])


def test_the_nearest_node_is_not_behind_a_wall():
    thin_wall = walls_of(box(2, 0.9, 8, 1))
    assert ring_road(nx.Graph()).nearest(as_points((4, 1.2)), thin_wall).tolist() == [39]
