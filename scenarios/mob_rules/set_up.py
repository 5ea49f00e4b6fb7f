"""Before the first turn: the sites, the Hider's secrets and the placing (MR-2 to MR-4)."""

import warnings
from functools import lru_cache, reduce

import numpy as np
import shapely
from scipy.spatial.distance import cdist

from hueandcry import model
from hueandcry.agents import add_cars, places_for_people
from hueandcry.model import (
    INCH,
    Answer,
    Batch,
    Decision,
    Floats,
    Game,
    InputError,
    Ints,
    Moves,
    Network,
    Option,
    Play,
    Point,
    Terrain,
    as_points,
    on_table,
)

from .crowd import NO_MOVES, restate_cars
from .returning import put_down
from .settings import MobSettings
from .sites import site_pick
from .spreading import spots_for
from .state import CAR, HIDER, PURSUER, STATE, Hunt, Layout, Site

_FEWEST_CIVILIANS = 30


def base_radius(terrain: Terrain) -> float:
    """That of a miniature's base on a table, and of a person in a town."""
    return 0.5 if terrain.unit == "inch" else model.PERSON_RADIUS


def lay_out(game: Game) -> Layout:
    """Add the figures, still off the table but each dealt an even spot, and choose the sites."""
    settings: MobSettings = game.settings
    terrain, figures, rng = game.terrain, game.figures, game.set_up_rng
    if terrain.streets is None or not len(terrain.streets.sidewalks):
        raise InputError("Mob Rules needs streets; there is no sidewalk to walk on.", key="terrain")
    if settings.civilians < _FEWEST_CIVILIANS:
        few = f"MR-1 asks for {_FEWEST_CIVILIANS} civilians or more, not {settings.civilians}."
        warnings.warn(few, stacklevel=1)
        game.log("MR-1", f"A thin crowd: {few}")
    walks, roads, inch = terrain.streets.on_foot, terrain.streets.by_car, INCH / terrain.metres
    radius = base_radius(terrain)
    middle, from_middle = _middle(walks, settings.cordon * inch)
    hunted = from_middle <= settings.cordon * inch  # MR-C2

    spots, nodes, speeds = places_for_people(game, settings.civilians, radius, rng)
    eligible = max(int(hunted[nodes].sum()), settings.hiders)
    spots = spots[np.argsort(~hunted[nodes], kind="stable")]
    figures.add("civilian", spots, "unplaced", radius, speed=speeds)
    entries = tuple(add_cars(game, settings.cars, "unplaced", rng)[1].tolist())
    waiting = np.tile(walks.xy[middle], (settings.pursuers, 1))
    running = settings.running_speed
    pursuers = figures.add("pursuer", waiting, "unplaced", radius, side=PURSUER, speed=running)

    # There are none of these yet, but they can be spawned.
    figures.add("hider", (), "active", radius, side=HIDER, speed=running)
    figures.add("target", (), "active", radius, side=PURSUER)

    target: int | None = None
    exits: tuple[Site, ...] = ()
    drop_sites: tuple[Site, ...] = ()
    if settings.mission == "ambush":
        target = figures.add("target", waiting[0], "unplaced", radius, side=PURSUER).item()
    else:
        on_cordon = (from_middle >= 0.95 * settings.cordon * inch) & (walks.kind != "crossing")
        ways_out = np.flatnonzero(hunted & ((walks.role == "edge") | on_cordon))
        if len(ways_out) < settings.exits:
            ways_out = _outermost(np.flatnonzero(hunted & (walks.kind != "crossing")), from_middle)
        exits = _own(game, "exits_at") or _apart(walks, ways_out, settings.exits, (), rng)
    if settings.mission == "dead-drop":
        places = np.flatnonzero(hunted & (walks.kind != "crossing"))
        way_out = _apart(walks, ways_out, 1, exits, rng)[0]
        quarter = _round(walks, places, way_out, exits, 2 * settings.site_radius * inch)
        drop_sites = _own(game, "drop_sites_at") or _apart(
            walks, quarter, settings.drop_sites, exits, rng
        )
    car_exits = tuple(_by_road(roads, site, 10 * inch) for site in exits if len(roads.xy))
    sites = (exits, car_exits, drop_sites, entries, _cordon(walks, hunted))
    return Layout(inch, radius, eligible, tuple(pursuers.tolist()), target, *sites)


def _cordon(walks: Network, hunted: model.Bools) -> tuple[model.Point, ...]:
    if hunted.all():
        return ()
    hull = shapely.multipoints(walks.xy[hunted]).convex_hull.buffer(1.0).simplify(1.0)
    return tuple(hull.exterior.coords[:-1])


@lru_cache(maxsize=4)
def _middle(walks: Network, cordon: float) -> tuple[int, Floats]:
    """The node that the hunt is centred on, and the walk to it from each.

    The very middle of a town may be a backyard; then the nearest crossing takes in more of it.
    """
    off = np.abs(walks.xy - np.median(walks.xy, axis=0)).sum(axis=1)
    middle = int(off.argmin())
    walk = walks.signposts([[middle]]).cost[0]
    if walk.max() > cordon and len(crossings := np.flatnonzero(walks.kind == "crossing")):
        crossing = int(crossings[off[crossings].argmin()])
        other = walks.signposts([[crossing]]).cost[0]
        if np.count_nonzero(other <= cordon) > np.count_nonzero(walk <= cordon):
            middle, walk = crossing, other
    return middle, np.asarray(walk, float)


def _site(network: Network, node: int) -> Site:
    x, y = network.xy[node].tolist()
    return Site((x, y), int(node))


def _outermost(nodes: Ints, from_middle: Floats) -> Ints:
    return nodes[from_middle[nodes] >= np.quantile(from_middle[nodes], 0.93)]


def _apart(
    network: Network, nodes: Ints, count: int, avoid: tuple[Site, ...], rng: np.random.Generator
) -> tuple[Site, ...]:
    """Sites drawn by lot, each from the third of `nodes` furthest from those before it."""
    sites, (x, y) = list(avoid), network.xy[nodes].T
    for _ in range(count):
        gaps = np.zeros(len(nodes))
        if sites:
            gaps = reduce(np.minimum, [np.hypot(x - s.at[0], y - s.at[1]) for s in sites])
        far = nodes[gaps >= np.sort(gaps)[2 * len(gaps) // 3]]
        sites.append(_site(network, far[rng.integers(len(far))]))
    return tuple(sites[len(avoid) :])


def _round(walks: Network, places: Ints, site: Site, exits: tuple[Site, ...], gap: float) -> Ints:
    """The few `places` nearest a way out that is no exit, of those a `gap` from every exit.

    Where the exits leave too little room, it is of the quarter that are furthest from them.
    """
    off = cdist(walks.xy[places], [it.at for it in exits]).min(axis=1)
    clear: Ints = places[off >= min(gap, np.quantile(off, 0.75))]
    nearest: Ints = np.hypot(*(walks.xy[clear] - site.at).T).argsort(kind="stable")
    return clear[nearest[: len(places) // 10 + 1]]


def _own_points(game: Game, key: str) -> tuple[Point, ...]:
    """The places that a setting gives, which must be on the terrain."""
    points: tuple[Point, ...] = getattr(game.settings, key)
    x0, y0, x1, y1 = game.terrain.bounds
    for x, y in points:
        if not on_table(game.terrain, (x, y)):
            span = f"x runs from {x0:g} to {x1:g} and y from {y0:g} to {y1:g}"
            raise InputError(f"[{x:g}, {y:g}] is off the terrain, where {span}.", key=key)
    return points


def _own(game: Game, key: str) -> tuple[Site, ...]:
    """The user's own sites, each moved to the nearest place that people walk."""
    assert game.terrain.streets
    walks = game.terrain.streets.on_foot
    nodes = walks.nearest(as_points(_own_points(game, key)), game.terrain.sight.walls)
    return tuple(_site(walks, node) for node in nodes)


def _by_road(roads: Network, site: Site, near: float) -> Site:
    """The lane that leaves the table beside an exit, or failing that the lane nearest to it."""
    gaps = np.hypot(*(roads.xy - site.at).T)
    gaps[(roads.role == "exit") & (gaps <= near)] -= 2 * near
    gaps[(roads.kind == "parking") | (roads.role == "entry")] += near
    return _site(roads, int(gaps.argmin()))


def deploy(hunt: Hunt) -> Play[None]:
    """The whole set-up, in the order of the text."""
    yield from _link_hiders(hunt)
    yield from _name_flight_cars(hunt)
    yield from _hide_the_drop(hunt)
    yield from _place_the_crowd(hunt)
    yield from _place_the_pursuers(hunt)


def _link_hiders(hunt: Hunt) -> Play[None]:
    """MR-2."""
    for number in range(1, hunt.settings.hiders + 1):
        which = f"Which civilian is hider {number} of {hunt.settings.hiders}?"
        prompt = f"{which} The Pursuer sets the crowd out afterwards."
        answer = yield Decision(HIDER, "link", "MR-2", prompt)
        row = int(answer.target or 0)
        hunt.secrets = hunt.secrets._replace(disguised=(*hunt.secrets.disguised, row))
        text = f"{hunt.called(row)} is secretly a hider."
        hunt.game.log("MR-2", text, row, seen_by=(HIDER,))


def _name_flight_cars(hunt: Hunt) -> Play[None]:
    """MR-3."""
    cars = np.flatnonzero(hunt.game.figures.kind == CAR)[:60].tolist()
    for _ in range(min(hunt.settings.flight_cars, len(cars))):
        offers = [Option(Answer("name", target=car), hunt.called(car)) for car in cars]
        offers.append(Option(Answer("pass"), "No flight car"))
        answer = yield Decision(HIDER, "flight car", "MR-3", "Name a flight car?", offers=offers)
        if answer.target is None:
            return
        cars.remove(car := int(answer.target))
        hunt.secrets = hunt.secrets._replace(flight_cars=(*hunt.secrets.flight_cars, car))
        text = f"{hunt.called(car)} is secretly a flight car."
        hunt.game.log("MR-3", text, car, seen_by=(HIDER,))


def _hide_the_drop(hunt: Hunt) -> Play[None]:
    """MR-17."""
    if sites := hunt.layout.drop_sites:
        picks = [site_pick(site, hunt.layout, hunt.settings) for site in sites]
        offers = [
            Option(Answer("hide", point=sites[k].at, value=k), pick.name, picks=[pick])
            for k, pick in enumerate(picks)
        ]
        answer = yield Decision(HIDER, "drop", "MR-17", "Where is the drop?", offers=offers)
        hunt.secrets = hunt.secrets._replace(drop=int(answer.value))
        text = f"The dead drop is secretly at site {hunt.secrets.drop + 1}."
        hunt.game.log("MR-17", text, seen_by=(HIDER,), at=answer.point)


def _place_the_crowd(hunt: Hunt) -> Play[None]:
    """MR-4. With "spread" people go to the spots given. Otherwise, and always if it is a car, a
    figure that is sent somewhere trades spots with the one nearest to there."""
    game, figures, settings = hunt.game, hunt.game.figures, hunt.settings
    cars = np.flatnonzero(figures.kind == CAR)
    figures.state[: settings.civilians] = STATE["walking"]
    figures.state[cars] = STATE["driving"]
    restate_cars(hunt)
    people, company = np.arange(hunt.layout.eligible), hunt.errands.company
    for rows in (people, np.arange(len(people), settings.civilians)):
        company.form(rows, settings.groups, game.set_up_rng)
        company.assemble(rows)
    batch = Batch("place", np.concatenate([people, cars]), len(people) + len(cars), np.inf)
    prompt = "The crowd is dealt to even spots. Swap anyone round?"
    answer = yield Decision(PURSUER, "place", "MR-4", prompt, batch=batch)
    moves = answer.moves or NO_MOVES
    if answer.action == "spread":
        game.motion.place(people, spots_for(hunt, moves))
        are_cars = moves.rows >= len(people)
        moves = Moves(moves.rows[are_cars], moves.goals[are_cars])
    for row, goal in zip(*moves, strict=True):
        peers = people if row < len(people) else cars
        pair = [row, peers[np.hypot(*(figures.xy[peers] - goal).T).argmin()]]
        game.motion.place(pair, figures.xy[pair[::-1]])
        for column in (figures.heading, figures.node, figures.state):
            column[pair] = column[pair[::-1]]
    crowd = f"{model.counted(settings.civilians, 'civilian')} and {model.counted(len(cars), 'car')}"
    game.log("MR-4", f"The Pursuer spreads out {crowd}.")


def _place_the_pursuers(hunt: Hunt) -> Play[None]:
    given, target = _own_points(hunt.game, "pursuers_at"), hunt.layout.target
    for k, row in enumerate((*hunt.layout.pursuers, *([] if target is None else [target]))):
        point: Point | None = given[k] if k < len(given) else None
        if point is None:
            prompt = f"Where does {hunt.called(row).replace('The', 'the')} start?"
            point = (yield Decision(PURSUER, "deploy", "MR-B8", prompt, row)).point
        assert point
        put_down(hunt, row, point, on_foot_ground=row == target, insist=True)
        hunt.restate(row)
