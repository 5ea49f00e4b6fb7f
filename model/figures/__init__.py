"""The figures' columns, and the agent interface over them."""
