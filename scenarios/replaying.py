"""Plays a recording's answers again."""

import warnings
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any

from hueandcry.model import (
    Figure,
    Game,
    IllegalAnswer,
    InputError,
    Json,
    Policy,
    Recording,
    Rulebook,
    Scenario,
    answer_of,
    match_name,
    policies_of,
)

from .registry import rulebook


def scenario_of(recording: Recording) -> Scenario:
    """The scenario that a recording was played on."""
    stored = recording.header["scenario"]
    rules = rulebook(stored["rules"])
    terrain = None if stored["terrain"] is None else recording.terrain(stored["terrain"])
    settings = rules.settings_type.parse(stored["settings"])
    return Scenario(stored["name"], rules, settings, terrain, stored["title"])


def replay(
    recording: Recording,
    turns: int | None = None,
    prepare: Callable[[Game], object] | None = None,
    *,
    own_code: bool = False,
    policies: Mapping[str, str | type[Policy]] | None = None,
    agents: Mapping[str, str | type[Figure]] | None = None,
) -> Game:
    """The game as it stood after `turns` turns (0 for the set-up), or after all that are stored.

    Built-in policies are consulted along the way, so that they remember what they had seen and
    the game can go on. Code that the recording names is not loaded, unless `own_code` vouches for
    it: give your classes as `policies` and `agents`. Without its class a user's policy gives way
    to the default. `prepare` is called with the game before it begins, to attach watchers.
    """
    header, scenario = recording.header, scenario_of(recording)
    rules = scenario.rules
    own_policies = {match_name(s, rules.sides, "side"): it for s, it in (policies or {}).items()}
    kinds = [kind.name for kind in rules.kinds]
    classes = dict(header["agents"] if own_code else {})
    classes |= {match_name(kind, kinds, "kind of agent"): it for kind, it in (agents or {}).items()}
    lacking = {kind: name for kind, name in header["agents"].items() if kind not in classes}
    absent = {f"agent.{kind}" for kind in lacking}

    def seated(names: Mapping[str, str]) -> dict[str, Any]:
        found: dict[str, Any] = dict(names)
        for side, name in names.items():
            absent.discard(f"policy.{side}")
            if ":" in name and side in own_policies:
                found[side] = own_policies[side]
            elif ":" in name and not own_code:
                found[side] = next(iter(policies_of(rules, side)))
                absent.add(f"policy.{side}")
        return found

    def usable(parameters: Mapping[str, Json]) -> dict[str, Json]:
        return {key: it for key, it in parameters.items() if key.rpartition(".")[0] not in absent}

    players = seated(header["policies"])
    game = Game(scenario, header["seed"], players, classes, usable(header["parameters"]))
    if prepare:
        prepare(game)
    changes, seats = recording.changes(), game.ask_everything
    game.ask_everything = set(game.sides)
    wanted = " and ".join(f"the {kind} class {name}" for kind, name in lacking.items())
    lack = f"the recording was made with {wanted}, and `replay` was not given it as `agents`."
    for end in recording.turns()[: None if turns is None else turns + 1]:
        for change in (change for change in changes if change.turn == end.turn - 1):
            if change.spawned:
                game.spawn(*change.spawned)
            elif change.removed is not None:
                game.figures[change.removed].remove()
            else:
                players = seated(change.policies)
                game.change(change.settings, players, change.dice_seed, usable(change.parameters))
        if not (_plays_out(game, recording, end.turn) and game.digest == end.digest):
            cause = lack if lacking else _cause(header, rules)
            raise InputError(
                f"turn {end.turn} does not play out as recorded: {cause} "
                "It can still be played back."
            )
    game.ask_everything = seats
    if lacking:
        warnings.warn(f"{lack} From here on the built-in class plays.", stacklevel=2)
    return game


def _cause(header: Mapping[str, Json], rules: type[Rulebook[Any]]) -> str:
    if since := rules.corrections[header["corrections"] :]:
        return (
            f"the rules of {rules.title} have been corrected since the recording was made "
            f"({'; '.join(since)}), so it cannot be forked after that."
        )
    return "the recording was made with another version or with someone's own agents."


def _plays_out(game: Game, recording: Recording, turn: int) -> bool:
    """Give a game one turn's stored answers, and say whether it took them.

    An optional decision that is newer than the recording gets its default.
    """
    answers = deque(recording.answers(turn))
    game.begin_turn()
    while not game.between_turns and (decision := game.pending):
        if answers and (answers[0].side, answers[0].kind) == (decision.side, decision.kind):
            stored = answers.popleft()
            if stored.by_policy:
                answer_of(game.policies[decision.side], game, decision)
            try:
                game.submit(stored.answer, by_policy=stored.by_policy)
            except IllegalAnswer:
                return False
        elif decision.default:
            game.submit(decision.default, by_policy=True)
        else:
            return not answers
    return True
