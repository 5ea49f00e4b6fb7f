"""Places with streets: the built-in table, generated districts and OpenStreetMap."""

from .corner import street_table
from .districts import district
from .importing import read_map

__all__ = ["district", "read_map", "street_table"]
