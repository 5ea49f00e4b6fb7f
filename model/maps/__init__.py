"""Places with streets: the built-in table, generated districts and OpenStreetMap."""
