"""Designs, ranges and series."""

from pathlib import Path

import pandas as pd
import pytest

import hueandcry as hc
from hueandcry import lab
from hueandcry.lab.designs import read_design

pytestmark = pytest.mark.usefixtures("no_processes")

CLEAN = "turns,luck,brave\n2,0.5,true\n4,1.25,false\n"


def read(text):
    Path("d.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_design("d.csv", lambda key: hc.model.match_name(key, CLEAN[:16].split(","), "key"))


def test_a_design_that_spells_out_a_grid_gives_its_rows(hueandcry):
    Path("d.csv").write_text(
        "\ufeffTurns ; POLICY.chaser\r\n2;random\r\n\r\n4; Random\r\n", "utf-8"
    )
    hueandcry("sweep tag --runs 3 --out grid --vary turns=2:4:2 --vary policy.chaser=random")
    assert hueandcry("sweep tag --runs 3 --out file --design d.csv")[0] == 0
    assert Path("file/runs.csv").read_bytes() == Path("grid/runs.csv").read_bytes()
    design = pd.DataFrame({"turns": [2.0, None, 4.0]})
    crossed = hc.sweep("tag", 3, {"policy.chaser": ["random"]}, design=design, progress=False)
    assert crossed.equals(lab.Results("grid").frame)


def test_a_design_off_the_grid_has_a_report_that_names_each_cell(hueandcry):
    Path("d.csv").write_text("civilians,turns\n30,1\n31,2\n30,2\n")
    assert hueandcry("sweep mob-rules --runs 1 --out s --design d.csv")[0] == 0
    assert hueandcry("report s")[0] == 0
    rows = pd.read_csv("s/figures/turns_played-by-cell.csv")
    assert rows.row[0] == "civilians=30, turns=1" and rows.value.tolist() == [1, 2, 2]


@pytest.mark.usefixtures("hueandcry")
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        "sep=;\r\nTURNS;Luck;brave;;\r\n2;0,5;TRUE;;\r\n;;;;\r\n4;1,250;FALSE;;\r\n",
        '\n# mine\n"turns", "luck", "brave"\n"02", "0,5", True\n 4 , 1.25e0 , "false"',
    ],
)
def test_a_file_as_people_save_it_is_the_same_design(text):
    assert read(text)[:2] == (["turns", "luck", "brave"], [[2, 0.5, True], [4, 1.25, False]])


@pytest.mark.usefixtures("hueandcry")
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (f"My design\n{CLEAN}", "line 1: unknown key 'My design'.* first line must list the keys"),
        ("turns,luck\n2\n", "line 2: there is no value for luck"),
        ("turns,luck\n2,0,5\n", "line 2: '5' is in a column that has no key. Write decimals"),
        (",turns\n0,2\n", "index=False"),
        ("turns;luck\n1.000;0,5\n", "1.000 could mean two numbers. Write 1000 or 1.0000"),
        ("turns\n", "has no cells"),
    ],
)
def test_a_file_that_cannot_be_read_for_sure_gets_its_cause(text, cause):
    with pytest.raises(hc.InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("turns\n2\n0\n", "d.csv, line 3: turns: "),
        ("turns\n2\n\n2\n", "line 4: turns=2 is listed twice. It is also at d.csv, line 2"),
        ("turns,chaser\n2,\n", "line 2: there is no value for chaser"),
        ("turns,Turns\n2,3\n", "turns is varied twice"),
        ("turns\n" + "1\n" * 3_000_000, "the limit is 10,000 cells"),
    ],
    ids=range(5),
)
def test_a_bad_cell_is_named_by_its_line_at_once(hueandcry, text, cause):
    Path("d.csv").write_text(text)
    status, _, said = hueandcry("sweep tag --runs 1 --out s --design d.csv")
    assert status == 2 and cause in said and not Path("s").exists()


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("10:30:10", [10, 20, 30]),
        ("0:0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("0:10:4", [0, 4, 8, 10]),
        ("9, 2 : -2 : -2", [9, 2, 0, -2]),
        ("5:5:1", [5]),
    ],
)
def test_a_range_has_both_its_ends(text, values):
    assert lab.parse_values(text) == values


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1:5", "LOW:HIGH:STEP"), ("1:5:0", "never lead"), ("5:1:1", "never"), ("0:1:1e-9", "limit")],
)
def test_a_bad_range_is_refused(hueandcry, text, cause):
    status, _, said = hueandcry(f"sweep tag --runs 1 --out s --vary turns={text}")
    assert status == 2 and "turns: " in said and cause in said


@pytest.mark.parametrize(
    "wrong", ["vary", "settings", "parameters", "policies", "agents", "design"]
)
def test_a_list_in_place_of_a_dictionary_gets_a_message(wrong):
    with pytest.raises(hc.InputError, match=f"{wrong}: give a"):
        hc.sweep("tag", 1, **{wrong: ["turns", 3]})


def test_a_series_has_every_turn_and_ends_at_the_rows_metric(tmp_path):
    rows = hc.sweep(
        "mob-rules", 2, {"turns": [2, 3]}, series=True, out=tmp_path, progress=False
    ).set_index(["turns", "seed"])
    series = pd.read_csv(tmp_path / "series.csv")
    assert list(series)[:3] == ["seed", "turns", "turn"]
    games = series.groupby(["turns", "seed"])
    assert games.turn.agg(list).tolist() == [[*range(n + 1)] for n in rows.turns_played]
    assert games.Escaped.last().tolist() == rows.escaped.tolist()
    plain = hc.sweep("mob-rules", 2, {"turns": [2, 3]}, progress=False)
    assert plain.digest.tolist() == rows.digest.tolist()
    with pytest.raises(hc.InputError, match="another choice of --series"):
        hc.sweep("mob-rules", 2, {"turns": [2, 3]}, out=tmp_path)


@pytest.mark.parametrize("name", ["slave-mob", "cattle-raid", "chase"])
def test_a_series_has_the_numbers_that_the_page_charts(name):
    game = hc.Game(hc.load(name))
    game.step()
    assert game.gauges().items() >= game.rulebook.scene("everyone").gauges.items() != {}.items()
