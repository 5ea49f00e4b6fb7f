"""Ctrl-C ends in KeyboardInterrupt wherever it lands, and leaves nothing half written."""

import subprocess
import sys

import pytest
from maps.towns import crossroads

PRESSING = """
import gc, os, random, signal, sys, threading, time
import hueandcry as hc
from hueandcry.model.maps import importing

def work():
    {work}

work()
start = time.perf_counter()
work()
lasts = time.perf_counter() - start
for _ in range({tries}):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # as a notebook does for each cell
    try:
        threading.Timer(random.uniform(0, lasts), os.kill, (os.getpid(), signal.SIGINT)).start()
        while True:
            work()
    except KeyboardInterrupt:
        assert gc.isenabled()
"""

WORK = {
    "a walking crowd": ('hc.Game(hc.load("bottleneck", {"seconds": 6})).run()', 100),
    "a map import": ('importing._import(importing.Path("town.osm"), importing._Cut(24))', 10),
}


@pytest.mark.skipif(sys.platform == "win32", reason="os.kill cannot press Ctrl-C there")
@pytest.mark.parametrize("name", WORK)
def test_ctrl_c_at_any_moment(tmp_path, name):
    crossroads().save(tmp_path / "town.osm")
    script = PRESSING.format(work=WORK[name][0], tries=WORK[name][1])
    words = [sys.executable, "-c", script]
    done = subprocess.run(words, capture_output=True, text=True, cwd=tmp_path, timeout=300)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr


SWALLOWING = """
import signal, time
try:
    signal.raise_signal(signal.SIGINT)
    time.sleep(0.05)
except BaseException:
    pass
"""


@pytest.mark.parametrize("library", [SWALLOWING, f"{SWALLOWING}\nwhile True: pass"])
def test_ctrl_c_outlives_an_import_that_would_swallow_it(tmp_path, library):
    (tmp_path / "library.py").write_text(library)
    script = (
        "from hueandcry.model import guard_ctrl_c; guard_ctrl_c()\nimport library\nwhile True: 0"
    )
    words = [sys.executable, "-c", script]
    done = subprocess.run(words, capture_output=True, text=True, cwd=tmp_path, timeout=60)
    assert done.stderr.strip().endswith("KeyboardInterrupt")


PRESSED_IN = {
    "a weak reference's callback": "thing = set(); ref = weakref.ref(thing, press); del thing",
    "a generator that is closed": "thing = steps(); next(thing); del thing",
}
DROPPING = """
import signal, time, weakref
from hueandcry.model import guard_ctrl_c

def press(*_):
    signal.raise_signal(signal.SIGINT)

def steps():
    try:
        yield
    finally:
        press()

guard_ctrl_c()
try:
    {work}
    for _ in range(200):
        time.sleep(0.05)
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.parametrize("place", PRESSED_IN)
def test_ctrl_c_outlives_a_clean_up_that_would_drop_it(place):
    words = [sys.executable, "-c", DROPPING.format(work=PRESSED_IN[place])]
    done = subprocess.run(words, capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("stopped\n", "")
