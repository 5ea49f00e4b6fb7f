"""Plays a recording's answers again."""

from collections.abc import Callable

from hueandcry.model import Game, InputError, Recording, Scenario, policies_of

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
) -> Game:
    """The game as it stood after `turns` turns (0 for the set-up), or after all that are stored.

    Built-in policies are consulted along the way, so that they remember what they had seen and
    the game can go on. Code that the recording names is not loaded, and a user's policy gives way
    to the default, unless `own_code` vouches for the recording. `prepare` is called with the
    game before it begins, to attach watchers.
    """
    header, scenario = recording.header, scenario_of(recording)

    def built_in(names: dict[str, str]) -> dict[str, str]:
        return {
            side: next(iter(policies_of(scenario.rules, side)))
            if ":" in name and not own_code
            else name
            for side, name in names.items()
        }

    game = Game(
        scenario,
        header["seed"],
        built_in(header["policies"]),
        header["agents"] if own_code else None,
    )
    if prepare:
        prepare(game)
    changes = recording.changes()
    for end in recording.turns()[: None if turns is None else turns + 1]:
        for change in changes:
            if change.turn == end.turn - 1:
                game.change(change.settings, built_in(dict(change.policies)), change.dice_seed)
        answers = iter(recording.answers(end.turn))
        game.begin_turn()
        while not game.between_turns and (stored := next(answers, None)):
            decision = game.pending
            if stored.by_policy and decision:
                game.policies[decision.side].decide(game.view(decision.side), decision)
            game.submit(stored.answer, by_policy=stored.by_policy)
        if game.digest != end.digest:
            raise InputError(
                f"turn {end.turn} does not play out as recorded: the recording was made with "
                "another version or with someone's own agents. It can still be played back."
            )
    return game
