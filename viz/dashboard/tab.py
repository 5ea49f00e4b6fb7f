"""One browser tab of the dashboard: what each of its controls does."""

import json
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from hueandcry.model import (
    EVERYONE,
    InputError,
    Json,
    Recording,
    Scenario,
    SettingInfo,
    match_name,
    policies_of,
)
from hueandcry.scenarios import load, load_text, scenario_of, scenario_text, scenario_titles

from ..exports import export
from .runs import LiveRun, Run, explain
from .session import Session
from .setup import Setup

DOWNLOADS = {
    ".hue": "Recording",
    ".html": "Replay for any browser",
    ".gif": "Animation",
    ".mp4": "Video",
    ".csv": "Tracks",
    ".parquet": "Tracks",
    ".jsonl": "Events",
    ".geojson": "Terrain",
}


class Tab(Session):
    """A session that starts games.

    `launch` is what the command line asked for, and the only source of paths and code: any name
    from the browser is looked up among the built-in ones and those of the launch. `setup` is that
    of the run on show, or None for a recording whose rulebook is not installed.
    """

    def __init__(self, launch: Setup | Path, on_change: Callable[[], None]) -> None:
        super().__init__()
        self.launch, self._on_change = launch, on_change
        self.setup = launch if isinstance(launch, Setup) else None
        self.next_game = self.start_next
        self._setups: dict[Run, Setup | None] = {}

    def begin(self) -> None:
        if isinstance(self.launch, Setup):
            self.start(self.launch)
        else:
            self._show_stored(Run(self.launch))

    def changed(self) -> None:
        self._setups = {run: self._setups[run] for run in self.runs.values()}
        self.setup = self._setups[self.run]
        self._on_change()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show any error on the player, and carry on."""
        try:
            yield
        except Exception as error:
            self.player.tell("trouble", text=explain(error))

    @property
    def staged(self) -> Setup:
        """The set-up on show, for the controls that need one."""
        if self.setup is None:
            raise InputError("this recording's rulebook is not installed; it can only be watched.")
        return self.setup

    @property
    def own_files(self) -> list[str]:
        """The names of the user's files that the game on show runs."""
        named = [*self.setup.policies.values(), *self.setup.agents.values()] if self.setup else []
        return sorted({Path(name.rpartition(":")[0]).name for name in named if ":" in name})

    def scenario_names(self) -> list[str]:
        """The scenarios to choose from."""
        own = [each.scenario.name for each in (self.launch, self.setup) if isinstance(each, Setup)]
        return list(dict.fromkeys([*scenario_titles(), *own]))

    def policy_names(self, side: str) -> list[str]:
        """The policies that a side of the scenario on show may be given."""
        scenario = self.staged.scenario
        own = self._launched(scenario).policy(side)
        return list(dict.fromkeys([*policies_of(scenario.rules, side), own]))

    def parameters(self) -> list[SettingInfo]:
        """The parameters of the run on show."""
        return self.run.game.describe_parameters() if self.run.game else self.staged.parameters()

    def start(self, setup: Setup, seat: str | None = None) -> None:
        """Begin a game. If it cannot be set up, the one on show stays."""
        with self._saying("Setting the table…"):
            game = setup.game()
        run = LiveRun(lambda record: record(game))
        self._setups[run] = setup
        self.show(run, seat)

    def start_next(self) -> None:
        """Begin the game with the next seed."""
        self.start(replace(self.staged, seed=(self.staged.seed + 1) % 2**63).pruned())

    def reload(self) -> None:
        """Begin the same game again with the user's files as they now are."""
        before, setup = self.staged, self.staged.pruned()
        self.start(setup, self.seated)
        if gone := sorted(before.scenario.parameters.keys() - setup.scenario.parameters.keys()):
            self.player.tell("news", text=f"No longer declared, so left out: {', '.join(gone)}.")

    def choose(self, name: str) -> None:
        """Begin another scenario, on the launch's map if it has the same rules."""
        name, launch = match_name(name, self.scenario_names(), "scenario"), self.launch
        if isinstance(launch, Setup) and name == launch.scenario.name:
            setup = launch
        elif name not in scenario_titles():
            setup = self.staged
        else:
            setup = self._launched(load(name))
            if isinstance(launch, Setup) and setup.scenario.rules is launch.scenario.rules:
                scenario = load(name, map=launch.street_map)
                setup = replace(setup, scenario=scenario, street_map=launch.street_map)
        self.start(setup)

    def restart(self, settings: Mapping[str, Json], policies: Mapping[str, str], seed: int) -> None:
        """Begin the scenario on show again, with some things changed."""
        setup = self.staged.with_settings(settings)
        seated = {**setup.policies, **self._vet(policies)}
        self.start(replace(setup, seed=seed, policies=seated).pruned())

    def replay_from_lab(self, scenario: Scenario, seed: int, policies: Mapping[str, str]) -> None:
        """Show one game of a sweep."""
        launched = self._launched(scenario)
        self.start(replace(launched, seed=seed, policies={**launched.policies, **policies}))

    def sit(self, side: str) -> None:
        """Seat the person in a new game, whose seed is a secret until they get up."""
        self.start(replace(self.staged, seed=secrets.randbelow(2**31)), side)

    def take_over(self, side: str) -> None:
        """Seat the person from the start of the turn on show."""
        side = match_name(side, self.staged.scenario.rules.sides, "side")
        fork = self._fork(max(self.turn, 1))
        self._setups[fork] = self.setup
        self.show(fork, side, at=fork.game.clock)

    def what_if(
        self,
        turn: int,
        settings: Mapping[str, Json],
        policies: Mapping[str, str],
        dice_seed: int | None,
    ) -> None:
        """Fork at the start of `turn`, make the changes, and show the fork beside the original."""
        policies, setup = self._vet(policies), self.staged
        seated, shown = {**setup.policies, **policies}, self.parameters()
        scenario, fork = setup.scenario.changed(settings), self._fork(turn)
        # The form shows the latest values, which an earlier fork may have set after that turn.
        then = fork.game.parameters
        since = {it.key: it.value for it in shown if then.get(it.key, it.value) != it.value}
        dropped = tuple(f"policy.{side}." for side in policies)
        settings = {k: v for k, v in {**since, **settings}.items() if not k.startswith(dropped)}
        try:
            fork.game.change(settings, policies, dice_seed)
        except Exception:
            fork.close()
            raise
        changes = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
        changes += [f"{side} plays {Path(name).name}" for side, name in policies.items()]
        changes += [] if dice_seed is None else [f"dice seed {dice_seed}"]
        fork.label = f"From turn {fork.game.turn + 1}: {', '.join(changes) or 'no change'}"
        now = fork.game.parameters
        scenario = replace(
            scenario, parameters={k: now[k] for k in scenario.parameters if k in now}
        )
        self._setups[fork] = replace(setup, scenario=scenario, policies=seated)
        self.compare(fork, fork.game.clock)

    def save_scenario(self) -> None:
        """Download the settings and terrain on show as a scenario file."""
        self._refuse_while_seated("be saved")
        setup = self.staged
        built_in = {side: name for side, name in setup.policies.items() if ":" not in name}
        scenario = replace(setup.scenario, policies={**setup.scenario.policies, **built_in})
        text = scenario_text(scenario, setup.policies, setup.agents)
        self.player.tell("download", text.encode(), name=f"{scenario.name}.toml")

    def download(self, suffix: str) -> None:
        """Download the run as far as it has been played, as the present viewer sees it.

        A video takes a while, so a thread exports a copy and the game plays on meanwhile.
        """
        viewer, header = self.viewer, self.run.recording.header
        whose = header["seed"] if viewer == EVERYONE or suffix == ".hue" else viewer
        name = f"{header['scenario']['name']}-{whose}{suffix}"
        colour_by = self.colour_by if suffix in (".gif", ".mp4", ".html") else None
        self._refuse_while_seated("be saved")
        self.player.tell("news", text=f"Making {name}…")
        folder = TemporaryDirectory(prefix="hueandcry-", ignore_cleanup_errors=True)
        copy = Path(folder.name) / "run.hue"
        self.run.copy_to(copy)

        def send() -> None:
            with folder, self.reporting():
                if (out := copy.with_suffix(suffix)) != copy:
                    export(copy, out, viewer=viewer, colour_by=colour_by)
                self.player.tell("download", out.read_bytes(), name=name)

        Thread(target=send, daemon=True).start()

    def open_file(self, path: Path, folder: TemporaryDirectory[str]) -> None:
        if path.suffix.lower() == ".toml":
            self.start(self._launched(load_text(path.read_bytes(), path.stem)))
        else:
            self._show_stored(Run(path, folder))

    def _show_stored(self, run: Run) -> None:
        setup = None
        try:
            scenario = scenario_of(run.recording)
        except InputError:
            pass
        else:
            setup = self._setup_of(run.recording, scenario)
        self._setups[run] = setup
        self.show(run)

    def _setup_of(self, recording: Recording, scenario: Scenario) -> Setup:
        """Of the classes that a recording names, only built-in ones and the launch's are used."""
        header, launched = recording.header, self._launched(scenario)

        def vouched(stored: Mapping[str, str], own: Mapping[str, str]) -> dict[str, str]:
            return {k: v for k, v in own.items() if Path(v).name == Path(stored.get(k, "")).name}

        policies = {
            side: name
            for side, name in header["policies"].items()
            if name in policies_of(scenario.rules, side)
        }
        policies |= vouched(header["policies"], launched.policies)
        for values in (header["parameters"], *(it.parameters for it in recording.changes())):
            scenario = scenario.changed(values)
        agents = vouched(header["agents"], launched.agents)
        return Setup(scenario, header["seed"], policies, agents).pruned()

    def _fork(self, turn: int) -> LiveRun:
        self._refuse_while_seated("be forked")
        if not 1 <= turn <= self.run.last_turn:
            raise InputError(
                f"this game has turns 1 to {self.run.last_turn}, not {turn}.", key="turn"
            )
        with self._saying("Playing the game again up to that turn…"):
            return self.run.fork(turn - 1, policies=self.staged.policies, agents=self.staged.agents)

    @contextmanager
    def _saying(self, text: str) -> Iterator[None]:
        self.player.tell("news", text=text)
        try:
            yield
        finally:
            self.player.tell("news")

    def _refuse_while_seated(self, what: str) -> None:
        if self.seated:
            raise InputError(f"a game can {what} once it is over, or handed to the policy.")

    def _launched(self, scenario: Scenario) -> Setup:
        """A set-up for `scenario`, with the launch's players if they are for the same rules."""
        if isinstance(self.launch, Setup) and scenario.rules is self.launch.scenario.rules:
            policies = {**self.launch.policies, **scenario.policies}
            return replace(self.launch, scenario=scenario, policies=policies, street_map=None)
        return Setup(scenario)

    def _vet(self, policies: Mapping[str, str]) -> dict[str, str]:
        return {
            side: match_name(name, self.policy_names(side), f"{side} policy")
            for side, name in policies.items()
        }
