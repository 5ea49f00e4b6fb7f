from .cattle import Cow as Cow
from .rome import Fighter as Fighter, Mob as Mob, SlaveMob as SlaveMob
from .savannah import Herdsmen as Herdsmen, Rustlers as Rustlers, Sentry as Sentry
from .street import Car as Car, Civilian as Civilian, Errands as Errands, Pursuer as Pursuer
