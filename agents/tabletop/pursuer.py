"""One of the Pursuer's men."""

from hueandcry.model import Figure


class Pursuer(Figure):
    """One of the Pursuer's figures, which do only what his policy says."""
