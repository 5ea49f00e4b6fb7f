"""The largest inputs that are accepted. Anything past them is refused before work starts."""

MOST_FIGURES = 2_000_000
MOST_TURNS = 100_000
MOST_GAMES = 10_000_000
"""In one sweep, over all of its cells."""
MOST_CELLS = 10_000
"""The combinations of varied values in one sweep."""
MOST_SAMPLED_CELLS = 1_000_000
"""The points of one sensitivity analysis."""
MOST_WORKERS = 256
GAME_SECONDS = 600.0
"""How long a game of a sweep may take, unless the user gives another limit."""

MOST_SCENARIO_BYTES = 64 * 2**20
MOST_DESIGN_BYTES = 16 * 2**20
MOST_GEOJSON_BYTES = 128 * 2**20
MOST_MAP_BYTES = 2 * 2**30
MOST_VERTICES = 5_000_000
"""In one terrain, drawn or imported."""
MOST_NESTING = 32
"""Tables within tables, lists within lists, collections within collections."""
MOST_SPAN = 100_000.0
"""The metres from one side of a terrain to the other."""
