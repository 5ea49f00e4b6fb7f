"""Routes that keep people to the sidewalks and cars to the road."""

import numpy as np

from hueandcry.model import Floats, Game, Ints, Routes, Streets, Walls, clear, kernel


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
