"""Small OpenStreetMap files, written from shapes given in metres."""

from math import cos, radians
from xml.sax.saxutils import quoteattr

import numpy as np


class Town:
    """Collects nodes, ways and relations. Ways share a node wherever they share a point."""

    def __init__(self, latitude=48.0, longitude=11.0, first_id=1):
        self.origin, self.first_id = (latitude, longitude), first_id
        self.ids, self.node_tags, self.ways, self.relations, self.missing = {}, {}, [], [], set()

    def degrees(self, x, y):
        latitude, longitude = self.origin
        east = longitude + x / (111_500 * cos(radians(latitude)))
        return latitude + y / 111_200, (east + 180) % 360 - 180

    def node(self, point, **tags):
        node = self.ids.setdefault(tuple(point), self.first_id + len(self.ids))
        self.node_tags.setdefault(node, {}).update(tags)
        return node

    def way(self, *points, **tags):
        self.ways.append(([self.node(point) for point in points], tags))
        return self.first_id + len(self.ways) - 1

    def box(self, x0, y0, x1, y1, **tags):
        return self.way((x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0), **tags)

    def multipolygon(self, *ways, holes=(), **tags):
        members = [*((way, "") for way in ways), *((way, "inner") for way in holes)]
        self.relations.append((members, {"type": "multipolygon", **tags}))

    def lose(self, point):
        """Leave a node out of the file, as clipping does."""
        self.missing.add(self.node(point))

    def xml(self, ways_first=False):
        def tagged(tags):
            return "".join(f'<tag k="{key}" v={quoteattr(value)}/>' for key, value in tags.items())

        nodes = [
            '<node id="{}" lat="{:.7f}" lon="{:.7f}">{}</node>'.format(
                node, *self.degrees(*point), tagged(self.node_tags[node])
            )
            for point, node in self.ids.items()
            if node not in self.missing
        ]
        ways = [
            f'<way id="{way}">'
            + "".join(f'<nd ref="{n}"/>' for n in refs)
            + f"{tagged(tags)}</way>"
            for way, (refs, tags) in enumerate(self.ways, self.first_id)
        ]
        relations = [
            f'<relation id="{relation}">'
            + "".join(f'<member type="way" ref="{way}" role="{role}"/>' for way, role in members)
            + f"{tagged(tags)}</relation>"
            for relation, (members, tags) in enumerate(self.relations, self.first_id)
        ]
        body = ways + relations + nodes if ways_first else nodes + ways + relations
        head = ['<?xml version="1.0" encoding="UTF-8"?>', '<osm version="0.6">']
        return "\n".join([*head, *body, "</osm>\n"])

    def save(self, path, **how):
        path.write_text(self.xml(**how), encoding="utf-8")
        return path


def crossroads(**where):
    """Two streets 140 m long that cross at the origin, with a house on each corner."""
    town = Town(**where)
    town.way((-70, 0), (0, 0), (40, 0), (70, 0), highway="residential", name="Töölö & Co")
    town.way((0, -70), (0, 0), (0, 40), (0, 70), highway="residential")
    for x in (-30, 10):
        for y in (-30, 10):
            town.box(x, y, x + 20, y + 20, building="yes")
    for x, y in ((-60, -60), (50, 50)):
        town.box(x, y, x + 10, y + 10, building="yes")
    return town


def untidy(seed):
    """A town with streets at every angle and spacing, and the faults that real maps have."""
    rng = np.random.default_rng(seed)
    town = Town(rng.uniform(-70, 70), rng.uniform(-180, 180))
    spacing = rng.uniform(12, 55)
    grid = (np.indices((4, 4)).T + rng.uniform(-0.4, 0.4, (4, 4, 2))) * spacing
    kinds = ["residential"] * 4 + ["primary", "primary_link", "footway", "service", "pedestrian"]
    extras = [{}] * 5 + [{"oneway": "yes"}, {"oneway": "-1"}, {"lanes": "4"}, {"width": "wide"}]
    extras += [{"tunnel": "yes"}, {"tunnel": "building_passage"}, {"bridge": "yes", "layer": "1"}]
    strays = [grid.reshape(-1, 2)[rng.integers(16, size=3)] for _ in range(2)]
    for line in [*grid, *grid.swapaxes(0, 1), *strays]:
        for points in (line[:3], line[2:]):
            tags = extras[rng.integers(len(extras))]
            town.way(*points.tolist(), highway=str(rng.choice(kinds)), **tags)
    areas = [{"building": "yes"}] * 4 + [{"natural": "water"}, {"place": "square"}]
    for _ in range(rng.integers(12)):
        ring = rng.uniform(0, 3 * spacing, 2) + rng.uniform(-14, 14, (rng.integers(2, 7), 2))
        ring, tags = [*ring.tolist(), ring[0].tolist()], areas[rng.integers(len(areas))]
        if rng.random() < 0.3:
            town.multipolygon(town.way(*ring[:2]), town.way(*ring[1:]), 999, **tags)
        else:
            town.way(*ring, **tags)
    for point in list(town.ids):
        if rng.random() < 0.04:
            town.lose(point)
        elif rng.random() < 0.1:
            town.node(point, highway="crossing")
    town.node((9_000, -4_000), natural="tree")
    return town
