"""Routes that keep people to the sidewalks and cars to the road."""

import numpy as np

from hueandcry.model import Floats, Game, Ints, Routes, Signposts, Streets, Walls, clear, kernel


def streets_of(game: Game) -> Streets:
    """The game's streets, which it must have."""
    assert game.terrain.streets is not None
    return game.terrain.streets


def by_sidewalk(game: Game, rows: Ints, goals: Floats) -> tuple[Ints, Routes]:
    """Routes to the foot-ground nearest each goal, with `rows` in the order of the routes."""
    network, starts = streets_of(game).on_foot, game.figures.xy[rows]
    walls = game.terrain.ground(game.figures.radius.item(rows[0])).walls
    nodes = network.nearest(starts, walls)
    routes = network.routes(starts, nodes, goals, network.nearest(goals, walls))
    return rejoining(game, rows, nodes, routes)


def by_road(game: Game, rows: Ints, goals: Floats) -> Routes:
    """Routes with the flow of traffic to the point of a lane nearest each goal."""
    network, figures = streets_of(game).by_car, game.figures
    goal_nodes = network.nearest(goals, game.terrain.sight.walls)
    return network.routes(figures.xy[rows], figures.node[rows], goals, goal_nodes)


def cutting_corners(game: Game, rows: Ints, nodes: Ints, posts: Signposts, which: Ints) -> Ints:
    """The node that each makes for first: the one after their nearest, or the one that they were
    approaching if that is further on. Where a wall is in the way it is the nearest itself.

    A crowd in which everyone first makes for the nearest node draws itself into knots.
    """
    walls, figures = game.terrain.ground(game.figures.radius.item(rows[0])).walls, game.figures
    onward, approached = np.maximum(posts.onward[which, nodes], -1), figures.node[rows]
    further = (approached >= 0) & (posts.cost[which, approached] < posts.cost[which, onward])
    wanted = np.where(further & (onward >= 0), approached, onward)
    return _in_the_clear(walls, figures.xy[rows], streets_of(game).on_foot.xy, wanted, nodes)


def rejoining(game: Game, rows: Ints, nodes: Ints, routes: Routes) -> tuple[Ints, Routes]:
    """Send anyone who has strayed behind an obstacle round it to their node instead."""
    ground = game.terrain.ground(game.figures.radius.item(rows[0]))
    strays = _blocked(ground.walls, routes)
    if not len(strays):
        return rows, routes
    rest = np.delete(np.arange(len(rows)), strays)
    detours = ground.routes(
        game.figures.xy[rows[strays]], streets_of(game).on_foot.xy[nodes[strays]]
    )
    return np.concatenate([rows[rest], rows[strays]]), routes.take(rest).then(detours)


@kernel
def _blocked(walls: Walls, routes: Routes) -> Ints:
    """The routes whose first leg meets a wall."""
    found, count, p = np.empty(len(routes.first), np.int64), 0, routes.points
    for i in range(len(routes.first) - 1):
        k = routes.first[i]
        if k + 1 < routes.first[i + 1] and not clear(
            walls, p[k, 0], p[k, 1], p[k + 1, 0], p[k + 1, 1]
        ):
            found[count] = i
            count += 1
    return found[:count]


@kernel
def _in_the_clear(walls: Walls, starts: Floats, xy: Floats, wanted: Ints, otherwise: Ints) -> Ints:
    nodes = otherwise.copy()
    for i, node in enumerate(wanted):
        if node >= 0 and clear(walls, starts[i, 0], starts[i, 1], xy[node, 0], xy[node, 1]):
            nodes[i] = node
    return nodes
