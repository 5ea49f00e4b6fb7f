"""The Game, and what a rulebook, a policy and a watcher exchange with it."""
