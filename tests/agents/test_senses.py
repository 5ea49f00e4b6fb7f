"""What a figure senses, against brute force and shapely."""

import numpy as np
import pytest
import shapely

import hueandcry as hc

GAMES = {
    "measured": ("mob-rules", {}),
    "flowing": ("city", {"civilians": 600, "cars": 20}),
    "thickets": ("cattle-raid", {}),
    "thickets, flowing": ("cattle-raid", {"motion": "flowing"}),
    "mobs": ("slave-mob", {}),
}


@pytest.fixture(params=[(name, seed) for name in GAMES for seed in (0, 1)], ids=str, scope="module")
def game(request):
    name, seed = request.param
    game = hc.Game(hc.load(*GAMES[name]), seed)
    for _ in range(1 + seed):
        game.step()
    return game


def on_table(game):
    return [figure for figure in game.figures.agents if figure.on_table]


def pairs(game, count=150):
    figures, rng = on_table(game), np.random.default_rng(game.seed)
    return [[figures[k] for k in rng.choice(len(figures), 2, replace=False)] for _ in range(count)]


def brute_force(me, radius):
    figures = me.model.figures
    far = np.sqrt(((figures.xy - me.xy) ** 2).sum(axis=1))
    rows = np.flatnonzero(figures.present & (far <= radius))
    return [figures[row] for row in rows[far[rows].argsort(kind="stable")] if row != me.unique_id]


@pytest.mark.parametrize("radius", [0, 1.5, 3, 20, np.inf])
def test_neighbours_are_those_within_the_radius_nearest_first(game, radius):
    for me in on_table(game)[:120]:
        expected = brute_force(me, radius)
        assert me.neighbours(radius) == expected
        assert me.neighbours(radius, me.kind) == [it for it in expected if it.kind == me.kind]
        assert me.neighbours(radius, hc.Car) == [it for it in expected if it.kind == "car"]


def test_mesas_queries_give_the_same_figures(game):
    for me in on_table(game)[:40]:
        agents, distances = me.get_neighbors_in_radius(6)
        assert agents == me.neighbours(6)
        assert distances == pytest.approx([me.distance_to(it) for it in agents])
        assert set(game.space.get_agents_in_radius(me.position, 6)[0]) == {me, *agents}
        assert me.get_nearest_neighbors(3)[0] == brute_force(me, np.inf)[:3]


def test_a_line_of_sight_meets_no_opaque_terrain(game):
    opaque = shapely.union_all([it.shape for it in game.terrain.features if it.opaque])
    for one, other in pairs(game):
        assert one.line_of_sight(other) != shapely.LineString([one.xy, other.xy]).intersects(opaque)


def test_bodies_between_are_the_bases_that_the_line_passes_through(game):
    f = game.figures
    along = np.c_[np.cos(f.heading), np.sin(f.heading)] * f.half_length[:, None]
    spines = shapely.linestrings(np.stack([f.xy - along, f.xy + along + 1e-12], axis=1))
    counts = []
    for one, other in pairs(game):
        cut = shapely.distance(spines, shapely.LineString([one.xy, other.xy])) < f.radius
        cut[[one.unique_id, other.unique_id]] = False
        counts.append(one.bodies_between(other))
        assert counts[-1] == (cut & f.present).sum()
    assert any(counts)


def test_a_move_or_removal_within_a_turn_is_noticed_at_once():
    checked = []

    class Restless(hc.Civilian):
        def step(self):
            checked.append(self.neighbours(5) == brute_force(self, 5))
            if self.unique_id % 150 == 1:
                self.position = self.get_nearest_neighbors(9)[0][-1].xy
            elif self.unique_id % 150 == 61:
                self.position[0] += 4
            elif self.unique_id % 150 == 121:
                self.remove()

    hc.Game(hc.load("plaza", {"people": 600}), agents={"civilian": Restless}).step()
    assert len(checked) == 600
    assert all(checked)


def test_a_shout_is_heard_by_the_others_in_reach_in_the_next_turn_only():
    heard = {}

    class Crier(hc.Civilian):
        def step(self):
            heard[self.model.turn, self.unique_id] = self.heard
            if (self.model.turn, self.unique_id) == (1, 7):
                heard["reach"] = {it.unique_id for it in self.neighbours(2)}
                self.shout({"thief": 3}, 2)

    game = hc.Game(hc.load("plaza", {"people": 60, "seconds": 3}), agents={"civilian": Crier})
    game.run()
    reach = heard.pop("reach")
    assert len(reach) > 2
    assert {key: it for key, it in heard.items() if it} == {
        (2, row): [(game.figures[7], {"thief": 3})] for row in reach
    }


def test_a_side_is_told_what_its_own_figures_hear():
    class Loud(hc.model.Figure):
        def step(self):
            if (self.model.turn, self.unique_id) == (1, 0):
                self.shout("Here!", 50)

    game = hc.Game(hc.load("tag"), agents={"child": Loud})
    game.step()
    game.step()
    told = {side: [e for e in game.view(side).events if e.rule == "A-1"] for side in game.sides}
    assert told["runner"] == []
    assert [(e.turn, e.actor, e.data["message"]) for e in told["chaser"]] == [(2, 1, "Here!")]
