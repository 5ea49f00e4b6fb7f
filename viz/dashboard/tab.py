"""One browser tab of the dashboard: what each of its controls does."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hueandcry.model import (
    Change,
    InputError,
    Json,
    Scenario,
    is_parameter,
    match_name,
    pin,
    policies_of,
)
from hueandcry.scenarios import Description, in_words, load, load_text, scenario_titles, short_name

from . import saving
from .gallery import gallery
from .lab import Lab
from .runs import LiveRun, Run
from .seat import Seat
from .session import Request, Session
from .stakes import at_stake
from .trouble import explain
from .working import Stopped, progress


class _Held(NamedTuple):
    """Runs that wait for the user's say, and what puts them on show."""

    question: str
    runs: tuple[Run, ...]
    go: Callable[[], None]


class Tab(Session):
    """A session that starts games, each from a `Description`.

    `launch` is what the command line asked for, and the only source of paths and code: any name
    from the browser is looked up among the built-in ones and those of the launch. `page` is Table,
    Lab or the name of a form, and `drafts` has what is typed in each form and not yet used.
    """

    def __init__(self, launch: Description | Path) -> None:
        super().__init__()
        self.launch, self.next_game = launch, self.start_next
        self._own = launch if isinstance(launch, Description) else None
        self.page = "Table"
        self.drafts: dict[tuple[str, str], dict[str, str]] = {}
        self.lab = Lab(self._own, self.replay_from_lab)
        self._held: _Held | None = None
        self._downloads: dict[str, bytes] = {}

    def begin(self) -> None:
        if isinstance(self.launch, Description):
            self.start(self.launch.afresh())
        else:
            self._show_stored(Run(self.launch))

    def close(self) -> None:
        self.lab.close()
        with self._lock:
            self.settle(False)
            super().close()

    # How things stand

    @property
    def description(self) -> Description | None:
        """That of the run on show. A recording has none if its rulebook is not installed."""
        return self.run.description if self.runs else self._own

    @property
    def staged(self) -> Description:
        """The description, for the controls that need one."""
        if (description := self.description) is None:
            raise InputError("this recording's rulebook is not installed; it can only be watched.")
        return description

    @property
    def own_files(self) -> list[str]:
        """The names of the user's files that the game on show runs."""
        code = self.description.code if self.description else ()
        return sorted({short_name(name).rpartition(":")[0] for name in code})

    @property
    def made(self) -> str:
        """In words, what would be lost with the tab."""
        lost = at_stake([*self.runs.values()]) + ["your Lab results"] * bool(self.lab.experiments)
        return " and ".join(lost)

    @property
    def size(self) -> int:
        """About how many bytes of memory and temporary files it holds."""
        runs = {*self.runs.values(), *(self._held.runs if self._held else ())}
        return sum(run.size for run in runs) + self.lab.size

    def scenario_names(self) -> list[str]:
        """The scenarios to choose from."""
        own = [each.scenario.name for each in (self._own, self.description) if each]
        return list(dict.fromkeys([*scenario_titles(), *own]))

    def policy_names(self, side: str) -> dict[str, str]:
        """The policies that a side of the scenario on show may be given, by their short names."""
        description = self.staged
        own = self._launched(description.scenario).policies[side]
        # Where the game has read the user's file already, it is that reading of it.
        own = next((name for name in description.code if name == own), own)
        return {short_name(it): it for it in (*policies_of(description.scenario.rules, side), own)}

    # Asking first

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Do something that the user has asked for. Any error is shown on the player."""
        self.touched = True
        try:
            with self.busy():
                yield
        except (Exception, Stopped) as error:
            self.tell("trouble", text=explain(error))

    @property
    def question(self) -> str | None:
        """What the user must agree to before the game that they have asked for is shown."""
        return self._held.question if self._held else None

    def settle(self, agreed: bool) -> None:
        """Take the user's answer to the `question`."""
        held, self._held = self._held, None
        if held and agreed:
            held.go()
        elif held:
            for run in set(held.runs) - set(self.runs.values()):
                run.close()

    def _offer(self, *runs: Run, then: Callable[[], object] = lambda: None, **cue: Json) -> None:
        """Show those runs, but ask first if that drops anything that the user has made."""
        self.settle(False)

        def go() -> None:
            if len(runs) < len(self.runs):
                self.drafts.pop(("What if", self.staged.scenario.name), None)
            self.show(*runs, **cue)
            self.lab.base = self.description
            then()

        if lost := at_stake([*self.runs.values()], runs):
            self._held = _Held(f"Drop {' and '.join(lost)}?", runs, go)
        else:
            go()

    # Starting games

    def start(
        self,
        description: Description,
        seat: str | None = None,
        *,
        set_up: bool | None = None,
        notice: str = "",
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Begin a game. If it cannot be set up, the one on show stays.

        `set_up` is whether it has settings of the user's, by default as the game on show.
        """
        progress(text="Setting the table…")
        notice = " ".join([*description.caveats, notice]).strip()
        game = description.game()
        run = LiveRun(lambda record: record(game), replace(description, caveats=()))
        run.set_up = bool(self.runs and self.run.set_up) if set_up is None else set_up
        with _closed_on_error(run):
            if seat:
                run.seat = Seat(game, match_name(seat, game.sides, "side"))
            run.lay_table()
            progress()
        self._offer(run, notice=notice, then=then)

    def restart(self, settings: Mapping[str, Json], policies: Mapping[str, str], seed: int) -> None:
        """Begin the scenario on show again, with some things changed."""
        now = self.staged.at().with_settings(settings)
        now = replace(now, seed=seed, policies={**now.policies, **self._vet(policies)})
        draft = "Set up", now.scenario.name
        self.start(
            now.afresh().pruned(),
            set_up=bool(settings or policies) or None,
            then=lambda: (settings or policies) and self.drafts.pop(draft, None),
        )

    def start_next(self) -> None:
        """Begin the game with the next seed."""
        self.restart({}, {}, (self.staged.seed + 1) % 2**63)

    def sit(self, side: str) -> None:
        """Seat the person in a new game, whose seed is a secret until they get up."""
        now = replace(self.staged.at(), seed=secrets.randbelow(2**31))
        self.start(now.afresh().pruned(), side)

    def reload(self) -> None:
        """Begin the same game again with the user's files as they now are."""
        before, now = self.staged, self.staged.afresh().pruned()
        gone = sorted(before.at().scenario.parameters.keys() - now.at().scenario.parameters.keys())
        notice = f"No longer declared, so left out: {', '.join(gone)}." if gone else ""
        self.start(now, self.seated, notice=notice)

    def choose(self, name: str) -> None:
        """Begin another scenario, on the launch's map if it has the same rules."""
        name, own = match_name(name, self.scenario_names(), "scenario"), self._own
        if own and name == own.scenario.name:
            chosen = own
        elif name not in scenario_titles():
            chosen = self.staged.at()
        else:
            chosen = self._launched(load(name))
            if own and chosen.scenario.rules is own.scenario.rules:
                scenario = load(name, map=own.street_map)
                chosen = replace(
                    chosen, scenario=scenario, seed=own.seed, street_map=own.street_map
                )
        self.start(chosen.afresh(), set_up=False)

    def replay_from_lab(self, description: Description) -> None:
        """Show one game of a sweep. The Lab goes on from where it was, and not from that game."""
        base, self.page = self.lab.base, "Table"
        notice = " ".join(
            f"{name} has been edited since. This game has it as it was swept."
            for name in description.edited_files()
        )
        with self.reporting():
            self.start(description, notice=notice, then=lambda: setattr(self.lab, "base", base))

    def open_file(self, path: Path, folder: TemporaryDirectory[str]) -> None:
        self.touched = True
        if path.suffix.lower() == ".toml":
            opened = self._launched(load_text(path.read_bytes(), path.name))
            self.start(opened.afresh(), set_up=False)
            return
        progress(text=f"Checking {path.name}…")
        with _closed_on_error(run := Run(path, folder)):
            run.recording.verify(progress)
            self._show_stored(run)

    def _show_stored(self, run: Run) -> None:
        run.describe(self._own)
        self._offer(run, notice=" ".join(run.description.caveats if run.description else ()))

    # Forking

    def take_over(self, side: str) -> None:
        """Seat the person from the start of the turn on show."""
        side, turn = match_name(side, self.staged.policies, "side"), max(self.turn, 1)
        fork = self._fork(turn, self.staged.without_answers(side, turn))
        fork.seat = Seat(fork.game, side)
        self._offer(fork, at=fork.game.clock, notice=" ".join(self.staged.caveats))

    def what_if(
        self,
        turn: int,
        settings: Mapping[str, Json],
        policies: Mapping[str, str],
        dice_seed: int | None,
    ) -> None:
        """Fork at the start of `turn`, make the changes, and show the fork beside the original.

        A side that is given a policy no longer gets the answers that a person gave for it.
        """
        told, policies = self.staged, self._vet(policies)
        for side in policies:
            told = told.without_answers(side, turn)
        parameters = {key: value for key, value in settings.items() if is_parameter(key)}
        settings = {key: value for key, value in settings.items() if key not in parameters}
        asked = Change(turn - 1, settings, policies, dice_seed, parameters)
        then = told.at(turn)
        then.scenario.changed(settings)  # refuses a wrong value before the long part
        new = {side: name for side, name in policies.items() if name != then.policies[side]}
        fork = self._fork(turn, told.with_change(asked._replace(policies=new)))
        with _closed_on_error(fork):
            _refuse_an_earlier_end(fork, settings)
        words = in_words(asked)
        if words and any(it.turn >= turn for it in told.answers):
            words.append("your answers while they fit")
        nothing = "with the code at hand" if told.caveats else "no change"
        fork.label = f"From turn {turn}: {', '.join(words) or nothing}"
        self._offer(self.run, fork, at=fork.game.clock, notice=" ".join(told.caveats))

    def _on_gallery(self, request: Request) -> Json:
        own = [each.scenario for each in (self._own, self.description) if each]
        shown = self.description and self.description.scenario.name
        return {"scenarios": gallery(own), "shown": shown}

    def _on_choose(self, request: Request) -> None:
        self.page, self.touched = "Table", True
        self.choose(request["name"])

    def _on_keep(self, request: Request) -> None:
        self._offer(self.runs[request["run"]], at=request["at"], play=False)

    def _fork(self, turn: int, description: Description) -> LiveRun:
        self._refuse_while_seated("be forked")
        last = self.run.last_turn
        if not 1 <= turn <= last:
            raise InputError(f"this game has turns 1 to {last}, not {turn}.", key="turn")
        progress(text=f"Playing the game again up to turn {turn}…")
        with _closed_on_error(fork := self.run.fork(turn, description)):
            fork.script.make_changes()
        fork.set_up = self.run.set_up
        return fork

    # Saving

    def save_scenario(self) -> None:
        """Download the settings, policies, seed and terrain on show as a scenario file."""
        self._refuse_while_seated("be saved")
        told = self.staged
        name = f"{told.scenario.name}.toml"
        self._send("download", told.at().scenario_text().encode(), name=name)
        for run in self.runs.values():
            run.set_up = False
        if told.changes or told.answers:
            why = "Only the recording keeps a fork's history or your answers"
            self.tell("news", text=f"{name} plays the latest settings from the start. {why}.")

    def download(self, suffix: str) -> None:
        """Download the run, or an export of it for the present viewer."""
        self._refuse_while_seated("be saved")
        saving.download(self.run, suffix, self.viewer, self.colour_by, self._send)

    def _send(self, what: str, body: bytes = b"", **more: Json) -> None:
        """A file that is ready while the tab has no page waits for the next."""
        if what == "download" and not (self.player and self._asked):
            self._downloads[more["name"]] = body
        else:
            self.tell(what, body, **more)

    def _on_place(self, request: Request) -> Json:
        while self._downloads:
            name, body = self._downloads.popitem()
            self.tell("download", body, name=name)
        return super()._on_place(request)

    def _refuse_while_seated(self, what: str) -> None:
        if self.seated:
            raise InputError(f"a game can {what} once it is over, or handed to the policy.")

    def _launched(self, scenario: Scenario) -> Description:
        """`scenario`, with the launch's players if they are for the same rules."""
        if self._own and scenario.rules is self._own.scenario.rules:
            policies = {**self._own.policies, **scenario.policies}
            return Description(scenario, scenario.seed, policies, self._own.agents)
        return Description(scenario, scenario.seed)

    def _vet(self, policies: Mapping[str, str]) -> dict[str, str]:
        vetted = {}
        for side, typed in policies.items():
            names = self.policy_names(side)
            name = names[match_name(typed, names, f"{side} policy")]
            vetted[side] = pin(name) if ":" in name else name
        return vetted


@contextmanager
def _closed_on_error(run: Run) -> Iterator[None]:
    try:
        yield
    except BaseException:
        run.close()
        raise


def _refuse_an_earlier_end(fork: LiveRun, settings: Mapping[str, Json]) -> None:
    game = fork.game
    for key, gone in (("turns", game.turn), ("seconds", game.clock)):
        if key in settings and getattr(game.settings, key) <= gone:
            why = f"must be more than the {gone:g} that have been played before the fork."
            raise InputError(why, key=key)
