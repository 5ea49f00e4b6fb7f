from . import live as live
from .car import Car as Car
from .civilian import Civilian as Civilian
from .crowd.company import Company as Company
from .crowd.errands import Errands as Errands
from .crowd.flight import fleeing as fleeing
from .crowd.fright import Fright as Fright
from .crowd.placing import (
    add_cars as add_cars,
    crowd_that_fits as crowd_that_fits,
    drive_in as drive_in,
    places_for_people as places_for_people,
    put_on_road as put_on_road,
)
from .crowd.spots import even_spots as even_spots
from .crowd.street_life import StreetLife as StreetLife
from .crowd.ways import by_road as by_road, by_sidewalk as by_sidewalk, on_foot as on_foot
from .tabletop.country import Country as Country, Piece as Piece
from .tabletop.cow import Cow as Cow, Herd as Herd
from .tabletop.fighter import Fighter as Fighter
from .tabletop.group import Group as Group
from .tabletop.herdsmen import Herdsmen as Herdsmen
from .tabletop.mob import Mob as Mob
from .tabletop.pursuer import (
    Pursuer as Pursuer,
    civilians_between as civilians_between,
    civilians_in as civilians_in,
)
from .tabletop.rustlers import Rustlers as Rustlers
from .tabletop.sentry import Sentry as Sentry
from .tabletop.slave_mob import SlaveMob as SlaveMob
