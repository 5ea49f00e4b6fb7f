"""Routes that keep people to the sidewalks and cars to the road."""

import numpy as np

from hueandcry.model import (
    Floats,
    Game,
    Ints,
    Network,
    Routes,
    Signposts,
    Streets,
    WallFields,
    Walls,
    clear,
    kernel,
    lean_kernel,
)

from .open_ground import paths_over


def streets_of(game: Game) -> Streets:
    """The game's streets, which it must have."""
    assert game.terrain.streets is not None
    return game.terrain.streets


def has_sidewalks(game: Game) -> bool:
    """Whether the terrain has streets to walk along."""
    return bool(game.terrain.streets and len(game.terrain.streets.sidewalks))


def on_foot(game: Game) -> Network:
    """The graph that people walk on: the sidewalks, or without any the open ground."""
    return streets_of(game).on_foot if has_sidewalks(game) else paths_over(game.terrain)


def by_sidewalk(game: Game, rows: Ints, goals: Floats) -> tuple[Ints, Routes]:
    """Routes to the foot-ground nearest each goal, with `rows` in the order of the routes."""
    network, starts = on_foot(game), game.figures.xy.take(rows, axis=0)
    walls = game.terrain.ground(game.figures.radius.item(rows[0])).walls
    nodes = network.nearest(starts, walls)
    routes = network.routes(starts, nodes, goals, network.nearest(goals, walls))
    return rejoining(game, rows, nodes, routes)


def to_the_spot(game: Game, rows: Ints, goals: Floats, near: float) -> tuple[Ints, Routes]:
    """Routes to the very goals, with `rows` in their order: over any ground to one that is `near`,
    and otherwise by the sidewalks for as far as they lead."""
    ground, starts = game.terrain.ground(game.figures.radius.item(rows[0])), game.figures.xy[rows]
    close = np.hypot(*(goals - starts).T) <= near
    routes = ground.routes(starts[close], goals[close])
    if close.all():
        return rows, routes
    far, ways = by_sidewalk(game, rows[~close], goals[~close])
    order = np.argsort(rows, kind="stable")
    last_legs = ground.routes(ways.ends(), goals[order[np.searchsorted(rows[order], far)]])
    in_pairs = np.arange(2 * len(far)).reshape(2, -1).T.ravel()
    whole = ways.then(last_legs).take(in_pairs)
    return np.concatenate([rows[close], far]), routes.then(
        whole._replace(first=whole.first[::2].copy())
    )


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
    return _in_the_clear(walls, figures.xy[rows], on_foot(game).xy, wanted, nodes)


def rejoining(game: Game, rows: Ints, nodes: Ints, routes: Routes) -> tuple[Ints, Routes]:
    """Send anyone who has strayed behind an obstacle round it to their node instead, or, if they
    are there already, to the point that it hides."""
    ground = game.terrain.ground(game.figures.radius.item(rows[0]))
    strays = _blocked(ground.fields, routes.points, routes.first)
    if not len(strays):
        return rows, routes
    rest = np.delete(np.arange(len(rows)), strays)
    starts, goals = game.figures.xy[rows[strays]], on_foot(game).xy[nodes[strays]]
    there = np.hypot(*(goals - starts).T) < game.figures.radius[rows[strays]]
    goals[there] = routes.points[routes.first[strays[there]] + 1]
    detours = ground.routes(starts, goals)
    return np.concatenate([rows[rest], rows[strays]]), routes.take(rest).then(detours)


@lean_kernel
def can_walk(walls: Walls, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether no wall lies between a walker, who may be touching one, and a point of the ground."""
    return clear(walls, x + (to_x - x) * 1e-3, y + (to_y - y) * 1e-3, to_x, to_y)


@kernel
def _blocked(fields: WallFields, p: Floats, first: Ints) -> Ints:
    """The routes, given by their points and the `first` of each, whose first leg meets a wall."""
    walls, found, count = Walls(*fields), np.empty(len(first), np.int64), 0
    for i in range(len(first) - 1):
        k = first[i]
        if k + 1 < first[i + 1] and not can_walk(walls, p[k, 0], p[k, 1], p[k + 1, 0], p[k + 1, 1]):
            found[count] = i
            count += 1
    return found[:count]


@kernel
def _in_the_clear(walls: Walls, starts: Floats, xy: Floats, wanted: Ints, otherwise: Ints) -> Ints:
    nodes = otherwise.copy()
    for i, node in enumerate(wanted):
        if node >= 0 and can_walk(walls, starts[i, 0], starts[i, 1], xy[node, 0], xy[node, 1]):
            nodes[i] = node
    return nodes
