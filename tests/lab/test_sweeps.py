"""What a sweep plays, saves, resumes and refuses."""

import csv
import errno
import json
import os
import re
import resource
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import shared

import hueandcry as hc
from hueandcry import lab, viz
from hueandcry.scenarios import rulebook

pytestmark = pytest.mark.usefixtures("no_processes")


def tag(out=None, runs=6, vary=None, **more):
    return hc.sweep("tag", runs, vary or {"turns": [2, 4]}, out=out, **{"progress": False} | more)


def rows(folder):
    with open(Path(folder, "runs.csv"), newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def stop_after(games):
    def progress(done, total):
        if done >= games:
            raise KeyboardInterrupt

    return progress


def test_every_cell_has_the_same_seeds_and_each_row_is_that_game(tmp_path):
    frame = tag(tmp_path, 5, {"Turns": np.array([2, 4]), "chaser": ["RANDOM"]}, seed=7)
    assert list(frame) == ["seed", "turns", "chaser", "winner", "digest", "turns_played", "error"]
    assert frame.groupby("turns").seed.agg(list).tolist() == [[7, 8, 9, 10, 11]] * 2
    assert frame[frame.turns == 4].digest.is_unique
    for row, saved in zip(frame.itertuples(), rows(tmp_path), strict=True):
        result = hc.Game(hc.load("tag", {"turns": row.turns}), row.seed).run()
        assert (row.digest, row.winner) == (result.digest, result.winner)
        assert (saved["digest"], saved["chaser"]) == (result.digest, "random")


@pytest.mark.parametrize(
    ("scenario", "flags"),
    [
        ("mob-rules", "--set turns=2 --vary civilians=31,35 --vary pursuer=hostile"),
        ("slave-mob", "--set turns=2 --vary market=false,true --vary red=random"),
        ("bottleneck", "--set seconds=1 --vary crowd.0.count=3,4"),
    ],
)
def test_any_row_reruns_with_the_run_command(hueandcry, scenario, flags):
    assert hueandcry(f"sweep {scenario} --runs 1 --out s {flags}")[0] == 0
    definition = lab.Results("s").definition
    for cell, row in enumerate(rows("s")):
        command = lab.rerun_command(definition, cell, row["seed"]).removeprefix("hueandcry ")
        result = json.loads(hueandcry(command.partition("--record")[0] + "--json")[1])
        assert result["digest"] == row["digest"]
        assert set(result["metrics"]) <= {name.removeprefix("metric_") for name in row}


def test_a_map_travels_with_the_sweep(tmp_path):
    streets, small = shared("maps/west_oakland.osm.bz2"), {"turns": 1, "civilians": 30}
    frame = hc.sweep("mob-rules", 1, settings=small, map=streets, out=tmp_path, progress=False)
    assert frame.digest[0] == hc.Game(hc.load("mob-rules", small, map=streets)).run().digest
    assert "OpenStreetMap" in viz.write_report(tmp_path).read_text("utf-8")
    with pytest.raises(hc.InputError, match="another map"):
        hc.sweep("mob-rules", 1, settings=small, out=tmp_path)


def test_a_game_that_raises_is_recorded_and_the_rest_go_on(players):
    with pytest.warns(UserWarning, match=r"of 40 games failed.* seed=\d+: .*line 11, in decide"):
        frame = tag(runs=20, policies={"chaser": f"{players}:Clumsy"})
    failed = frame[frame.error.notna()]
    assert 0 < len(failed) < len(frame) == 40
    assert set(failed.error) == {f"{players}, line 11, in decide: RuntimeError: tripped"}
    with pytest.raises(RuntimeError):
        hc.Game(hc.load("tag"), failed.seed.iloc[0], {"chaser": f"{players}:Clumsy"}).run()


def test_a_sweep_in_which_every_game_fails_exits_with_2(hueandcry):
    Path("bad.py").write_text("import hueandcry as hc\nclass Bad(hc.Policy): pass\n")
    status, _, said = hueandcry("sweep tag --runs 2 --out s --policy chaser=bad.py:Bad")
    assert status == 2 and "2 of 2 games failed" in said and len(rows("s")) == 2


@pytest.mark.parametrize("damage", ["none", "torn line", "no newline", "junk", "no csv"])
def test_resuming_leaves_no_missing_or_doubled_game(tmp_path, damage):
    whole, cut = tmp_path / "whole", tmp_path / "cut"
    tag(whole)
    with pytest.raises(KeyboardInterrupt):
        tag(cut, progress=stop_after(5))
    assert len(rows(cut)) == 5
    games, table = cut / "games.jsonl", cut / "runs.csv"
    text = games.read_bytes()
    damaged = {"torn line": text[:-30], "no newline": text[:-1], "junk": b"\0\xff\n" + text * 2}
    games.write_bytes(damaged.get(damage, text))
    table.write_bytes(table.read_bytes()[:-9])
    if damage == "no csv":
        table.unlink()
    reported = []
    tag(cut, progress=lambda done, total: reported.append(done))
    assert reported == list(range(5 if damage == "torn line" else 6, 13))
    assert table.read_bytes() == (whole / "runs.csv").read_bytes()


def test_more_runs_extend_a_sweep(tmp_path):
    tag(tmp_path, 3)
    assert tag(tmp_path, 6).equals(tag())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"vary": {"turns": [2, 4, 6]}}, "other varied values"),
        ({"vary": {"chaser": ["random"]}}, "other varied keys"),
        ({"settings": {"turns": 3}}, r"other settings \(turns\)"),
        ({"seed": 1}, "another first seed"),
        ({"runs": 2}, "6 runs a cell"),
    ],
)
def test_a_changed_definition_is_refused(tmp_path, change, cause):
    tag(tmp_path)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(hc.InputError, match=cause):
        tag(tmp_path, **change)
    assert before == {file: file.read_bytes() for file in tmp_path.iterdir()}


def test_changed_code_is_refused_whether_in_a_file_or_a_notebook(tmp_path, players):
    tag(tmp_path / "file", policies={"chaser": f"{players}:Eager"})
    players.write_text(players.read_text().replace("[LAST]", "[0]"))
    with pytest.raises(hc.InputError, match="your own code"):
        tag(tmp_path / "file", policies={"chaser": f"{players}:Eager"})

    def run_cell(pick):
        cell = {"hc": hc, "__name__": "__main__", "PICK": pick}
        exec("class P(hc.Policy):\n def decide(s, v, d): return v.options(d)[PICK].answer", cell)
        return tag(tmp_path / "notebook", policies={"chaser": cell["P"]})

    assert run_cell(1).equals(run_cell(1))
    with pytest.raises(hc.InputError, match="your own code"):
        run_cell(2)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("tag --vary turn=1,2", "Did you mean 'turns'"),
        ("tag --vary turns=2,0", "turns: .* not 0"),
        ("tag --vary turns=2,2", "turns=2 is listed twice"),
        ("tag --vary turns=", "at least one value"),
        ("tag --vary turns=1 --vary TURNS=2", "varied twice"),
        ("tag --vary turns.x=1", "unknown setting in turns"),
        ("tag --vary policy.chaser=randm", "Did you mean 'random'"),
        ("tag --vary agent.child=absent.py:Child", "cannot read absent.py"),
        ("tag --runs 0", "runs: "),
        ("tag --runs 99999999999", "too many"),
        ("tag --seed -1", "seed: "),
        ("tag --workers 9999", "workers: "),
        ("tag --workers 1 --scheduler tcp://127.0.0.1:1", "not both"),
        ("mob-rules --vary civilians=40,5000", "civilians=5000: "),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(hueandcry, flags, cause):
    status, _, said = hueandcry(f"sweep --runs 2 --out s {flags}")
    assert status == 2 and re.search(cause, said) and not Path("s").exists()


def test_a_huge_grid_is_refused_without_being_built():
    with pytest.raises(hc.InputError, match="combinations are too many"):
        tag(vary={"turns": range(10**12)})


def test_a_folder_that_is_busy_unwritable_or_someone_elses_is_refused(tmp_path):
    def second_sweep(done, total):
        tag(tmp_path / "busy")

    with pytest.raises(hc.InputError, match="another sweep is writing"):
        tag(tmp_path / "busy", progress=second_sweep)
    (tmp_path / "runs.csv").write_text("mine")
    with pytest.raises(hc.InputError, match=r"has a runs\.csv but no sweep\.json"):
        tag(tmp_path)
    with pytest.raises(hc.InputError, match="cannot write to"):
        tag(tmp_path / "runs.csv" / "inside")
    assert (tmp_path / "runs.csv").read_text() == "mine"


def test_a_full_disk_loses_no_saved_game(tmp_path):
    whole = tag(runs=30)  # first, so that no kernel is compiled and saved under the limit
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4000, limits[1]))
    try:
        with pytest.raises(hc.InputError) as refusal:
            tag(tmp_path, 30)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert f"{os.strerror(errno.EFBIG)}. The games so far" in str(refusal.value)
    assert 5 < len(rows(tmp_path)) == len(lab.Results(tmp_path).frame) < 60
    assert tag(tmp_path, 30).equals(whole)


def test_text_stays_text_and_names_do_not_collide(tmp_path):
    class Wordy(rulebook("tag")):
        def metrics(self):
            late = {"late": 1} if self.game.seed else {}
            return {"note": '=1+1,"é"\n', "loss": -2, "turns": np.nan, "@": True} | late

    scenario = hc.Scenario("wordy", Wordy, hc.load("tag").settings)
    frame = hc.sweep(scenario, 2, {"turns": [1]}, out=tmp_path, progress=False)
    assert frame.note[0] == '=1+1,"é"\n'
    expected = {
        "note": '\'=1+1,"é"\n',
        "loss": "-2",
        "turns": "1",
        "metric_turns": "",
        "'@": "true",
    }
    assert expected.items() <= rows(tmp_path)[0].items()
    assert [row["late"] for row in rows(tmp_path)] == ["", "1"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1, 2.5,true", [1, 2.5, True]),
        ("default,my file.py:Cow,", ["default", "my file.py:Cow"]),
        ("none,3", ["none", 3]),
        ('[1, 2],"a,b"', [[1, 2], "a,b"]),
    ],
)
def test_values_are_read_as_people_list_them(text, values):
    assert lab.parse_values(text) == values


def test_a_folder_in_format_1_is_still_read(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "releases/0.1.0/sweep", tmp_path / "old")
    frame = lab.Results(folder).frame
    assert list(frame) == list(rows(folder)[0])
    assert frame.digest.tolist() == [row["digest"] for row in rows(folder)]
    assert "Tag round a wall" in viz.write_report(folder).read_text("utf-8")
    definition = folder / "sweep.json"
    definition.write_text(definition.read_text().replace('"format": 1', '"format": 99'))
    with pytest.raises(hc.InputError, match="format 99"):
        lab.Results(folder)
