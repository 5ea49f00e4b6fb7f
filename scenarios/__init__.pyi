from .loading import load as load
from .registry import (
    built_in_files as built_in_files,
    register as register,
    rulebook as rulebook,
    scenario_titles as scenario_titles,
)
from .replaying import replay as replay, scenario_of as scenario_of
