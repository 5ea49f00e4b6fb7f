"""Vector drawings of a moment, and trail plots."""

from xml.etree import ElementTree

import numpy as np
import pytest
from support import hueandcry

import hueandcry as hc
from hueandcry.viz.exports.playhead import Playhead
from hueandcry.viz.exports.trail_plots import ways_taken
from hueandcry.viz.viewer_filter import FilteredRecording


def record(file, name, settings):
    game = hc.Game(hc.load(name, settings), 1)
    with hc.Recorder(game, file):
        game.run()
    return file


@pytest.fixture(scope="module")
def tag(tmp_path_factory):
    return record(tmp_path_factory.mktemp("prints") / "tag.hue", "tag", {"turns": 4})


def trails(file, since=0.0, viewer="everyone"):
    with hc.Recording(file) as recording:
        playhead = Playhead(FilteredRecording(recording, viewer))
        found = ways_taken(playhead, since, playhead.at(playhead.end))
        return found, list(recording.frames())


def test_a_print_is_all_vectors_and_the_same_every_time(tag, tmp_path):
    for name, flags in (("a.svg", ()), ("b.svg", ()), ("c.svg", ("--trails",)), ("d.PDF", ())):
        assert hueandcry("export", tag, tmp_path / name, "--turn", 2, *flags).returncode == 0
    a, b, c, d = (file.read_bytes() for file in sorted(tmp_path.iterdir()))
    tags = {element.tag.rpartition("}")[2] for element in ElementTree.fromstring(a).iter()}
    assert "path" in tags and "image" not in tags and a == b and len(c) > len(a)
    assert d.startswith(b"%PDF") and b"/Subtype /Image" not in d
    refusal = hueandcry("export", tag, tmp_path / "e.svg", "--seconds", 2)
    assert refusal.returncode == 2 and "add --trails" in refusal.stderr


def test_a_trail_on_a_table_follows_every_move_from_start_to_end(tag):
    found, frames = trails(tag)
    for row, (side, [line]) in enumerate(found):
        paths = [move[1] for frame in frames for move in frame.moves if move[0] == row]
        assert side == row and len(line) == 1 + sum(len(path) - 1 for path in paths)
        assert line[[0, -1]] == pytest.approx(
            np.array([frames[0].xy[row], frames[-1].xy[row]]), abs=0.01
        )


def test_a_walkers_trail_has_the_last_seconds_only(tmp_path):
    file = record(tmp_path / "walk.hue", "bottleneck", {"seconds": 2, "crowd.0.count": 3})
    found, frames = trails(file, since=1.0)
    starts = next(frame.xy for frame in frames if frame.time >= 1.0)
    assert np.array([lines[0][0] for _, lines in found]) == pytest.approx(starts)


def test_a_side_is_shown_no_trail_that_would_unmask_a_hider(tmp_path):
    file = record(tmp_path / "hunt.hue", "mob-rules", {"turns": 1})
    found, frames = trails(file, viewer="pursuer")
    unmasked = int((frames[-1].side == 0).sum())
    assert sum(side == 0 for side, _ in found) <= unmasked < len(found)
