"""Someone in the crowd."""

from hueandcry.model import Figure


class Civilian(Figure):
    """Someone in the crowd, who keeps to an errand unless `step` gives him a `goal`.

    The errands are steered for the whole crowd at once. A disguised hider is a Civilian like any
    other.
    """
