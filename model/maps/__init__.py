"""Places with streets: the built-in table, generated districts and OpenStreetMap."""

from .corner import street_table
from .districts import district
from .drawn import CentreLine, drawn_streets
from .importing import read_map

__all__ = ["CentreLine", "district", "drawn_streets", "read_map", "street_table"]
