"""The built-in players of Mob Rules."""
