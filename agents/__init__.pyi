from .cattle import Cow as Cow, Herd as Herd
from .rome import Fighter as Fighter, Mob as Mob, SlaveMob as SlaveMob
from .rome.roman import (
    GRADUS_SLACK as GRADUS_SLACK,
    connected_ground as connected_ground,
    contact_line as contact_line,
)
from .savannah import (
    Country as Country,
    Group as Group,
    Herdsmen as Herdsmen,
    Piece as Piece,
    Rustlers as Rustlers,
    Sentry as Sentry,
)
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
