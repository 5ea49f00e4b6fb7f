"""A recording survives a kill and a full disk, and a bad file gets a message."""

import os
import signal
import sqlite3
import subprocess
import sys
import tracemalloc
import zlib
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from support import ROOT, Frames

import hueandcry as hc
from hueandcry.model.recording import codec


def record(path, seed=2, **options):
    game = hc.Game(hc.load("tag"), seed)
    frames = Frames(game)
    with hc.Recorder(game, path, **options):
        game.run()
    return game, frames


def everything(path):
    with hc.Recording(path) as recording:
        turns = recording.turns()
        return (
            recording.header,
            turns,
            recording.events(),
            recording.changes(),
            [(f.time, f.xy.tolist(), f.state.tolist(), f.scenes) for f in recording.frames()],
            [recording.frame(i).terrain.to_json() for i in range(len(recording))[:1]],
        )


def edit(path, *statements):
    with closing(sqlite3.connect(path)) as db, db:
        for statement in statements:
            db.execute(*[statement] if isinstance(statement, str) else statement)


def forge(path, table, *row):
    edit(path, (f"REPLACE INTO {table} VALUES ({'?,' * len(row)}?)", (*row, codec.checksum(row))))


@pytest.fixture
def run(tmp_path):
    record(path := tmp_path / "a run é?#%.hue")
    return path


def test_frames_come_back_as_they_were_shown(tmp_path):
    game, shown = record(tmp_path / "run.hue")
    with hc.Recording(tmp_path / "run.hue") as recording:
        assert recording.times() == [frame.time for frame in shown]
        assert recording.times(3) == recording.times()[3:]
        assert recording.events() == [event._replace(marks=[]) for event in game.events]
        assert recording.events(1, 3) == recording.events()[1:3]
        assert recording.header["result"]["digest"] == game.digest
        for index, (stored, frame) in enumerate(zip(recording.frames(), shown, strict=True)):
            assert recording.index_at(frame.time + 0.01) == index
            for name in ("xy", "kind", "state", "side", "radius", "half_length"):
                assert np.array_equal(getattr(stored, name), getattr(frame, name))
            assert np.allclose(np.exp(1j * stored.heading), np.exp(1j * frame.heading), atol=0.013)
            assert [m.path.tolist() for m in stored.moves] == [m.path.tolist() for m in frame.moves]
        with pytest.raises(IndexError):
            recording.frame(len(recording))


def test_a_large_crowd_far_from_the_origin_keeps_its_millimetres(tmp_path):
    floor = "POLYGON ((4e5 5.8e6, 400060 5.8e6, 400060 5800060, 4e5 5800060, 4e5 5.8e6))"
    goal = "POLYGON ((4e5 5.8e6, 400002 5.8e6, 400002 5800002, 4e5 5.8e6))"
    crowd = [{"count": 1200, "area": floor, "goal": goal}]
    game = hc.Game(hc.load("bottleneck", {"walkable": floor, "crowd": crowd}))
    with hc.Recorder(game, tmp_path / "far.hue"):
        game.set_up()
    with hc.Recording(tmp_path / "far.hue") as recording:
        assert np.abs(recording.frame(0).xy - game.figures.xy).max() < 1e-4


def test_an_existing_file_is_kept_unless_asked(run):
    before = run.read_bytes()
    with pytest.raises(hc.InputError, match=r"already exists.*--force"):
        record(run, seed=5)
    assert run.read_bytes() == before
    record(run, seed=5, overwrite=True)
    assert everything(run)[0]["seed"] == 5
    assert list(run.parent.iterdir()) == [run]


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(hc.InputError, match="there is no folder"):
        record(tmp_path / "missing" / "run.hue")
    with pytest.raises(hc.InputError, match="not an ordinary file"):
        record(tmp_path, overwrite=True)


def test_a_full_disk_keeps_the_whole_turns(tmp_path):
    game = hc.Game(hc.load("bottleneck"))
    with hc.Recorder(game, tmp_path / "run.hue") as recorder:
        recorder.connection.execute("PRAGMA max_page_count = 40")
        with pytest.raises(hc.InputError, match="the disk is full") as refusal:
            game.run()
    with hc.Recording(tmp_path / "run.hue") as recording:
        last = recording.turns()[-1]
        assert f"whole up to turn {last.turn}." in str(refusal.value)
        assert last.turn == game.turn - 1 > 0
        assert len(list(recording.frames())) == last.last_frame + 1


_KILLED = """
import os, runpy, signal, sys
import hueandcry as hc
runpy.run_path(sys.argv[1])
game = hc.Game(hc.load("tag"), 2)
recorder = hc.Recorder(game, sys.argv[2])
game.step(), game.step()
recorder.connection.executescript("PRAGMA cache_size = 1; PRAGMA cache_spill = 1")
game.submit()
recorder.connection.execute("UPDATE frames SET xy = zeroblob(99999)")
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
@pytest.mark.one_python
def test_a_run_killed_while_it_writes_plays_to_its_last_whole_turn(tmp_path):
    path = tmp_path / "killed.hue"
    killed = subprocess.run([sys.executable, "-c", _KILLED, ROOT / "examples" / "tag.py", path])
    assert killed.returncode == -signal.SIGKILL
    left = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert len(left) == 2 and len(left[path]) > 99999, "the file was not caught half written"
    with hc.Recording(path) as recording:
        assert [end.turn for end in recording.turns()] == [0, 1, 2]
        assert [frame.turn for frame in recording.frames()][-1] == 2
        assert hc.replay(recording).turn == 2
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == left
    path.unlink()
    game, _ = record(path, seed=7)
    assert everything(path)[0]["result"]["digest"] == game.digest


def test_others_see_whole_turns_while_it_is_written(tmp_path):
    game = hc.Game(hc.load("tag"), 2)
    with hc.Recorder(game, tmp_path / "run.hue") as recorder:
        with hc.Recording(tmp_path / "run.hue") as outside:
            assert len(outside) == 0
            game.step()
            whole = len(outside)
            game.submit()
            with hc.Recording(recorder.connection) as inside:
                assert len(inside) > len(outside) == whole > 0
        game.run()


def test_a_game_under_way_is_recorded_only_on_request(tmp_path):
    game = hc.Game(hc.load("tag"), 2)
    game.step()
    with pytest.raises(hc.InputError, match="before the game"):
        hc.Recorder(game, tmp_path / "run.hue")
    with hc.Recorder(game, tmp_path / "run.hue", midway=True):
        game.step()
    assert [end.turn for end in everything(tmp_path / "run.hue")[1]] == [2]


def test_a_read_only_file_in_a_read_only_folder_opens_unchanged(run):
    before = (everything(run), run.read_bytes(), run.stat().st_mtime_ns)
    run.chmod(0o444)
    run.parent.chmod(0o555)
    try:
        assert (everything(run), run.read_bytes(), run.stat().st_mtime_ns) == before
        assert list(run.parent.iterdir()) == [run]
    finally:
        run.parent.chmod(0o755)


@pytest.mark.parametrize("content", [b"", b"rules = 'walk'\n" * 50, b"\x80\x04pickle" * 99])
def test_a_foreign_file_is_called_so(tmp_path, content):
    (tmp_path / "x.hue").write_bytes(content)
    with pytest.raises(hc.InputError, match="not a Hue and Cry recording"):
        hc.Recording(tmp_path / "x.hue")


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        (["PRAGMA application_id = 0"], "not a Hue and Cry recording"),
        (["PRAGMA user_version = 3"], "format 3.*Upgrade"),
        (["DROP TABLE events"], "damaged"),
        (["DELETE FROM header WHERE key = 'seed'"], "damaged.*header"),
        (["DELETE FROM frames WHERE id = 2"], "damaged.*frame 2"),
        (["DELETE FROM frames WHERE id > 2"], "damaged.*last turn"),
        (["DELETE FROM events WHERE id = 0"], "damaged.*events"),
        (["DELETE FROM terrains"], "damaged.*terrain"),
        (["UPDATE frames SET xy = zeroblob(32) WHERE id = 3"], "damaged.*frame 3"),
        (
            [
                "DROP TABLE header",
                "CREATE VIEW header AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) "
                "SELECT i, i, i FROM n",
            ],
            "damaged",
        ),
    ],
)
def test_damage_is_named(run, statements, message):
    edit(run, *statements)
    with pytest.raises(hc.InputError, match=message):
        everything(run)


def test_a_file_cut_short_anywhere_is_refused(run):
    whole = run.read_bytes()
    for length in [*range(1, len(whole), 1500), len(whole) - 1]:
        run.write_bytes(whole[:length])
        with pytest.raises(hc.InputError):
            everything(run)


def test_a_changed_byte_is_harmless_or_refused(run):
    whole, truth, refused = run.read_bytes(), everything(run), 0
    used = np.flatnonzero(np.frombuffer(whole, np.uint8))
    for place in np.random.default_rng(0).choice(used, 200).tolist():
        run.write_bytes(whole[:place] + bytes([whole[place] ^ 0x11]) + whole[place + 1 :])
        try:
            assert everything(run) == truth, f"byte {place}"
        except hc.InputError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize("row", [("terrains", 0), ("scenes", 0), ("casts", 0, 2)])
def test_a_small_file_cannot_unpack_to_a_huge_one(run, row):
    packer = zlib.compressobj()
    piece = packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)
    forge(run, *row, piece + piece[2:] * 200)
    tracemalloc.start()
    with pytest.raises(hc.InputError, match="damaged"):
        everything(run)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_data_that_packs_very_well_can_still_be_read():
    assert codec.unsqueeze(codec.squeeze("x" * 20_000_000)) == "x" * 20_000_000


def test_code_that_a_recording_names_is_not_run(run):
    (run.parent / "mine.py").write_text(f"open({str(run.parent / 'ran')!r}, 'w')")
    named = codec.to_text({"runner": f"{run.parent / 'mine.py'}:Mine", "chaser": "random"})
    forge(run, "header", "policies", named)
    with hc.Recording(run) as recording:
        assert hc.replay(recording).digest == recording.header["result"]["digest"]
    assert not (run.parent / "ran").exists()


def test_a_longer_run_needs_no_more_memory(tmp_path):
    game = hc.Game(hc.load("tag"))
    shown = Frames(game)
    with hc.Recorder(game, tmp_path / "run.hue") as recorder:
        game.set_up()

        def held_after(times):
            for time in times:
                terrain = shown[0].terrain.with_features(())
                recorder.on_frame(replace(shown[0], time=time, terrain=terrain, scenes={}))
            return tracemalloc.get_traced_memory()[0]

        tracemalloc.start()
        short, long = held_after(range(1, 100)), held_after(range(100, 500))
        tracemalloc.stop()
    assert long - short < 30_000
