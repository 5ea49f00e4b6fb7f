from scenarios import *  # noqa: F403
