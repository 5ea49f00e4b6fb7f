"""The two sides move the crowd (MR-5 to MR-8), in a panic too (MR-14, MR-15, MR-C3)."""

from typing import NamedTuple

import numpy as np
import shapely

from hueandcry.agents import by_road, by_sidewalk
from hueandcry.model import (
    Batch,
    Bools,
    Decision,
    Floats,
    Ints,
    Json,
    Moves,
    Orders,
    Play,
    Routes,
    as_points,
    as_rows,
    each,
)

from .gunfire import heeding_gunfire, in_earshot, note_tells
from .state import CAR, CIVILIAN, HIDER, PURSUER, STATE, Hunt, among

NO_MOVES = Moves(as_rows([]), as_points([]))
_IN_THE_CROWD = np.array(
    [state in ("walking", "cleared", "panicking", "driving", "parked") for state in STATE]
)
_LOOK_AHEAD = 20  # inches of road that a driver sees beyond his move


class _Went(NamedTuple):
    """Those who moved, or under flowing motion are about to."""

    rows: Ints
    starts: Floats
    ends: Floats


def pursuer_moves(hunt: Hunt) -> Play[None]:
    """MR-5: any number of civilians and cars. With "errands", those not listed run theirs.

    Those who are just back on the table go on the way that they are heading (MR-8).
    """
    settings, movable, game = hunt.settings, _movable(hunt), hunt.game
    busy = np.zeros(len(game.figures), np.bool_)
    busy[hunt.heading_in] = True
    free = movable[~busy[movable]]
    most = len(free) if settings.most_steered is None else settings.most_steered
    batch = _walks_and_drives(hunt, "errands", free, most)
    prompt = "Move the crowd. Those whom you do not send anywhere go about their errands."
    answer = yield Decision(PURSUER, "crowd", "MR-5", prompt, batch=batch)
    moves, orders = answer.moves or NO_MOVES, _frightened(hunt, movable)
    busy |= answer.action == "errands"
    for rows in (moves.rows, *(running.rows for running in orders)):
        busy[rows] = False
    if len(on_errands := movable[busy[movable]]):
        orders += _errands(hunt, on_errands)
    went = _give(hunt, orders + _along_the_streets(hunt, moves))
    is_steered = among(went.rows, moves.rows)
    steered, others = went.rows[is_steered], went.rows[~is_steered]
    if len(steered):
        text = f"The Pursuer steers {len(steered)} of the crowd himself."
        game.log("MR-5", text, rows=tuple(steered.tolist()), **hunt.sure_of(steered))
    if hunt.gunfire and len(others):
        fled = others[in_earshot(hunt, others) & (game.figures.kind[others] == CIVILIAN)]
        if len(fled):
            text = f"The gunfire scatters {len(fled)} of the crowd."
            game.log("MR-15", text, **hunt.sure_of(fled))
        others = np.sort(others[~among(others, fled)])
    if len(others):
        text = f"The errands of the crowd and its cars move {len(others)} of them."
        game.log("MR-5", text, **hunt.sure_of(others))
    elif not len(went.rows):
        game.log("MR-5", "The Pursuer's move leaves the crowd where it is.")


def hider_moves(hunt: Hunt) -> Play[Ints]:
    """MR-6, with MR-14's runners after a panic. Returns the figures that he gave a move."""
    settings, figures, movable = hunt.settings, hunt.game.figures, _movable(hunt)
    allowance = max(settings.least_moves, settings.moves_per_hider * hunt.in_play)
    runs, orders, cause = NO_MOVES, [], "MR-15" if hunt.gunfire else "MR-14"
    if hunt.panic and settings.panic_figures:
        people = movable[figures.kind[movable] == CIVILIAN]
        reach = _reach(hunt, people, settings.panic_move)
        batch = Batch("run", people, settings.panic_figures, reach)
        answer = yield Decision(HIDER, "panic", cause, "Panic! Who runs where?", batch=batch)
        runs = answer.moves or NO_MOVES
        movable = movable[~among(movable, runs.rows)]
        if not settings.panic_moves_extra:
            allowance = max(allowance, settings.panic_figures) - len(runs.rows)
    least = settings.least_moves - len(runs.rows) if settings.least_moves_compulsory else 0
    batch = _walks_and_drives(hunt, "move", movable, allowance)
    limits = {"least": max(min(least, allowance, len(movable)), 0)}
    at_least = f", and at least {limits['least']}" if limits["least"] else ""
    prompt = f"Move up to {allowance} civilians or cars{at_least}."
    answer = yield Decision(HIDER, "move", "MR-6", prompt, limits=limits, batch=batch)
    if len(runs.rows):
        routes = hunt.ground.routes(figures.xy[runs.rows], runs.goals)
        orders.append(_running(hunt, runs.rows, routes))
        _note_leavers(hunt, runs.rows, routes, _off_the_table(hunt, runs.goals))
    orders += _along_the_streets(hunt, answer.moves or NO_MOVES)
    went = _give(hunt, orders, daring=hunt.secrets.disguised)
    paths = np.concatenate([went.starts, went.ends], axis=1).tolist()
    hunt.hider_moved = [((a, b), (c, d)) for a, b, c, d in paths]
    ran = went.rows[among(went.rows, runs.rows)]
    if hunt.panic:
        fear = "the gunfire" if hunt.gunfire else "the struggle"
        text = f"Panic at {fear} sets {len(ran)} running."
        unused = f"The Hider makes no use of the panic at {fear}."
        hunt.game.log(cause, text if len(ran) else unused, **hunt.sure_of(ran))
    walked = len(went.rows) - len(ran)
    count = f"{walked or 'no'} more" if len(ran) else walked or "none"
    seen: Json = {"rows": tuple(went.rows.tolist()), "moves": tuple(hunt.hider_moved)}
    hunt.game.log(
        "MR-6", f"The Hider moves {count} of the crowd.", **seen, **hunt.sure_of(went.rows)
    )
    return np.concatenate([NO_MOVES.rows, *(given.rows for given in orders)])


def _movable(hunt: Hunt) -> Ints:
    return _IN_THE_CROWD.take(hunt.game.figures.state).nonzero()[0]


def _errands(hunt: Hunt, rows: Ints) -> list[Orders]:
    settings, errands, orders = hunt.settings, hunt.errands, []
    is_car = hunt.game.figures.kind[rows] == CAR
    ahead = max(_reach(hunt, rows, 1.0), hunt.inch)
    if walks := errands.walks(rows[~is_car], (settings.crowd_move + 1) * ahead):
        together = errands.company.along(*walks, settings.turn_seconds)
        orders.append(_strolling(hunt, *together[:2], settings.crowd_move, together.speed))
    if drives := errands.drives(rows[is_car], (settings.car_move + _LOOK_AHEAD) * ahead):
        orders.append(_strolling(hunt, *drives, settings.car_move))
    for given in orders:
        _note_leavers(hunt, *given[:2], errands.leaving(given.rows), by_street=True)
    if hunt.gunfire:  # nobody lingers: a route that goes nowhere is turned away from the shots
        idle = rows[~is_car & ~among(rows, walks[0])] if walks else rows[~is_car]
        if len(idle := idle[in_earshot(hunt, idle)]):
            spots = hunt.game.figures.xy[idle]
            orders.append(
                _strolling(hunt, idle, hunt.ground.straight(spots, spots), settings.crowd_move)
            )
    return orders


def _along_the_streets(hunt: Hunt, moves: Moves) -> list[Orders]:
    """MR-7: people by sidewalks and crossings, cars by the road."""
    if not len(moves.rows):
        return []
    game, settings, orders = hunt.game, hunt.settings, []
    is_car = game.figures.kind[moves.rows] == CAR
    if (cars := np.count_nonzero(is_car)) < len(is_car):
        walks = by_sidewalk(game, moves.rows[~is_car], moves.goals.compress(~is_car, axis=0))
        orders.append(_strolling(hunt, *walks, settings.crowd_move))
    if cars:
        routes = by_road(game, moves.rows[is_car], moves.goals[is_car])
        orders.append(_strolling(hunt, moves.rows[is_car], routes, settings.car_move))
    if len(sent_off := moves.rows[_off_the_table(hunt, moves.goals)]):
        for given in orders:
            _note_leavers(hunt, *given[:2], among(given.rows, sent_off), by_street=True)
    return orders


def _walks_and_drives(hunt: Hunt, action: str, rows: Ints, most: int) -> Batch:
    """MR-7: leave to send some of the crowd along the streets, each by its own move."""
    settings, figures = hunt.settings, hunt.game.figures
    inches = np.where(figures.kind[rows] == CAR, settings.car_move, settings.crowd_move)
    pace = figures.pace(rows)
    reach = settings.crowd_move * hunt.inch * _fastest(pace)
    return Batch(action, rows, most, reach, inches * hunt.inch * pace)


def _reach(hunt: Hunt, rows: Ints, inches: float) -> float:
    """How far a move of so many inches takes the fastest of some figures."""
    return inches * hunt.inch * _fastest(hunt.game.figures.pace(rows))


def _fastest(pace: Floats) -> float:
    return pace.item(pace.argmax()) if len(pace) else 1.0


def paced(
    hunt: Hunt, rows: Ints, routes: Routes, inches: float | Floats, chase: Ints | None = None
) -> Orders:
    """Orders to go so many inches and, where time passes, to take a turn to do it (MR-C1)."""
    allowance, settings, speed = each(inches * hunt.inch, len(rows)), hunt.settings, None
    if settings.motion == "flowing":
        speed = allowance * hunt.game.terrain.metres / settings.turn_seconds
    return Orders(rows, routes, allowance, speed, chase)


def _strolling(
    hunt: Hunt, rows: Ints, routes: Routes, inches: float, speed: Floats | None = None
) -> Orders:
    """Where time passes, `speed` (by default their own) is the most, and alone slows them."""
    figures = hunt.game.figures
    pace = figures.pace(rows)
    if hunt.settings.motion != "flowing":
        return paced(hunt, rows, routes, inches * pace)
    orders = paced(hunt, rows, routes, inches * np.maximum(pace, pace > 0))
    assert orders.speed is not None
    np.minimum(orders.speed, figures.speed[rows] if speed is None else speed, out=orders.speed)
    return orders


def _running(hunt: Hunt, rows: Ints, routes: Routes) -> Orders:
    figures = hunt.game.figures
    figures.state[rows] = STATE["panicking"]
    return paced(hunt, rows, routes, hunt.settings.panic_move * figures.pace(rows))


def _frightened(hunt: Hunt, movable: Ints) -> list[Orders]:
    """MR-C3: the frightened run from what scared them, along the streets that lead away."""
    settings, figures, fright = hunt.settings, hunt.game.figures, hunt.fright
    if not (settings.fright_turns and (hunt.panic or fright.turns_left.any())):
        return []
    people, reach = movable[figures.kind[movable] == CIVILIAN], settings.fright_reach * hunt.inch
    rows = fright.spread(people, hunt.panic, reach, settings.fright_turns)
    if not len(rows):
        hunt.game.log("MR-C3", "The fright has worn off.")
        return []
    hunt.game.log("MR-C3", f"{len(rows)} frightened people are running.", running=len(rows))
    return [_running(hunt, rows, fright.routes(rows, _reach(hunt, rows, settings.panic_move)))]


def _give(hunt: Hunt, batches: list[Orders], daring: tuple[int, ...] = ()) -> _Went:
    """Give the orders as one, heeding gunfire (MR-15)."""
    if not batches:
        return _Went(NO_MOVES.rows, NO_MOVES.goals, NO_MOVES.goals)
    figures, orders, flowing = hunt.game.figures, batches[0], hunt.settings.motion == "flowing"
    for more in batches[1:]:
        rows = np.concatenate([orders.rows, more.rows])
        allowance = np.concatenate([orders.allowance, more.allowance])
        speed = np.concatenate([orders[3], more[3]]) if flowing else None
        orders = Orders(rows, orders.routes.then(more.routes), allowance, speed)
    if hunt.gunfire:
        orders = heeding_gunfire(hunt, orders, daring)
    starts = figures.xy.take(orders.rows, axis=0)
    hunt.game.motion.order(orders)
    ends = orders.routes.after(orders.allowance) if flowing else figures.xy.take(orders.rows, 0)
    moved = (_blocks_apart(starts, ends) > 1e-6).nonzero()[0]
    return _Went(orders.rows[moved], starts.take(moved, axis=0), ends.take(moved, axis=0))


def _blocks_apart(some: Floats, others: Floats) -> Floats:
    """The Manhattan distance between each pair of points."""
    off = np.abs(others - some)
    apart: Floats = off[:, 0] + off[:, 1]
    return apart


def after_moving(hunt: Hunt) -> None:
    """What follows from where the figures have got to: tells (MR-15) and departures (MR-8)."""
    figures = hunt.game.figures
    near = hunt.inch if hunt.settings.motion == "flowing" else hunt.inch / 2
    note_tells(hunt)
    for rows, ends in hunt.leaving:
        if len(rows := rows[_blocks_apart(ends, figures.xy.take(rows, axis=0)) <= near]):
            going = (figures.speed[rows] > 0) & _IN_THE_CROWD.take(figures.state[rows])
            figures.state[rows[going]] = STATE["away"]


def restate_cars(hunt: Hunt) -> None:
    """Mark the cars of the crowd as parked or driving."""
    figures = hunt.game.figures
    cars = ((figures.kind == CAR) & _IN_THE_CROWD.take(figures.state)).nonzero()[0]
    parked = hunt.errands.parked(cars)
    figures.state[cars] = np.where(parked, STATE["parked"], STATE["driving"])


def _off_the_table(hunt: Hunt, goals: Floats) -> Bools:
    on_it: Bools = shapely.contains_xy(hunt.game.terrain.outline, goals[:, 0], goals[:, 1])
    return ~on_it


def _note_leavers(
    hunt: Hunt, rows: Ints, routes: Routes, willing: Bools, by_street: bool = False
) -> None:
    """Remember who will be off the table on reaching the end of their route."""
    if len(hunt.heading_in):
        willing = willing & ~among(rows, hunt.heading_in)
    if not len(rows := rows[willing]):
        return
    last = routes.first[1:][willing] - 1
    if by_street:
        streets, nodes = hunt.game.terrain.streets, routes.nodes[last]
        assert streets
        network = streets.by_car if hunt.game.figures.kind.item(rows[0]) == CAR else streets.on_foot
        way_off = (nodes >= 0) & network.is_way_off[nodes]
        rows, last = rows[way_off], last[way_off]
    if len(rows):
        hunt.leaving.append((rows, routes.points.take(last, axis=0)))
