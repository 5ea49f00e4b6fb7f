"""Plain ways to play Mob Rules."""

_ENTRANTS = {"hider": {"random": "random"}, "pursuer": {"random": "random"}}
LEAGUE = dict.fromkeys(("mob-rules", "dead-drop", "ambush"), _ENTRANTS)
