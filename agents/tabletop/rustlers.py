"""A group of raiders."""

from .group import Group


class Rustlers(Group):
    """They are awake from the start, and creep up under cover of the night."""

    side = "rustlers"

    def is_hidden(self, night: bool) -> bool:
        """CR-12: until dawn, or until they are `detected`."""
        return night and not self.detected and self.model.settings.hidden_movement
