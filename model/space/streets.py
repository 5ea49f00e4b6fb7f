"""The sidewalk and road graphs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import networkx as nx

from ..basics.arrays import Json
from .network import Network


@dataclass(frozen=True, eq=False)
class Streets:
    """Where people and cars may go, as networkx graphs whose nodes are numbered from 0.

    Edges are short straight steps, optionally with a `cost` that multiplies their length when
    routes are chosen. Every node has `x`, `y`, a `kind` and perhaps a `role`:

    `sidewalks` is undirected and connected. Kinds are "sidewalk", "crossing" and "public". `room`
    is the radius round the node within which the centre of a base is still on foot-ground and
    clear of walls. The role "edge" is a way off the table, and "errand" a place worth going to.

    `roads` is directed and follows the middle of each lane. Kinds are "lane", "junction" and
    "parking" (the way into and out of a bay). Roles are "entry" and "exit" at the table's edge,
    and "bay". An "exit" or a loop can be reached from every node.
    """

    sidewalks: nx.Graph
    roads: nx.DiGraph

    def __deepcopy__(self, memo: object) -> "Streets":
        return self

    @cached_property
    def on_foot(self) -> Network:
        """The sidewalk graph compiled to arrays."""
        return Network(self.sidewalks)

    @cached_property
    def by_car(self) -> Network:
        """The road graph compiled to arrays."""
        return Network(self.roads)

    def to_json(self) -> dict[str, Json]:
        """Each graph as its nodes' attributes in order and its edges as [from, to, cost]."""
        return {
            name: {
                "nodes": [graph.nodes[node] for node in range(len(graph))],
                "edges": list(graph.edges(data="cost", default=1)),
            }
            for name, graph in (("sidewalks", self.sidewalks), ("roads", self.roads))
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Json]) -> "Streets":
        """The inverse of `to_json`."""
        graphs = {"sidewalks": nx.Graph(), "roads": nx.DiGraph()}
        for name, graph in graphs.items():
            graph.add_nodes_from(enumerate(data[name]["nodes"]))
            graph.add_weighted_edges_from(data[name]["edges"], weight="cost")
        return cls(**graphs)
