"""The largest inputs that are accepted. Anything past them is refused before work starts."""

MOST_FIGURES = 2_000_000
MOST_TURNS = 100_000
