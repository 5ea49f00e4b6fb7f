"""A group of the village's defenders."""

from .group import Group


class Herdsmen(Group):
    """They sleep in a hut or beyond the table's edge until they are woken."""

    side = "herdsmen"

    def is_awake(self, alarm: bool, night: bool) -> bool:
        """CR-6: from the alarm on, or with `village_wakes` from dawn."""
        return alarm or (self.model.settings.village_wakes == "dawn" and not night)

    def is_hidden(self, night: bool) -> bool:
        """CR-6: until they come out or arrive."""
        return self.place in ("in hut", "off table")

    def makes_out(self, enemy: Group) -> bool:
        """CR-B8: whether they find an enemy in the dark, who must be near and in sight."""
        return bool(self.nearest(enemy.men)[0] <= self.model.settings.medium and self.sees(enemy))
