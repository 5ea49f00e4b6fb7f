"""The built-in players of Cattle Raid."""
