"""The two sides move the crowd (MR-5 to MR-8), in a panic too (MR-14, MR-15, MR-C3)."""

from math import dist, pi, sqrt

import numpy as np
import shapely

from hueandcry.agents import by_road, by_sidewalk, drive_in
from hueandcry.model import (
    Batch,
    Bools,
    Decision,
    Floats,
    InputError,
    Ints,
    Mark,
    Moves,
    Orders,
    Play,
    Point,
    Routes,
    as_points,
    as_rows,
    each,
    kernel,
)

from .state import CAR, CIVILIAN, HIDER, PURSUER, STATE, Hunt

NO_MOVES = Moves(as_rows([]), as_points([]))
_IN_THE_CROWD = np.array(
    [state in ("walking", "cleared", "panicking", "driving", "parked") for state in STATE]
)
_LOOK_AHEAD = 20  # inches of road that a driver sees beyond his move


def pursuer_moves(hunt: Hunt) -> Play[None]:
    """MR-5: any number of civilians and cars. With "errands", those not listed run theirs."""
    settings, movable = hunt.settings, _movable(hunt)
    batch = Batch("errands", movable, len(movable), _reach(hunt, movable, settings.crowd_move))
    answer = yield Decision(PURSUER, "crowd", "MR-5", "Move the crowd.", batch=batch)
    moves, orders = answer.moves or NO_MOVES, _frightened(hunt, movable)
    if answer.action == "errands":
        spoken_for = np.zeros(len(hunt.game.figures), np.bool_)
        for rows in (moves.rows, *(running.rows for running in orders)):
            spoken_for[rows] = True
        orders += _errands(hunt, movable[~spoken_for[movable]])
    _give(hunt, orders + _along_the_streets(hunt, moves))
    if len(moves.rows):
        hunt.game.log("MR-5", f"The Pursuer steers {len(moves.rows)} of the crowd himself.")


def hider_moves(hunt: Hunt) -> Play[Ints]:
    """MR-6, with MR-14's runners after a panic. Returns the figures that he moved."""
    settings, figures, movable = hunt.settings, hunt.game.figures, _movable(hunt)
    allowance = max(settings.least_moves, settings.moves_per_hider * hunt.in_play)
    runs, orders = NO_MOVES, []
    if hunt.panic and settings.panic_figures:
        people = movable[figures.kind[movable] == CIVILIAN]
        reach = _reach(hunt, people, settings.panic_move)
        batch = Batch("run", people, settings.panic_figures, reach)
        answer = yield Decision(HIDER, "panic", "MR-14", "Panic! Who runs where?", batch=batch)
        runs = answer.moves or NO_MOVES
        movable = np.setdiff1d(movable, runs.rows, assume_unique=True)
        if not settings.panic_moves_extra:
            allowance = max(allowance, settings.panic_figures) - len(runs.rows)
    least = settings.least_moves - len(runs.rows) if settings.least_moves_compulsory else 0
    batch = Batch("move", movable, allowance, _reach(hunt, movable, settings.crowd_move))
    limits = {"least": max(min(least, allowance, len(movable)), 0)}
    prompt = f"Move up to {allowance} civilians or cars."
    answer = yield Decision(HIDER, "move", "MR-6", prompt, limits=limits, batch=batch)
    if len(runs.rows):
        routes = hunt.ground.routes(figures.xy[runs.rows], runs.goals)
        orders.append(_running(hunt, runs.rows, routes))
        _note_leavers(hunt, runs.rows, routes, _off_the_table(hunt, runs.goals))
        hunt.game.log("MR-14", f"In the panic {len(runs.rows)} civilians break and run.")
    orders += _along_the_streets(hunt, answer.moves or NO_MOVES)
    rows = np.concatenate([NO_MOVES.rows, *(given.rows for given in orders)])
    starts = figures.xy[rows].tolist()
    ends = _give(hunt, orders, daring=hunt.secrets.disguised).tolist()
    hunt.hider_moved = [((a, b), (c, d)) for (a, b), (c, d) in zip(starts, ends, strict=True)]
    text = f"The Hider moves {len(rows) or 'none'} of the crowd."
    hunt.game.log("MR-6", text, rows=tuple(rows.tolist()), moves=tuple(hunt.hider_moved))
    return rows


def _movable(hunt: Hunt) -> Ints:
    return np.flatnonzero(_IN_THE_CROWD.take(hunt.game.figures.state))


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
    return orders


def _along_the_streets(hunt: Hunt, moves: Moves) -> list[Orders]:
    """MR-7: people by sidewalks and crossings, cars by the road."""
    if not len(moves.rows):
        return []
    game, settings, orders = hunt.game, hunt.settings, []
    is_car = game.figures.kind[moves.rows] == CAR
    if not is_car.all():
        walks = by_sidewalk(game, moves.rows[~is_car], moves.goals[~is_car])
        orders.append(_strolling(hunt, *walks, settings.crowd_move))
    if is_car.any():
        routes = by_road(game, moves.rows[is_car], moves.goals[is_car])
        orders.append(_strolling(hunt, moves.rows[is_car], routes, settings.car_move))
    if len(sent_off := moves.rows[_off_the_table(hunt, moves.goals)]):
        for given in orders:
            _note_leavers(hunt, *given[:2], np.isin(given.rows, sent_off), by_street=True)
    return orders


def _reach(hunt: Hunt, rows: Ints, inches: float) -> float:
    """How far a move of so many inches takes the fastest of some figures."""
    pace = hunt.game.figures.pace(rows)
    return inches * hunt.inch * (pace.item(pace.argmax()) if len(rows) else 1.0)


def paced(hunt: Hunt, rows: Ints, routes: Routes, inches: float | Floats) -> Orders:
    """Orders to go so many inches, at the speed that takes a turn to do it (MR-C1)."""
    allowance = each(inches * hunt.inch, len(rows))
    speed = allowance * hunt.game.terrain.metres / hunt.settings.turn_seconds
    return Orders(rows, routes, allowance, speed)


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


def _give(hunt: Hunt, batches: list[Orders], daring: tuple[int, ...] = ()) -> Floats:
    """Give the orders as one, heeding gunfire (MR-15). Returns where the figures are bound."""
    if not batches:
        return NO_MOVES.goals
    figures, orders = hunt.game.figures, batches[0]
    for more in batches[1:]:
        rows, allowance, speed = (np.concatenate([orders[k], more[k]]) for k in (0, 2, 3))
        orders = Orders(rows, orders.routes.then(more.routes), allowance, speed)
    if hunt.gunfire:
        earshot = hunt.settings.earshot * hunt.inch
        limit = _until_nearer(orders.routes, as_points(hunt.gunfire), earshot)
        bold = np.isin(orders.rows, daring)
        defiant = orders.rows[bold & (limit < orders.allowance)].tolist()
        hunt.daring = {row: hunt.at(row) for row in defiant}
        limit[bold | (figures.kind[orders.rows] == CAR)] = np.inf
        np.minimum(orders.allowance, limit, out=orders.allowance)
    hunt.game.motion.order(orders)
    if hunt.settings.motion == "flowing":
        return orders.routes.after(orders.allowance)
    return figures.xy[orders.rows]


@kernel
def _until_nearer(routes: Routes, shooters: Floats, earshot: float) -> Floats:
    """How far each route goes before it is nearer to a shooter than it began."""
    limit, p = np.full(len(routes.first) - 1, np.inf), routes.points
    for i in range(len(limit)):
        start = routes.first[i]
        for s in range(len(shooters)):
            began = (p[start, 0] - shooters[s, 0]) ** 2 + (p[start, 1] - shooters[s, 1]) ** 2
            gone = 0.0
            for k in range(start + 1, routes.first[i + 1] if began <= earshot**2 else start):
                x, y = p[k - 1, 0] - shooters[s, 0], p[k - 1, 1] - shooters[s, 1]
                dx, dy = p[k, 0] - p[k - 1, 0], p[k, 1] - p[k - 1, 1]
                length = sqrt(dx * dx + dy * dy) + 1e-12
                closest = -(x * dx + y * dy) / length
                depth = closest * closest - (x * x + y * y - began)
                if closest > 0.0 and depth > 0.0 and closest - sqrt(depth) < length:
                    limit[i] = min(limit[i], gone + max(closest - sqrt(depth), 0.0))
                gone += length
    return limit


def after_moving(hunt: Hunt) -> None:
    """What follows from where the figures have got to: tells (MR-15) and departures (MR-8)."""
    game, figures = hunt.game, hunt.game.figures
    jostle = hunt.inch / 2 if hunt.settings.motion == "flowing" else 1e-6
    earshot = hunt.settings.earshot * hunt.inch
    for row, start in list(hunt.daring.items()):
        heard = [shot for shot in hunt.gunfire if dist(start, shot) <= earshot]
        nearer = any(dist(hunt.at(row), shot) < dist(start, shot) - jostle for shot in heard)
        if nearer and row in hunt.secrets.disguised:
            del hunt.daring[row]
            hunt.tally["tells"] += 1
            text = f"{hunt.called(row)} heads towards the gunfire, as no civilian would."
            marks = [Mark("badge", row, tone="warning", text="!")]
            game.log("MR-15", text, row, moment="A tell", marks=marks, tell=True)
    for rows, ends in hunt.leaving:
        there = np.abs(figures.xy[rows] - ends).sum(axis=1) <= max(2 * jostle, hunt.inch / 2)
        there &= figures.speed[rows] > 0
        figures.state[rows[there & _IN_THE_CROWD.take(figures.state[rows])]] = STATE["away"]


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
    last = routes.first[1:][willing] - 1
    rows = rows[willing]
    if by_street and len(rows):
        streets, nodes = hunt.game.terrain.streets, routes.nodes[last]
        assert streets
        network = streets.by_car if hunt.game.figures.kind[rows[0]] == CAR else streets.on_foot
        roles = network.role[nodes]
        way_off = (nodes >= 0) & ((roles == "edge") | (roles == "exit"))
        rows, last = rows[way_off], last[way_off]
    if len(rows):
        hunt.leaving.append((rows, routes.points[last]))


def come_back(hunt: Hunt) -> None:
    """Runners calm down, and (MR-8) whatever left returns there, heading the other way."""
    game, figures = hunt.game, hunt.game.figures
    calming = np.flatnonzero(figures.state == STATE["panicking"])
    figures.state[calming] = STATE["walking"]
    for row in hunt.cleared.intersection(calming.tolist()):
        hunt.restate(row)
    back = []
    for row in np.flatnonzero(figures.state == STATE["away"]).tolist():
        if figures.kind[row] == CAR:
            if not drive_in(game, row, hunt.layout.entries):
                continue
        elif put_down(hunt, row, hunt.at(row), on_foot_ground=True):
            figures.heading[row] = figures.heading[row] % (2 * pi) - pi
            hunt.restate(row)
        else:
            continue
        hunt.errands.forget(row)
        back.append(row)
    if 0 < len(back) <= 4:  # in a town they are too many to be news
        names = ", ".join(map(hunt.called, back))
        game.log("MR-8", f"Back on the table, heading the other way: {names}.", rows=tuple(back))


def put_down(
    hunt: Hunt, row: int, point: Point, on_foot_ground: bool, insist: bool = False
) -> bool:
    """Put a person at `point`, or on the nearest spot with room. Says whether there was one."""
    game, figures = hunt.game, hunt.game.figures
    assert game.terrain.streets
    walks = game.terrain.streets.on_foot
    spots = hunt.ground.snap(point)
    if (insist and on_foot_ground) or not figures.has_room(row, spots).item():
        gaps = np.hypot(*(walks.xy - point).T)
        near = np.flatnonzero(gaps <= (np.inf if insist else 3 * hunt.inch))
        spots = walks.xy.take(near[gaps[near].argsort()[:2000]], 0)
        room = figures.has_room(row, spots[:20])  # usually enough, and far quicker
        spots = spots[np.flatnonzero(room if room.any() else figures.has_room(row, spots))[:1]]
    if len(spots):
        game.motion.place(row, spots)
    elif insist:
        raise InputError(f"there is no room left for {hunt.called(row)}.", key="pursuers")
    return bool(len(spots))
