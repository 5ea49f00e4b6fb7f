"""The figures of the three published rule texts."""
