"""Before the first turn: arranging the table (CR-1, CR-4) and deploying (CR-6 to CR-9)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from hueandcry.agents import Country
from hueandcry.model import (
    MOST_OPTIONS,
    Answer,
    Bools,
    Decision,
    Feature,
    Floats,
    Game,
    InputError,
    Option,
    Play,
    Point,
    counted,
    match_name,
    on_table,
)

from .cards import choose_discards, draw_for_the_turn
from .forces import choose_forces, muster, troops_of
from .movement import formation, stand
from .picks import edge_pick
from .settings import HERDSMEN, OFF_TABLE, RUSTLERS, SIDES, RaidSettings
from .state import Column, Raid
from .table import breaches, fewest, stalls

_MOST_HUTS_OFFERED = MOST_OPTIONS - 1


def add_figures(game: Game) -> dict[str, Column]:
    """Pen the cows, and muster the columns that will play unless their sides choose others."""
    places = stalls(game.terrain.of_kind("pen")[0], game.settings)
    facing = game.set_up_rng.uniform(-np.pi, np.pi, len(places))
    game.figures.add("cow", places, "penned", game.settings.base_radius, heading=facing)
    columns, settings = {}, game.settings
    for side in SIDES:
        troops = troops_of(side, settings, settings.budget(side))
        columns[side] = Column(side, muster(game, side, troops, settings.sentries))
    return columns


def deploy(raid: Raid) -> Play[None]:
    """The whole set-up, in the order of the text."""
    draw_for_the_turn(raid)
    yield from choose_forces(raid)
    yield from arrange_the_table(raid)
    announce(raid)
    places = [*raid.land.huts, OFF_TABLE]
    huts = [match_name(typed, places, "hut") for typed in raid.settings.herdsmen.huts]
    yield from alter_the_table(raid)
    yield from post_sentries(raid)
    yield from fill_huts(raid, huts)
    yield from choose_exit(raid)
    yield from place_rustlers(raid)


def announce(raid: Raid) -> None:
    """CR-1: what both sides can see before anyone deploys."""
    game = raid.game
    counts = Counter(piece.kind for piece in game.terrain.features)
    huts, areas = counted(counts["hut"], "hut"), counted(counts["dangerous"], "dangerous area")
    pieces = f"{huts}, {areas} and {counted(counts['blocking'], 'blocking piece')}"
    game.log("CR-1", f"The table has a pen with {counted(len(raid.cows), 'cow')}, {pieces}.")


# CR-1, CR-4


def shifted(piece: Feature, point: Point) -> Feature:
    """A piece with its centre at a point."""
    shift = point - shapely.get_coordinates(shapely.centroid(piece.shape))
    return replace(piece, shape=shapely.transform(piece.shape, shift.__add__))


def faults_of_change(
    land: Country, piece: Feature, point: Point | None, settings: RaidSettings, side: str = RUSTLERS
) -> Iterator[str]:
    """CR-1, CR-4: why a side may not move a piece to a point or, given none, remove it."""
    terrain = land.terrain
    if side == HERDSMEN and point is None:
        yield "every piece that was rolled is placed"
    elif side == RUSTLERS and piece.kind == "pen":
        yield "the pen stays where it is"
    elif point is None:
        if len(terrain.of_kind(piece.kind)) <= (least := fewest(piece.kind, settings)):
            yield f"at least {least} pieces like {piece.name} must be left"
    elif not (
        on_table(land.terrain, point)
        and terrain.outline.covers((moved := shifted(piece, point)).shape)
    ):
        yield f"{piece.name} would not be wholly on the table"
    else:
        others = [other for other in terrain.features if other is not piece]
        yield from breaches(moved, others, land.centre, settings)


def arrange_the_table(raid: Raid) -> Play[None]:
    """CR-1: the pieces lie where chance put them, and the Herdsmen move as many as they like.

    So that it ends, they have twice as many moves as there are pieces.
    """
    game = raid.game
    for _ in range(0 if game.spec.terrain else 2 * len(game.terrain.features)):
        prompt = "Move a piece of terrain, or leave the table as it is?"
        answer = yield Decision(HERDSMEN, "lay-out", "CR-1", prompt, default=Answer("keep"))
        if answer.action == "keep":
            return
        _change_piece(raid, answer)
        game.log("CR-1", f"The Herdsmen choose the place of {answer.value}.", at=answer.point)


def _change_piece(raid: Raid, answer: Answer) -> None:
    game = raid.game
    pieces = {piece.name: piece for piece in game.terrain.features}
    if not answer.point:
        del pieces[answer.value]
    else:
        piece = pieces[answer.value] = shifted(pieces[answer.value], answer.point)
        if piece.kind == "pen":
            game.motion.place([cow.unique_id for cow in raid.cows], stalls(piece, raid.settings))
    game.terrain = game.terrain.with_features(pieces.values())


def alter_the_table(raid: Raid) -> Play[None]:
    """CR-4."""
    game, totems = raid.game, raid.columns[RUSTLERS].totems
    if not totems:
        return
    prompt = "Give up a Totem card to move or remove one piece of terrain?"
    answer = yield Decision(RUSTLERS, "terrain", "CR-4", prompt)
    if answer.action == "keep":
        return
    yield from choose_discards(raid, "CR-4", 1)
    del totems[0]
    _change_piece(raid, answer)
    text = f"The Rustlers give up a Totem card to {'move' if answer.point else 'remove'}"
    game.log("CR-4", f"{text} {answer.value}.", at=answer.point)


# CR-6 to CR-9


def fault_of_post(land: Country, point: Point) -> str | None:
    """CR-9: why a sentry may not stand at a point."""
    if not on_table(land.terrain, point):
        return "that is off the table"
    return "a sentry stands outside the pen" if land.pen.holds(point) else None


def fault_of_start(land: Country, point: Point, settings: RaidSettings) -> str | None:
    """CR-8: why Rustlers may not set up at a point."""
    if not on_table(land.terrain, point):
        return "that is off the table"
    if shapely.distance(land.pen.shape, shapely.points(point)) <= settings.long:
        return f"the Rustlers set up more than {settings.long:g} inches from the pen"
    return None


def _spot(fixed: Iterator[Point], decision: Decision) -> Play[Point]:
    """The next of the points that the scenario has fixed, or else the side's choice."""
    point = next(fixed, None) or (yield decision).point
    assert point
    return point


def post_sentries(raid: Raid) -> Play[None]:
    """CR-9."""
    fixed = iter(raid.settings.herdsmen.posts)
    for sentry in raid.sentries:
        prompt = f"Where does {sentry.name} stand?"
        point = yield from _spot(
            fixed, Decision(HERDSMEN, "post", "CR-9", prompt, sentry.unique_id)
        )
        stand(raid, sentry, formation(raid, sentry, point), "at post")
        raid.tell("CR-9", f"{sentry.name} takes his post.", sentry)
        raid.game.motion.beat(0.3)


def fill_huts(raid: Raid, huts: list[str]) -> Play[None]:
    """CR-6. A group whose fixed hut the Rustlers have removed waits off the table."""
    fixed, empty = iter(huts), dict(raid.land.huts)
    for group in raid.herdsmen[len(raid.sentries) :]:
        name, row = next(fixed, None), group.unique_id
        if name is None and empty:
            offers = [Option(Answer("hide", row, value=hut), f"In {hut}") for hut in empty]
            offers[_MOST_HUTS_OFFERED:] = [Option(Answer("stay-away", row), "Off the table")]
            prompt = f"Where do {group.called} sleep?"
            name = (yield Decision(HERDSMEN, "hut", "CR-6", prompt, row, offers=offers)).value
        if name in empty:
            raid.game.figures.xy[group.men] = empty.pop(name).centre
            group.put("in hut")
            group.hut = name
        text = f"{group.does('sleep')} {f'in {name}' if group.hut else 'off the table'}."
        raid.game.log("CR-6", text, seen_by=(HERDSMEN,), group=row, hut=group.hut)


def choose_exit(raid: Raid) -> Play[None]:
    """CR-8."""
    if raid.settings.rustlers.exit in raid.land.edges:
        raid.exit = raid.settings.rustlers.exit
    else:
        picks = {it: edge_pick(raid.land, it) for it in raid.land.edges}
        offers = [Option(Answer("exit", value=k), it.name, picks=[it]) for k, it in picks.items()]
        prompt = "Which short edge leads home?"
        raid.exit = (yield Decision(RUSTLERS, "exit", "CR-8", prompt, offers=offers)).value
    text = f"The Rustlers' way home is edge {raid.exit}."
    raid.game.log("CR-8", text, seen_by=(RUSTLERS,), edge=raid.exit)


def beyond_long(raid: Raid, spots: Floats) -> Bools:
    """CR-8: at which spots a whole base is more than L from the pen."""
    away = shapely.distance(raid.land.pen.shape, shapely.points(spots))
    far: Bools = away > raid.settings.long + raid.settings.base_radius
    return far


def place_rustlers(raid: Raid) -> Play[None]:
    """CR-8."""
    fixed = iter(raid.settings.rustlers.starts)
    for group in raid.rustlers:
        beyond = f"more than {raid.settings.long:g} inches from the pen"
        prompt = f"Where do {group.called} start? It must be {beyond}."
        point = yield from _spot(
            fixed, Decision(RUSTLERS, "start", "CR-8", prompt, group.unique_id)
        )
        stand(raid, group, formation(raid, group, point, lambda spots: beyond_long(raid, spots)))
        raid.game.motion.beat(0.3)


def faults_of_deployment(raid: Raid) -> Iterator[tuple[str, str | InputError]]:
    """Whatever a scenario has fixed that does not suit this table, by key."""
    settings, land, huts = raid.settings, raid.land, []
    furthest = shapely.distance(land.pen.shape, shapely.points(land.corners)).max()
    if furthest <= settings.long + 4 * settings.base_radius:
        far = f"more than {settings.long:g} inches from the pen"
        yield "long", f"the table has no room {far} (CR-8)."
    for index, point in enumerate(settings.herdsmen.posts):
        if fault := fault_of_post(land, point):
            yield f"herdsmen.posts.{index}", f"{fault} (CR-9)."
    for index, point in enumerate(settings.rustlers.starts):
        if fault := fault_of_start(land, point, settings):
            yield f"rustlers.starts.{index}", f"{fault} (CR-8)."
    for index, typed in enumerate(settings.herdsmen.huts):
        try:
            name = match_name(typed, [*land.huts, OFF_TABLE], "hut")
        except InputError as unknown:
            yield f"herdsmen.huts.{index}", unknown
            continue
        if name != OFF_TABLE and name in huts:
            yield f"herdsmen.huts.{index}", f"{name} holds only one group (CR-6)."
        huts.append(name)
