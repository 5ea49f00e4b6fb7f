"""Small drawn floors for `chase`."""

from hueandcry.agents import live
from hueandcry.scenarios import load_text

TIRELESS = {"agent.chaser.stamina": 1e6, "agent.fugitive.stamina": 1e6}


def box(x0, y0, x1, y1):
    return f"POLYGON (({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0}))"


def floor(width, depth, buildings=(), fences=(), **settings):
    """An empty floor with no crowd. Keys of `settings` may have __ for dots."""
    shapes = {"building": buildings, "fence": fences}
    text = f'rules = "chase"\n[terrain]\noutline = "{box(0, 0, width, depth)}"\n'
    text += "".join(
        f"{kind} = {[box(*it) for it in each]}\n" for kind, each in shapes.items() if each
    )
    changes = {key.replace("__", "."): value for key, value in settings.items()}
    return load_text(text, "floor.toml").changed({"civilians": 0, "cars": 0, **changes})


class Still(live.Fugitive):
    speed = 0


class Eastward(live.Fugitive):
    def step(self):
        self.goal = (self.model.terrain.bounds[2] - 1, self.xy[1])
