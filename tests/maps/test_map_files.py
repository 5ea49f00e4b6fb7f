"""Map files as people save them, bad ones, limits and the cache."""

import bz2
import gzip
import re

import numpy as np
import osmium
import pytest
from maps.soundness import assert_same
from maps.towns import Town, crossroads

from hueandcry.model import InputError, read_map
from hueandcry.model.basics.limits import MOST_MAP_BYTES
from hueandcry.model.maps import framing, importing, osm

XML = crossroads().xml()
CENTRE = (48.0, 11.0)


def table(path, content=None):
    """A small table from the file, as a new process would get it."""
    if content is not None:
        path.write_bytes(content)
    importing._remembered.cache_clear()
    return read_map(path, 24, CENTRE)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return importing._import(
        crossroads().save(tmp_path_factory.mktemp("map") / "a.osm"), importing._Cut(24, CENTRE)
    )


@pytest.fixture
def pbf(tmp_path):
    with osmium.SimpleWriter(tmp_path / "whole.osm.pbf") as writer:
        for element in osmium.FileProcessor(crossroads().save(tmp_path / "source.osm")):
            writer.add(element)
    return (tmp_path / "whole.osm.pbf").read_bytes()


def places_on_the_ways():
    places = dict(re.findall(r'<node id="(\d+)" (lat="[^"]+" lon="[^"]+")', XML))
    xml = re.sub(r'<nd ref="(\d+)"', lambda found: f"{found[0]} {places[found[1]]}", XML)
    return re.sub(r"<node .*</node>\n", "", xml)


def first_house_inside_a_relation():
    house = re.search(r'<way id="3">(.*?)(<tag.*)</way>', xml := places_on_the_ways())
    points = re.sub(r' ref="\d+"', "", house[1])
    member = f'<member type="way" ref="3" role="outer">{points}</member>'
    relation = f'<relation id="1">{member}<tag k="type" v="multipolygon"/>{house[2]}</relation>'
    return xml.replace(house[0], "").replace("</osm>", f"{relation}</osm>")


SAVED = {
    "My Tówn.OSM": XML.encode(),
    "windows.osm": b"\xef\xbb\xbf" + XML.replace("\n", "\r\n").encode(),
    "packed.Osm.BZ2": bz2.compress(XML.encode()),
    "packed.osm.gz": gzip.compress(XML.encode()),
    "ways first.xml": crossroads().xml(ways_first=True).encode(),
    "not uploaded.osm": crossroads(first_id=-500).xml().encode(),
    "geometry inline.osm": places_on_the_ways().encode(),
    "no ids.osm": re.sub(r'<nd ref="\d+"', "<nd", places_on_the_ways()).encode(),
    "out center.osm": XML.replace("</way>", '<center lat="48" lon="11"/></way>').encode(),
    "osmnx.osm.gz": gzip.compress(XML.replace('"0.6"', '"1" generator="OSMnx"').encode()),
    "two downloads.osm": re.sub(r"<way .*\n", r"\g<0>\g<0>", XML).encode(),
    "out skel.osm": XML.replace("</osm>", '<way id="3"><nd ref="1"/></way></osm>').encode(),
    "relation geometry.osm": first_house_inside_a_relation().encode(),
    "capitals.osm": XML.replace('"residential"', '" Residential"').encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_however_it_was_saved_the_map_is_the_same(tmp_path, clean, name):
    assert_same(table(tmp_path / name, SAVED[name]), clean)


def test_pbf_is_the_same_map(tmp_path, clean, pbf):
    assert_same(table(tmp_path / "Töölö.PBF", pbf), clean)


@pytest.mark.parametrize("mark", ['action="delete"', "visible='false'"])
def test_what_is_marked_as_deleted_is_left_out(tmp_path, clean, mark):
    edited = table(tmp_path / "a.osm", XML.replace('way id="3"', f'way id="3" {mark}').encode())
    assert len(edited.of_kind("building")) == len(clean.of_kind("building")) - 1
    assert "Elements marked as deleted, left out: 1." in edited.notes


TIMED_OUT = "<remark> runtime error: Query timed out after 26 seconds. </remark></osm>"


def test_a_download_that_was_cut_short_is_said_to_be_partial(tmp_path):
    notes = table(tmp_path / "a.osm", XML.replace("</osm>", TIMED_OUT).encode()).notes
    assert re.match("The map is partial.*timed out after 26 seconds", notes[1])


BAD = {
    "empty.osm": (b"", "is empty"),
    "blank.osm": (b'<osm version="0.6"/>', "no streets or buildings"),
    "page.osm": (b"<html><body>Too many requests</body></html>", "not OpenStreetMap"),
    "half.osm": (XML.encode()[:900], "damaged"),
    "half.osm.bz2": (bz2.compress(XML.encode())[:300], "damaged"),
    "text.osm.pbf": (XML.encode(), "damaged"),
    "pole.osm": (XML.replace('lat="48.0000000"', 'lat="north"').encode(), "damaged"),
    "laughs.osm": (b'<!DOCTYPE osm [<!ENTITY a "aaaa">]><osm version="0.6">&a;</osm>', "damaged"),
    "no nodes.osm": (re.sub(r"<node .*\n", "", XML).encode(), "not their nodes.*Overpass"),
    "houses.osm": (XML.replace("highway", "railway").encode(), "no streets or paths"),
    "timeout.osm": (f'<osm version="0.6">{TIMED_OUT}'.encode(), "download failed.*timed out"),
    "overpass.osm": (b'{"elements": []}', "JSON.*out:xml"),
    "town.geojson": (b"{}", "should end in .osm"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, name):
    (tmp_path / name).write_bytes(BAD[name][0])
    with pytest.raises(InputError, match=f"{name}: .*{BAD[name][1]}"):
        read_map(tmp_path / name)


def test_what_is_not_a_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_map(tmp_path / "nowhere.osm")
    with pytest.raises(InputError, match="not a file"):
        read_map(tmp_path)


@pytest.mark.parametrize("seed", range(12))
def test_random_damage_gives_a_map_or_a_message(tmp_path, pbf, seed):
    rng = np.random.default_rng(seed)
    name, content = ("a.osm", XML.encode()) if seed % 3 else ("a.pbf", pbf)
    damaged = np.frombuffer(content, np.uint8).copy()
    digits = np.flatnonzero((damaged >= ord("0")) & (damaged <= ord("9")))[10:]
    damaged[rng.choice(digits, 4)] = rng.choice(list(b"0123456789" * 3 + b"-e<\xff"), 4)
    try:
        assert table(tmp_path / name, damaged.tobytes()).streets.sidewalks
    except InputError as error:
        assert name in str(error)


@pytest.mark.parametrize(
    ("size", "centre", "cause"),
    [
        (36, (11.0, 48.0), "off the map"),
        (None, (48.1, 11.0), "off the map"),
        (36, crossroads().degrees(-60, 60), "no street"),
        (36, (95.0, 11.0), "not a latitude"),
        (36, (float("nan"), 11.0), "not a latitude"),
        (0, None, "18 to 480 inches"),
    ],
)
def test_a_bad_centre_or_size_is_refused(tmp_path, size, centre, cause):
    with pytest.raises(InputError, match=cause):
        read_map(crossroads().save(tmp_path / "a.osm"), size, centre)


@pytest.mark.parametrize(("name", "size"), [("a.osm", MOST_MAP_BYTES + 1), ("a.pbf", 2**28)])
def test_a_huge_file_is_refused_unread(tmp_path, name, size):
    with (tmp_path / name).open("wb") as file:
        file.truncate(size)
    with pytest.raises(InputError, match="Export one town"):
        read_map(tmp_path / name)


@pytest.mark.parametrize(
    ("module", "limit"), [(osm, "MOST_MAP_NODES"), (importing, "MOST_VERTICES")]
)
def test_too_many_points_are_refused(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 15)
    with pytest.raises(InputError, match="over 15"):
        table(tmp_path / "a.osm", XML.encode())


def test_a_small_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(osm, "MOST_MAP_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to over 1 MB"):
        table(tmp_path / "a.osm.gz", gzip.compress(b" " * 2**21))


def test_a_town_with_too_many_streets_is_cut_down_round_the_centre(tmp_path, monkeypatch):
    town = Town()
    for line in range(0, 1000, 100):
        town.way(*((line, y) for y in range(0, 1000, 100)), highway="footway")
        town.way(*((x, line) for x in range(0, 1000, 100)), highway="footway")
    monkeypatch.setattr(framing, "MOST_WAYS", 1500)
    part = read_map(town.save(tmp_path / "a.osm"), centre=town.degrees(300, 600))
    assert 150 < part.bounds[2] < 350
    assert part.notes[0].startswith("Centred on 48.005")
    assert "Too large to take whole" in part.notes[1]


def test_the_second_import_comes_from_the_cache_and_is_the_same(tmp_path, monkeypatch, clean):
    table(tmp_path / "a.osm", XML.encode())
    monkeypatch.setattr(importing, "read_osm", None)
    again = table(tmp_path / "copy.osm", XML.encode())
    assert_same(again, clean)
    np.testing.assert_equal(again.streets.on_foot.graph, clean.streets.on_foot.graph)


def test_an_edited_file_is_imported_afresh(tmp_path):
    path = crossroads().save(tmp_path / "a.osm")
    assert read_map(path, 24, CENTRE).of_kind("building")
    path.write_bytes(XML.replace("building", "ruin").encode())
    assert not read_map(path, 24, CENTRE).of_kind("building")


def test_a_damaged_or_unwritable_cache_is_harmless(tmp_path, cache, clean):
    table(tmp_path / "a.osm", XML.encode())
    (entry,) = cache.iterdir()
    entry.write_bytes(entry.read_bytes()[:500])
    assert_same(table(tmp_path / "a.osm"), clean)
    entry.unlink()
    cache.rmdir()
    cache.write_text("in the way")
    assert_same(table(tmp_path / "a.osm"), clean)
