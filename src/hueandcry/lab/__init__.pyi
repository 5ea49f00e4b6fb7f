from .balancing import balance as balance
from .folders import csv_lines as csv_lines
from .histories import (
    History as History,
    mean_series as mean_series,
    share_by_then as share_by_then,
)
from .intervals import (
    Difference as Difference,
    Estimate as Estimate,
    judge_differences as judge_differences,
)
from .learning import aec_env as aec_env
from .plans import SweepBaseline as SweepBaseline
from .players import Players as Players
from .ranking import (
    NO_GAME_CHANGED as NO_GAME_CHANGED,
    readings as readings,
    values_to_try as values_to_try,
)
from .records import (
    BEYOND_KEYS as BEYOND_KEYS,
    BUILT_IN_AGENT as BUILT_IN_AGENT,
    MOMENTS_KEY as MOMENTS_KEY,
    format_cell as format_cell,
    format_value as format_value,
)
from .reruns import rerun_command as rerun_command
from .results import (
    Finding as Finding,
    Measure as Measure,
    Results as Results,
    SweepTally as SweepTally,
    format_number as format_number,
)
from .studies import indices as indices, sensitivity as sensitivity
from .sweeping import SweepSession as SweepSession, sweep as sweep
from .values import parse_ends as parse_ends, parse_values as parse_values
