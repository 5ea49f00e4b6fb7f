"""Places with streets: the built-in table, generated districts and OpenStreetMap."""

from .corner import street_table

__all__ = ["street_table"]
