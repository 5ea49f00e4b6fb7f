"""The people of a Roman quarter: gang fighters, mobs of citizens, and the slavers."""

from .fighter import Fighter
from .mob import Mob
from .slave_mob import SlaveMob

__all__ = ["Fighter", "Mob", "SlaveMob"]
