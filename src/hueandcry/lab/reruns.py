"""How to play one game of a sweep again."""

from hueandcry.model import Json, is_parameter
from hueandcry.scenarios import run_command

from .records import BUILT_IN_AGENT, Definition


def rerun_command(definition: Definition, cell: int, seed: int | str) -> str:
    """The command that records a game and shows it, or else the Python that plays it."""
    settings = _settings(definition, cell)
    policies = definition.choices(cell, "policy")
    agents = {k: it for k, it in definition.choices(cell, "agent").items() if it != BUILT_IN_AGENT}
    if definition.about.source is None:
        players = f"{_python_players(policies)}, {_python_players(agents)}"
        return f"hc.Game(scenario.changed({settings!r}), {seed}, {players}).run()"
    command = run_command(definition.about.source, settings, policies, agents, seed)
    file = f"game-{cell}-{seed}.hue"
    return f"{command} --record {file} && hueandcry serve {file}"


def _settings(definition: Definition, cell: int) -> dict[str, Json]:
    """The sweep's fixed changes, then a cell's own. A parameter's default may differ by cell."""
    fixed = definition.about.changes
    return {
        key: value
        for key, value in definition.choices(cell, "set").items()
        if key in fixed or is_parameter(key) or value != definition.usual(key)
    }


def _python_players(players: dict[str, str]) -> str:
    """A mapping in which a class, whose name has a capital first, is not quoted."""
    items = (
        f"{key!r}: {name if name.isidentifier() and name[0].isupper() else repr(name)}"
        for key, name in players.items()
    )
    return f"{{{', '.join(items)}}}"
