"""Other settings, policies, dice or parameters for a game that is between turns."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..basics.arrays import Json
from ..basics.errors import InputError, match_name
from ..figures.parameters import is_parameter
from . import casting
from .dice import Dice, stream, valid_seed

if TYPE_CHECKING:
    from .game import Game


def change(
    game: "Game",
    settings: Mapping[str, Json] | None,
    policies: casting.Named,
    dice_seed: int | None,
    parameters: Mapping[str, Json] | None,
) -> dict[str, Any]:
    """What `Game.change` does. Returns the fields of the Change, with every key in full."""
    rules, typed = game.spec.rules, {**(settings or {}), **(parameters or {})}
    given = {k: v for k, v in typed.items() if is_parameter(k) or k in (parameters or ())}
    settings = {key: value for key, value in typed.items() if key not in given}
    changed = game.settings.changed(settings)
    for old, new in zip(game.settings.describe(), changed.describe(), strict=True):
        if old.set_up and old.value != new.value:
            raise InputError("the table is already set; start a new game instead.", key=old.key)
    dice = game.dice if dice_seed is None else Dice(stream(valid_seed(dice_seed), "dice"))
    seated = casting.by_side(rules, policies)
    players = casting.policy_classes(rules, seated)
    replaced = [f"policy.{s}" for s, cls in players.items() if cls is not type(game.policies[s])]
    kept = {
        key: value
        for key, value in game.parameters.items()
        if key.rpartition(".")[0] not in replaced and key not in given
    }
    playing = {side: type(policy) for side, policy in game.policies.items()} | players
    game.parameters = casting.parameters_of(rules, playing, game.figures.classes, kept | given)
    game.figures.use_parameters(game.parameters)
    casting.seat(game, players, seated)
    game.settings, game.dice = changed, dice
    return {
        "settings": settings,
        "policies": {side: game.policy_names[side] for side in seated},
        "dice_seed": dice_seed,
        "parameters": {key: game.parameters[match_name(key, game.parameters, "")] for key in given},
    }
