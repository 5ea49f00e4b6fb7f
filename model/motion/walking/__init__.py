"""The pedestrian model, a file for each stage of its step."""
