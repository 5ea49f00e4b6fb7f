"""Cars in Flowing motion."""
