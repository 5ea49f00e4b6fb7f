"""One pass over OpenStreetMap XML for what osmium does not report, or would refuse."""

from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from ..basics.arrays import Point

_CHILDREN = {
    "node": {"tag"},
    "way": {"tag", "nd"},
    "relation": {"tag", "member"},
    "member": set(),
}
_ROOT = b'<osm version="0.6">'


@dataclass
class Findings:
    """What editors and servers add to plain OpenStreetMap data.

    `deleted` has the type and id of elements whose newest version is marked so. `members` has the
    longitudes and latitudes, None where absent, that Overpass writes inside a relation, by way.
    `failure` is what the server said if it stopped early. `edits` are the byte ranges that osmium
    would refuse, each with what to put there.
    """

    deleted: set[tuple[str, int]] = field(default_factory=set)
    members: dict[int, list[Point | None]] = field(default_factory=dict)
    failure: str = ""
    edits: list[tuple[int, int, bytes]] = field(default_factory=list)

    def edited(self, xml: bytes) -> bytes:
        """The XML as osmium takes it."""
        pieces, done = [], 0
        for start, end, replacement in self.edits:
            pieces += [xml[done:start], replacement]
            done = end
        return b"".join([*pieces, xml[done:]])


def scan(xml: bytes) -> Findings:
    """The findings in a file. Raises ExpatError or ValueError if it is not such XML."""
    return _Scanner().read(xml)


class _Scanner:
    def __init__(self) -> None:
        self._found = Findings()
        self._open: list[str] = []
        self._deleted_in: dict[tuple[str, int], int] = {}
        self._member: list[Point | None] = []
        self._way = 0
        self._said: list[str] = []
        self._edit: tuple[int, bytes] | None = None
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.EntityDeclHandler = self._refuse_entity

    def read(self, xml: bytes) -> Findings:
        for at in range(0, len(xml), 2**22):
            self._parser.Parse(xml[at : at + 2**22])
        self._parser.Parse(b"", True)
        self._found.deleted = set(self._deleted_in)
        return self._found

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        parent = self._open[-1] if self._open else ""
        self._open.append(name)
        if parent in _CHILDREN and name not in _CHILDREN[parent]:
            self._edit = self._edit or (self._parser.CurrentByteIndex, b"")
            if name == "nd" and parent == "member":
                known = "lat" in attributes and "lon" in attributes
                place = (float(attributes["lon"]), float(attributes["lat"])) if known else None
                self._member.append(place)
                self._found.members[self._way] = self._member
            return
        if self._edit:
            self._end_edit()
        if name == "member":
            self._way, self._member = int(attributes.get("ref", 0)), []
        elif name in _CHILDREN:
            self._note_deletion(name, attributes)
        elif not parent:
            if name != "osm":
                raise ValueError(f"it starts with <{name}>, not <osm>")
            if attributes.get("version") != "0.6":
                self._edit = (self._parser.CurrentByteIndex, _ROOT)
        elif name in ("remark", "error"):
            self._parser.CharacterDataHandler = self._said.append

    def _end(self, name: str) -> None:
        self._open.pop()
        if self._edit and (name in _CHILDREN or not self._open):
            self._end_edit()
        if name in ("remark", "error"):
            self._parser.CharacterDataHandler = None
            said = " ".join("".join(self._said).split())
            self._said.clear()
            if said and not said.startswith("runtime remark"):
                self._found.failure = said[:160].rstrip(".")

    def _end_edit(self) -> None:
        assert self._edit
        self._found.edits.append((self._edit[0], self._parser.CurrentByteIndex, self._edit[1]))
        self._edit = None

    def _note_deletion(self, kind: str, attributes: dict[str, str]) -> None:
        deleted = attributes.get("action") == "delete" or attributes.get("visible") == "false"
        if deleted or self._deleted_in:
            element, version = (kind, int(attributes.get("id", 0))), attributes.get("version", 0)
            if deleted:
                self._deleted_in[element] = int(version)
            elif element in self._deleted_in and int(version) > self._deleted_in[element]:
                del self._deleted_in[element]

    def _refuse_entity(self, *declaration: Any) -> None:
        raise ValueError("it declares XML entities")
