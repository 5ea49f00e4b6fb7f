from .basics.arrays import (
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
from .basics.atomic import atomic_write as atomic_write
from .basics.blaming import blame as blame, is_users_file as is_users_file
from .basics.errors import (
    IllegalAnswer as IllegalAnswer,
    InputError as InputError,
    Problem as Problem,
    match_name as match_name,
    printable as printable,
)
from .basics.interrupts import guard_ctrl_c as guard_ctrl_c, unsafe_to_raise as unsafe_to_raise
from .basics.kernels import inner as inner, kernel as kernel, lean_kernel as lean_kernel
from .basics.limits import (
    GAME_SECONDS as GAME_SECONDS,
    MOST_CELLS as MOST_CELLS,
    MOST_DESIGN_BYTES as MOST_DESIGN_BYTES,
    MOST_FIGURES as MOST_FIGURES,
    MOST_GAMES as MOST_GAMES,
    MOST_GEOJSON_BYTES as MOST_GEOJSON_BYTES,
    MOST_MAP_BYTES as MOST_MAP_BYTES,
    MOST_NESTING as MOST_NESTING,
    MOST_SAMPLED_CELLS as MOST_SAMPLED_CELLS,
    MOST_SCENARIO_BYTES as MOST_SCENARIO_BYTES,
    MOST_SPAN as MOST_SPAN,
    MOST_TURNS as MOST_TURNS,
    MOST_VERTICES as MOST_VERTICES,
    MOST_WORKERS as MOST_WORKERS,
)
from .basics.settings import SettingInfo as SettingInfo, Settings as Settings, setting as setting
from .basics.user_files import PACKAGE_PREFIX as PACKAGE_PREFIX, UserFile as UserFile
from .basics.waiting import before_compiling as before_compiling
from .figures.columns import Figures as Figures
from .figures.crowd import Crowd as Crowd
from .figures.declarations import Declared as Declared, parameter as parameter, variable as variable
from .figures.figure import Figure as Figure
from .figures.kinds import Kind as Kind, State as State
from .figures.parameters import Parameters as Parameters, is_parameter as is_parameter
from .game.casting import (
    by_kind as by_kind,
    parameters_of as parameters_of,
    policies_of as policies_of,
    with_defaults as with_defaults,
)
from .game.decisions import (
    Answer as Answer,
    Batch as Batch,
    Decision as Decision,
    Moves as Moves,
    Option as Option,
    Pick as Pick,
    Play as Play,
)
from .game.dice import Dice as Dice, spell_dice as spell_dice, stream as stream
from .game.events import Event as Event
from .game.frames import Change as Change, Frame as Frame, Watcher as Watcher
from .game.game import Game as Game
from .game.plugins import (
    PinnedClass as PinnedClass,
    find_class as find_class,
    pin as pin,
    run_file as run_file,
)
from .game.policies import Policy as Policy, RandomPolicy as RandomPolicy, answer_of as answer_of
from .game.results import Result as Result
from .game.rulebook import (
    Rule as Rule,
    Rulebook as Rulebook,
    Scenario as Scenario,
    one_for_the_winner as one_for_the_winner,
)
from .game.scenes import (
    EVERYONE as EVERYONE,
    Line as Line,
    Mark as Mark,
    Panel as Panel,
    Scene as Scene,
    side_of_kind as side_of_kind,
)
from .game.views import View as View
from .maps.corner import street_table as street_table
from .maps.districts import district as district
from .maps.drawn import CentreLine as CentreLine, drawn_streets as drawn_streets
from .maps.importing import read_map as read_map
from .motion.flowing import Flowing as Flowing
from .motion.measured import Measured as Measured
from .motion.orders import Motion as Motion, Move as Move, Orders as Orders
from .motion.traffic.traffic import standing_places as standing_places
from .motion.walking.gait import PERSON_RADIUS as PERSON_RADIUS, Gait as Gait
from .motion.wayfinding.choice import RouteChoice as RouteChoice
from .motion.wayfinding.queues import queues_of as queues_of
from .motion.wayfinding.ways import Ways as Ways
from .recording.codec import legend_of as legend_of, squeeze as squeeze, unsqueeze as unsqueeze
from .recording.reader import Answered as Answered, Recording as Recording, TurnEnd as TurnEnd
from .recording.writer import Recorder as Recorder
from .space.bases import has_room as has_room, spine_gap as spine_gap
from .space.grid import spaced as spaced
from .space.ground import Ground as Ground
from .space.landscape import Landscape as Landscape
from .space.nearest import count_within as count_within, nearest_within as nearest_within
from .space.network import Graph as Graph, Network as Network, Signposts as Signposts
from .space.routes import Routes as Routes, along as along, packed as packed
from .space.shapes import (
    planar as planar,
    read_wkt as read_wkt,
    single_parts as single_parts,
    tidy_polygons as tidy_polygons,
)
from .space.sight import Sight as Sight, count_between as count_between
from .space.streets import Streets as Streets
from .space.terrain import INCH as INCH, Feature as Feature, Terrain as Terrain
from .space.walls import (
    WallFields as WallFields,
    Walls as Walls,
    clear as clear,
    hit as hit,
    inside as inside,
    nearest_inside as nearest_inside,
    walls_along as walls_along,
)
from .tabletop.detours import cuts as cuts, way_round as way_round
from .tabletop.dice import (
    Roll as Roll,
    at_least as at_least,
    at_most as at_most,
    counted as counted,
    dice_mark as dice_mark,
    die_beats as die_beats,
    net_hits as net_hits,
    pool_beats as pool_beats,
    roll_pool as roll_pool,
    spell_contest as spell_contest,
    successes as successes,
)
from .tabletop.goals import goal_of as goal_of, is_bound as is_bound
from .tabletop.measuring import (
    COMPASS as COMPASS,
    SLACK as SLACK,
    clamp as clamp,
    compass as compass,
    on_table as on_table,
    to_figures as to_figures,
    to_sides as to_sides,
)
from .tabletop.miniature import (
    Miniature as Miniature,
    connected_ground as connected_ground,
    contact_line as contact_line,
)
from .tabletop.rulebook import (
    MOST_OPTIONS as MOST_OPTIONS,
    Tabletop as Tabletop,
    leader as leader,
    refuse as refuse,
)
from .tabletop.spots import free_spots as free_spots, honeycomb as honeycomb, line_up as line_up
