"""What the labels of Slave Mob's options promise."""

from math import dist


def kept(game, option, xy, events):
    """Assert that an option was carried out. Returns whether the roll that it gave odds for won."""
    action, actor, target = option.answer[:3]
    if action == "activate":
        assert events[0].actor == target
    elif action in ("attack", "throw"):
        blow = next(event for event in events if "hits" in event.data)
        assert (blow.actor, blow.target) == (actor, target)
        assert ("throws" in blow.text) == (action == "throw")
        assert any("spends" in event.text for event in events) == ("denarius" in option.label)
        return blow.data["hits"] > 0
    elif action in ("blend", "step-out"):
        assert any(e.rule == "SM-B7" and e.actor == actor for e in events)
    elif action in ("move", "approach", "market", "climb"):
        test = next((event for event in events if "passed" in event.data), None)
        assert (test is None) == (option.odds is None)
        if test and not test.data["passed"]:
            return False
        assert dist(xy[actor], game.figures.xy[actor]) > 0 or _brushes(game, xy, actor, target)
        return True
    return None


def _brushes(game, xy, actor, target):
    """Whether others stand so thick round the target that he is as near as he can get."""
    return target is not None and dist(xy[actor], xy[target]) < 4 * game.settings.mob_radius
