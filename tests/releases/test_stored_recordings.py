"""Recordings of format 1 open for ever. They need not play out again: rules may be corrected."""

import json
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

import hueandcry as hc
from hueandcry.viz import export
from hueandcry.viz.dashboard.runs import Run

FOLDER = Path(__file__).parent / "0.1.0" / "recordings"
KNOWN = json.loads((FOLDER / "known.json").read_text())


def test_each_rulebook_has_one():
    rulebooks = {known["rules"] for known in KNOWN.values()}
    assert rulebooks == {"mob-rules", "slave-mob", "cattle-raid", "walk"}


@pytest.mark.parametrize("name", KNOWN)
def test_it_opens_whole(name):
    known = KNOWN[name]
    with hc.Recording(FOLDER / f"{name}.hue") as recording:
        header, frames, turns = recording.header, list(recording.frames()), recording.turns()
        assert header["scenario"]["rules"] == known["rules"]
        assert header["result"]["digest"] == turns[-1].digest == known["digest"]
        assert [end.turn for end in turns] == list(range(known["turns"] + 1))
        assert len(frames) == len(recording.times()) == known["frames"]
        assert len(recording.events()) == known["events"]
        assert len(frames[-1].terrain.features) == known["features"]
        assert frames[-1].terrain.walkable.area == pytest.approx(known["walkable"])
        sides = {answer.side for end in turns for answer in recording.answers(end.turn)}
        assert sides == set(header["legend"]["sides"])
        assert recording.changes() == []


@pytest.mark.parametrize("name", KNOWN)
def test_it_exports_its_known_values(name, tmp_path):
    known, path = KNOWN[name], FOLDER / f"{name}.hue"
    export(path, tmp_path / "a.csv")
    export(path, tmp_path / "a.jsonl")
    export(path, tmp_path / "a.png", width=400)
    tracks = pd.read_csv(tmp_path / "a.csv")
    assert len(tracks) == known["rows"]
    assert tracks.iloc[-1].tolist()[1:] == pytest.approx(known["last_row"], abs=1e-4)
    last_event = json.loads((tmp_path / "a.jsonl").read_text().splitlines()[-1])
    assert last_event["text"] == known["last_event"]
    assert len(Image.open(tmp_path / "a.png").getcolors(2**20)) > 500


def test_the_page_names_the_corrections_that_keep_one_from_being_forked():
    run = Run(FOLDER / "cattle-raid.hue")
    run.describe(None)
    with pytest.raises(hc.InputError, match=r"Cattle Raid have been corrected.*CR-27.*played back"):
        run.fork(3, run.description)
    run.close()
