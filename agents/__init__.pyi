from .cattle import Cow as Cow, Herd as Herd
from .rome import Fighter as Fighter, Mob as Mob, SlaveMob as SlaveMob
from .rome.pools import spelled as spelled
from .rome.roman import SLACK as SLACK, shore as shore, streets as streets
from .savannah import (
    Country as Country,
    Group as Group,
    Herdsmen as Herdsmen,
    Piece as Piece,
    Rustlers as Rustlers,
    Sentry as Sentry,
    country as country,
    lattice as lattice,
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
