from .balancing import balance as balance
from .intervals import (
    Difference as Difference,
    Estimate as Estimate,
    judge_differences as judge_differences,
)
from .learning import aec_env as aec_env
from .plans import Players as Players, SweepBaseline as SweepBaseline
from .ranking import (
    NO_GAME_CHANGED as NO_GAME_CHANGED,
    readings as readings,
    values_to_try as values_to_try,
)
from .records import (
    MOMENTS_KEY as MOMENTS_KEY,
    format_cell as format_cell,
    format_value as format_value,
    parse_values as parse_values,
)
from .reruns import rerun_command as rerun_command
from .results import (
    Finding as Finding,
    Measure as Measure,
    Results as Results,
    SweepTally as SweepTally,
    format_number as format_number,
)
from .sweeping import SweepSession as SweepSession, sweep as sweep
