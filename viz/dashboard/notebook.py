"""A game as the player, in a Jupyter notebook."""

from hueandcry.model import Game

from ..player.widget import Player
from .runs import LiveRun
from .session import Session


def notebook_view(game: Game) -> Player:
    """A widget that plays a copy of `game`, which is left as it is.

    A game that is under way is shown paused at its present moment.
    """
    run = _from_the_start(game) or LiveRun(lambda record: record(game.fork()))
    session, under_way = Session(), game.running and bool(game.digest)
    session.show(run, at=game.clock if under_way else 0, play=not under_way)
    return session.connect(embedded=True)


def _from_the_start(game: Game) -> LiveRun | None:
    """The game played again up to now, unless answers or changes by hand have led it elsewhere."""
    if not (game.digest and game.between_turns):
        return None
    policies = {side: type(policy) for side, policy in game.policies.items()}
    agents = {kind: game.figures.classes[kind] for kind in game.agent_names}
    twin = Game(game.spec, game.seed, policies, agents)
    twin.policy_names = dict(game.policy_names)
    run = LiveRun(lambda record: record(twin))
    twin.set_up()
    while twin.running and twin.turn < game.turn:
        twin.step()
    again, now = ((it.digest, it.settings, it.parameters, it.dice.state()) for it in (twin, game))
    if again == now:
        return run
    run.close()
    return None
