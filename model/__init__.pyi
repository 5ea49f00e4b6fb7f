from . import notebook as notebook
from .arrays import (
    Bools as Bools,
    Codes as Codes,
    Floats as Floats,
    Ints as Ints,
    Json as Json,
    Point as Point,
    as_points as as_points,
    as_rows as as_rows,
    each as each,
    plain as plain,
)
from .bases import spine_gap as spine_gap
from .decisions import (
    Answer as Answer,
    Batch as Batch,
    Decision as Decision,
    Moves as Moves,
    Option as Option,
    Play as Play,
)
from .dice import Dice as Dice, spell_dice as spell_dice, stream as stream
from .drafts import saving as saving
from .errors import (
    IllegalAnswer as IllegalAnswer,
    InputError as InputError,
    match_name as match_name,
)
from .events import Event as Event
from .figures import Figure as Figure, Figures as Figures, Kind as Kind, State as State
from .flow import PERSON_RADIUS as PERSON_RADIUS, Flowing as Flowing, Gait as Gait, Ways as Ways
from .flow.traffic import standing_places as standing_places
from .frames import Change as Change, Frame as Frame, Move as Move, Watcher as Watcher
from .game import Game as Game, Result as Result, policies_of as policies_of
from .ground import Ground as Ground
from .kernels import kernel as kernel
from .landscape import Landscape as Landscape
from .limits import (
    MOST_CELLS as MOST_CELLS,
    MOST_FIGURES as MOST_FIGURES,
    MOST_GAMES as MOST_GAMES,
    MOST_GEOJSON_BYTES as MOST_GEOJSON_BYTES,
    MOST_MAP_BYTES as MOST_MAP_BYTES,
    MOST_NESTING as MOST_NESTING,
    MOST_SCENARIO_BYTES as MOST_SCENARIO_BYTES,
    MOST_SPAN as MOST_SPAN,
    MOST_TURNS as MOST_TURNS,
    MOST_VERTICES as MOST_VERTICES,
    MOST_WORKERS as MOST_WORKERS,
)
from .maps import (
    CentreLine as CentreLine,
    district as district,
    drawn_streets as drawn_streets,
    read_map as read_map,
    street_table as street_table,
)
from .measured import Measured as Measured
from .motion import Motion as Motion, Orders as Orders
from .network import Network as Network, Signposts as Signposts
from .plugins import blame as blame, find_class as find_class, run_source as run_source
from .policies import Policy as Policy, RandomPolicy as RandomPolicy
from .recording import Recorder as Recorder, Recording as Recording, legend_of as legend_of
from .recording.codec import squeeze as squeeze, unsqueeze as unsqueeze
from .recording.reader import Answered as Answered
from .routes import Routes as Routes, along as along
from .rulebook import Rule as Rule, Rulebook as Rulebook, Scenario as Scenario
from .scenes import EVERYONE as EVERYONE, Line as Line, Mark as Mark, Panel as Panel, Scene as Scene
from .settings import SettingInfo as SettingInfo, Settings as Settings, setting as setting
from .shapes import (
    planar as planar,
    read_wkt as read_wkt,
    single_parts as single_parts,
    tidy_polygons as tidy_polygons,
)
from .sight import Sight as Sight, count_between as count_between
from .streets import Streets as Streets
from .terrain import INCH as INCH, Feature as Feature, Terrain as Terrain
from .views import View as View
from .walls import (
    Walls as Walls,
    clear as clear,
    hit as hit,
    inside as inside,
    nearest_inside as nearest_inside,
)
