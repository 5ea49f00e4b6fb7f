"""Route choice for crowds with a few goals. It hands Routes to a motion, and knows no step."""
