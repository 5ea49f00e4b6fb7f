from .cattle import Cow as Cow
from .rome import Fighter as Fighter, Mob as Mob, SlaveMob as SlaveMob
from .savannah import Herdsmen as Herdsmen, Rustlers as Rustlers, Sentry as Sentry
from .street import (
    Car as Car,
    Civilian as Civilian,
    Errands as Errands,
    Fright as Fright,
    Pursuer as Pursuer,
    by_road as by_road,
    by_sidewalk as by_sidewalk,
    even_spots as even_spots,
)
