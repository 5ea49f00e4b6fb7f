from .commands import run_command as run_command, toml_value as toml_value
from .compiling import compiling_ahead as compiling_ahead
from .description import (
    Description as Description,
    in_words as in_words,
    short_name as short_name,
)
from .files.checking import check as check
from .files.documents import read_text as read_text
from .files.loading import load as load, load_for as load_for, load_text as load_text
from .files.players import refuse_bare_parameters as refuse_bare_parameters
from .files.writing import scenario_text as scenario_text
from .registry import (
    register as register,
    rulebook as rulebook,
    scenario_titles as scenario_titles,
)
from .replaying import replay as replay, scenario_of as scenario_of
from .script import Script as Script
