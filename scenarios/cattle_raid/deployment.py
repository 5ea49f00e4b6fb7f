"""Before the first turn: the Rustlers alter the table (CR-4), and both deploy (CR-6 to CR-9)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import shapely
from shapely.affinity import translate

from hueandcry.agents import Country
from hueandcry.model import (
    Answer,
    Bools,
    Decision,
    Feature,
    Floats,
    InputError,
    Option,
    Play,
    Point,
    Problem,
    match_name,
)

from .movement import free_spots, stand
from .settings import HERDSMEN, OFF_TABLE, RUSTLERS, RaidSettings
from .table import breaches, fewest
from .words import counted

if TYPE_CHECKING:
    from .raid import CattleRaid

_MOST_HUTS_OFFERED = 63


def announce(raid: "CattleRaid") -> None:
    """CR-1, CR-5: what both sides can see before anyone deploys."""
    game, settings = raid.game, raid.settings
    counts = Counter(piece.kind for piece in game.terrain.features)
    game.log(
        "CR-1",
        f"The table has a pen with {counted(len(raid.cows), 'cow')}, "
        f"{counted(counts['hut'], 'hut')}, {counted(counts['dangerous'], 'dangerous area')} and "
        f"{counted(counts['blocking'], 'blocking piece')}.",
    )
    for side, column in raid.columns.items():
        names = ", ".join(group.name for group in column.groups)
        game.log("CR-5", f"The {side.title()}, with {settings.budget(side)} points: {names}.")


# CR-4


def shifted(piece: Feature, point: Point) -> Feature:
    """A piece with its centre at a point."""
    x, y = piece.shape.centroid.coords[0]
    return replace(piece, shape=translate(piece.shape, point[0] - x, point[1] - y))


def faults_of_change(
    land: Country, piece: Feature, point: Point | None, settings: RaidSettings
) -> Iterator[str]:
    """CR-4: why a piece may not be moved to a point or, given none, removed."""
    terrain = land.terrain
    if piece.kind == "pen":
        yield "the pen stays where it is"
    elif point is None:
        if len(terrain.of_kind(piece.kind)) <= (least := fewest(piece.kind, settings)):
            yield f"at least {least} pieces like {piece.name} must be left"
    elif not (
        land.on_table(point) and terrain.outline.covers((moved := shifted(piece, point)).shape)
    ):
        yield f"{piece.name} would not be wholly on the table"
    else:
        others = [other for other in terrain.features if other is not piece]
        yield from breaches(moved, others, land.centre, settings)


def alter_the_table(raid: "CattleRaid") -> Play[None]:
    """CR-4."""
    game, totems = raid.game, raid.columns[RUSTLERS].totems
    if not totems:
        return
    prompt = "Give up a Totem card to move or remove one piece of terrain?"
    answer = yield Decision(RUSTLERS, "terrain", "CR-4", prompt)
    if answer.action == "keep":
        return
    del totems[0]
    pieces = {piece.name: piece for piece in game.terrain.features}
    if answer.point:
        pieces[answer.value] = shifted(pieces[answer.value], answer.point)
    else:
        del pieces[answer.value]
    game.terrain = game.terrain.with_features(pieces.values())
    text = f"The Rustlers give up a Totem card to {'move' if answer.point else 'remove'}"
    game.log("CR-4", f"{text} {answer.value}.", at=answer.point)


# CR-6 to CR-9


def fault_of_post(land: Country, point: Point) -> str | None:
    """CR-9: why a sentry may not stand at a point."""
    if not land.on_table(point):
        return "that is off the table"
    return "a sentry stands outside the pen" if land.pen.holds(point) else None


def fault_of_start(land: Country, point: Point, settings: RaidSettings) -> str | None:
    """CR-8: why Rustlers may not set up at a point."""
    if not land.on_table(point):
        return "that is off the table"
    if shapely.distance(land.pen.shape, shapely.points(point)) <= settings.long:
        return f"the Rustlers set up more than {settings.long:g} inches from the pen"
    return None


def post_sentries(raid: "CattleRaid") -> Play[None]:
    """CR-9."""
    fixed = iter(raid.settings.herdsmen.posts)
    for sentry in raid.sentries:
        point = next(fixed, None)
        if point is None:
            prompt = f"Where does {sentry.name} stand?"
            point = (yield Decision(HERDSMEN, "post", "CR-9", prompt, sentry.unique_id)).point
        assert point
        stand(raid, sentry, free_spots(raid, sentry, point), "at post")
        raid.tell("CR-9", f"{sentry.name} takes his post.", sentry)
        raid.game.motion.beat(0.3)


def fill_huts(raid: "CattleRaid") -> Play[None]:
    """CR-6. A group whose fixed hut the Rustlers have removed waits off the table."""
    fixed, empty = iter(raid.fixed_huts), dict(raid.land.huts)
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


def choose_exit(raid: "CattleRaid") -> Play[None]:
    """CR-8."""
    if raid.settings.rustlers.exit in raid.land.edges:
        raid.exit = raid.settings.rustlers.exit
    else:
        offers = [Option(Answer("exit", value=edge), f"Edge {edge}") for edge in raid.land.edges]
        prompt = "Which short edge leads home? A is the west or south one."
        raid.exit = (yield Decision(RUSTLERS, "exit", "CR-8", prompt, offers=offers)).value
    text = f"The Rustlers' way home is edge {raid.exit}."
    raid.game.log("CR-8", text, seen_by=(RUSTLERS,), edge=raid.exit)


def beyond_long(raid: "CattleRaid", spots: Floats) -> Bools:
    """CR-8: at which spots a whole base is more than L from the pen."""
    away = shapely.distance(raid.land.pen.shape, shapely.points(spots))
    far: Bools = away > raid.settings.long + raid.settings.base_radius
    return far


def place_rustlers(raid: "CattleRaid") -> Play[None]:
    """CR-8."""
    fixed = iter(raid.settings.rustlers.starts)
    for group in raid.rustlers:
        point = next(fixed, None)
        if point is None:
            prompt = f"Where do {group.called} start? It must be more than L from the pen."
            point = (yield Decision(RUSTLERS, "start", "CR-8", prompt, group.unique_id)).point
        assert point
        stand(raid, group, free_spots(raid, group, point, lambda spots: beyond_long(raid, spots)))
        raid.game.motion.beat(0.3)


def check_what_is_fixed(raid: "CattleRaid") -> list[str]:
    """Refuse a deployment that does not suit this table. Returns the fixed huts' proper names."""
    settings, land, problems, huts = raid.settings, raid.land, [], []
    margin = 4 * settings.base_radius
    if (
        shapely.distance(land.pen.shape, shapely.points(land.corners)).max()
        <= settings.long + margin
    ):
        problems.append(
            Problem.at(
                "long",
                f"the table has no room more than {settings.long:g} inches from the pen (CR-8).",
            )
        )
    for index, point in enumerate(settings.herdsmen.posts):
        if fault := fault_of_post(land, point):
            problems.append(Problem.at(f"herdsmen.posts.{index}", f"{fault} (CR-9)."))
    for index, point in enumerate(settings.rustlers.starts):
        if fault := fault_of_start(land, point, settings):
            problems.append(Problem.at(f"rustlers.starts.{index}", f"{fault} (CR-8)."))
    for index, typed in enumerate(settings.herdsmen.huts):
        try:
            name = match_name(typed, [*land.huts, OFF_TABLE], "hut")
        except InputError as unknown:
            problems.append(Problem.at(f"herdsmen.huts.{index}", unknown))
            continue
        if name != OFF_TABLE and name in huts:
            problems.append(
                Problem.at(f"herdsmen.huts.{index}", f"{name} holds only one group (CR-6).")
            )
        huts.append(name)
    if problems:
        raise InputError.listing(problems)
    return huts
