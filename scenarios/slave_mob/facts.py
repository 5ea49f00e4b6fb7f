"""What a gang knows besides positions: the `facts` of its View."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from hueandcry.agents import Fighter, Mob, SlaveMob

from .state import Brawl


class FighterFacts(NamedTuple):
    """One fighter. The pools are what he rolls now, and he is prey at `prey_flesh` or less.

    `exit`, the mob that a blended fighter will step out of, is None for rivals. `may_blend` is
    false in the turn in which he has stepped out.
    """

    id: int
    name: str
    gang: str
    state: str
    flesh: int
    prey_flesh: int
    attack: int
    defence: int
    agility: int
    denarii: int
    worth: float
    pebble: bool
    at_cage: bool
    cage: int | None
    exit: int | None
    may_blend: bool = True


class MobFacts(NamedTuple):
    """One mob. Only `slavers` have the id of a `quarry` or a `captive`.

    Only a `calm` one hides a fighter. `reach` is how far slavers can still hunt in this turn.
    """

    id: int
    name: str
    slavers: bool = False
    quarry: int | None = None
    captive: int | None = None
    calm: bool = True
    reach: float = 0.0


class _Roster(list[FighterFacts]):
    """Fighters that are found by id, although one who was spawned has his after the mobs'."""

    def __getitem__(self, row: Any) -> Any:
        return next((f for f in self if f.id == row), None) or super().__getitem__(row)


class Facts(NamedTuple):
    """`fighters` is indexed by id. `turns_left` counts this game's turns after the present one.

    `charge` is the dice that the active fighter would add to a blow now.
    """

    fighters: Sequence[FighterFacts]
    mobs: Sequence[MobFacts]
    game: int
    turns_left: int
    actions_left: int
    charge: int = 0


def known_to(brawl: Brawl, side: str) -> Facts:
    """The facts for a gang."""
    figures = brawl.game.figures
    states = [figures.states[code].name for code in figures.state.tolist()]
    fighters = [_fighter_facts(it, states[it.unique_id], side) for it in brawl.fighters]
    if fighters[-1].id >= len(fighters):
        fighters = _Roster(fighters)
    mobs = [_mob_facts(mob) for mob in brawl.mobs]
    return Facts(fighters, mobs, brawl.number, brawl.turns_left, brawl.actions_left, brawl.charge)


def _fighter_facts(f: Fighter, state: str, side: str) -> FighterFacts:
    """What `side` knows of a fighter."""
    who = (f.unique_id, f.name, f.gang, state, f.flesh, f.prey_flesh, *f.pools)
    has = (f.denarii, f.worth, f.pebble, f.at_cage, f.cage, f.exit if f.gang == side else None)
    may_blend = f.stepped_out_in != f.model.turn
    return tuple.__new__(FighterFacts, (*who, *has, may_blend))  # twice as quick as the class


_ordinary_mob = cache(MobFacts)


def _mob_facts(mob: Mob) -> MobFacts:
    """What everyone knows of a mob."""
    if not isinstance(mob, SlaveMob):
        return _ordinary_mob(mob.unique_id, mob.name, calm=mob.state == "wandering")
    quarry = mob.quarry.unique_id if mob.quarry and mob.quarry.state == "free" else None
    captive = mob.captive.unique_id if mob.captive else None
    reach = 0.0 if mob.captive or mob.shaken_in == mob.model.turn else mob.hunt_left
    return MobFacts(mob.unique_id, mob.name, True, quarry, captive, False, reach)
