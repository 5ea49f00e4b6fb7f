from .agents import (
    Car as Car,
    Civilian as Civilian,
    Cow as Cow,
    Fighter as Fighter,
    Herdsmen as Herdsmen,
    Mob as Mob,
    Pursuer as Pursuer,
    Rustlers as Rustlers,
    Sentry as Sentry,
    SlaveMob as SlaveMob,
)
from .lab import sweep as sweep
from .model import (
    Answer as Answer,
    Decision as Decision,
    Event as Event,
    Game as Game,
    IllegalAnswer as IllegalAnswer,
    InputError as InputError,
    Moves as Moves,
    Policy as Policy,
    Recorder as Recorder,
    Recording as Recording,
    Result as Result,
    Scenario as Scenario,
    View as View,
    parameter as parameter,
    variable as variable,
)
from .scenarios import load as load, register as register, replay as replay

__version__: str
