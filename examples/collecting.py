"""A Game is a Mesa model: follow one with a DataCollector and AgentSets.

Run it with `python examples/collecting.py`.
"""

import mesa

import hueandcry as hc


def fighters(game):
    return game.agents.select(agent_type=hc.Fighter)


game = hc.Game(hc.load("slave-mob"), seed=1)
collector = mesa.DataCollector(
    model_reporters={
        "flesh": lambda game: fighters(game).agg("flesh", sum),
        "free": lambda game: len(fighters(game).select(lambda fighter: fighter.state == "free")),
    },
    agenttype_reporters={hc.Fighter: {"name": "name", "flesh": "flesh", "state": "state"}},
)

game.set_up()
collector.collect(game)
while game.running:
    game.step()
    collector.collect(game)

print(collector.get_model_vars_dataframe())
print(collector.get_agenttype_vars_dataframe(hc.Fighter).loc[game.turn])
print("The worst hurt:", min(fighters(game), key=lambda fighter: fighter.flesh).name)
