"""Every tab of a server. A tab belongs to the server, and its page may come and go."""

import secrets
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from hueandcry.scenarios import Description

from .tab import Tab

MOST_LEFT = 20
MOST_BYTES_LEFT = 2**30
"""Of tabs with no page: how many are kept, and the memory and temporary files that they hold."""


@dataclass
class _Entry:
    tab: Tab
    visitor: str
    pages: int = 0
    size: int = 0


class Tabs:
    """Tabs by name, which all open on `launch` and share nothing else.

    A tab is given only to the `visitor` who began it: the browser that has his cookie.
    """

    def __init__(self, launch: Description | Path) -> None:
        self._launch, self._lock = launch, Lock()
        self._entries: dict[str, _Entry] = {}
        """Those that were left longest ago come first."""

    def enter(self, visitor: str, name: str) -> tuple[str, Tab]:
        """A page has come. It gets the tab of that name, or else a new one with another name."""
        with self._lock:
            if name not in self._entries or self._entries[name].visitor != visitor:
                name = secrets.token_urlsafe(9)
                self._entries[name] = _Entry(Tab(self._launch), visitor)
            self._entries[name].pages += 1
            return name, self._entries[name].tab

    def leave(self, name: str) -> None:
        """A page has gone. Its tab is kept, and older ones are let go if there are too many.

        Those in which nobody has made anything go first.
        """
        with self._lock:
            if (entry := self._entries.pop(name, None)) is None:
                return
            self._entries[name] = entry
            entry.pages, entry.size = entry.pages - 1, entry.tab.size
            left = {name: it for name, it in self._entries.items() if not it.pages}
            older = sorted(left.keys() - {name}, key=list(left).index)
            older.sort(key=lambda name: bool(left[name].tab.made))
            gone = []
            while older and (
                len(left) > MOST_LEFT or sum(it.size for it in left.values()) > MOST_BYTES_LEFT
            ):
                del self._entries[older[0]]
                gone.append(left.pop(older.pop(0)).tab)
        for tab in gone:
            tab.close()

    def left_by(self, visitor: str) -> dict[str, str]:
        """What a visitor has made in each of his tabs that has no page, the latest first."""
        with self._lock:
            return {
                name: made
                for name, it in reversed(self._entries.items())
                if it.visitor == visitor and not it.tab.player and (made := it.tab.made)
            }

    def close(self) -> None:
        """Let every tab go."""
        with self._lock:
            entries, self._entries = self._entries, {}
        for entry in entries.values():
            entry.tab.close()
