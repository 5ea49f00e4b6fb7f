"""Places with streets: the built-in table, generated districts and OpenStreetMap."""

from .corner import street_table
from .districts import district

__all__ = ["district", "street_table"]
