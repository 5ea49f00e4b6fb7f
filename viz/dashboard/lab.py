"""A tab's Lab: the game that it varies, and the experiments that have been played."""

from collections.abc import Callable, Mapping

from hueandcry.lab import BEYOND_KEYS
from hueandcry.model import InputError, Json
from hueandcry.scenarios import Description

from .experiments import Experiment, offered
from .trouble import explain

MOST_EXPERIMENTS = 20


class Lab:
    """Varies `base`. Of the user's classes it knows only that one's and those of `launch`."""

    def __init__(self, launch: Description | None, replay: Callable[[Description], object]) -> None:
        self.base = self._launch = launch
        self._replay = replay
        self.experiments: list[Experiment] = []
        self._on_show = -1

    @property
    def size(self) -> int:
        """About how many bytes its results take."""
        return sum(experiment.size for experiment in self.experiments)

    def form(self) -> dict[str, Json]:
        """What tab.js offers."""
        assert self.base
        base = self.base.at()
        note = "Every game starts with the fork's settings. " * bool(self.base.changes)
        note += "The policies play in your place. " * bool(self.base.answers)
        try:
            keys = offered(base.pruned(), self._launch)
        except InputError:  # a user's file is broken; starting a sweep will say how
            keys = offered(Description(base.scenario).pruned(), None)
        return {
            "name": base.scenario.name,
            "start": f"Starting from {base.start_in_words()}. {note}".strip(),
            "keys": keys,
            "sides": list(base.scenario.rules.sides),
            "beyondKeys": BEYOND_KEYS,
        }

    def reply(self, request: Mapping[str, Json]) -> dict[str, Json]:
        """The answer to one of tab.js's requests."""
        try:
            return self._reply(request)
        except Exception as error:
            return {"error": explain(error)}

    def close(self) -> None:
        """Stop whatever is being played."""
        for experiment in self.experiments:
            experiment.close()
        self.experiments = []

    def _reply(self, request: Mapping[str, Json]) -> dict[str, Json]:
        wanted, experiments = request.get("ask"), self.experiments
        if wanted == "start" and self.base:
            if any(it.status.get("running") for it in experiments):
                raise InputError("stop the games that are being played first.")
            experiments[:] = [it for it in experiments if "report" in it.status]
            if len(experiments) >= MOST_EXPERIMENTS:
                raise InputError(f"{MOST_EXPERIMENTS} results are kept; discard one first.")
            experiments.append(Experiment(self.base, request, self._launch))
            self._on_show = -1
        if wanted == "discard" and experiments:
            experiments.pop(self._on_show).close()
            self._on_show = -1
        if wanted == "show" and request.get("number") in range(len(experiments)):
            self._on_show = request["number"]
        if not experiments:
            return {}
        experiment = experiments[self._on_show]
        if wanted == "replay":
            self._replay(experiment.game(request.get("cell"), request.get("seed")))
            return {}
        if wanted == "download":
            return {"text": experiment.file(request.get("name"))}
        if wanted == "stop":
            experiment.stop()
        listed = {"titles": [it.title for it in experiments], "asked": experiment.asked}
        return experiment.status | listed | {"number": experiments.index(experiment)}
