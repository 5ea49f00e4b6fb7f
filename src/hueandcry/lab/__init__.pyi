from .balancing import balance as balance
from .folders import TERRAIN as TERRAIN
from .intervals import Difference as Difference, Estimate as Estimate, verdicts as verdicts
from .learning import aec_env as aec_env
from .plans import Baseline as Baseline, Players as Players, is_number as is_number
from .ranking import NO_EFFECT as NO_EFFECT, alternatives as alternatives, readings as readings
from .records import MOMENTS as MOMENTS, in_words as in_words, listed as listed, spelt as spelt
from .reruns import rerun as rerun
from .results import (
    Finding as Finding,
    Measure as Measure,
    Results as Results,
    Tally as Tally,
    number as number,
)
from .sweeping import Session as Session, sweep as sweep
