from .files.checking import check as check
from .files.documents import read_text as read_text
from .files.loading import load as load, load_text as load_text
from .files.writing import scenario_text as scenario_text
from .registry import (
    register as register,
    rulebook as rulebook,
    scenario_titles as scenario_titles,
)
from .replaying import replay as replay, scenario_of as scenario_of
