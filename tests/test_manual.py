"""Every command and snippet in the manual runs, and its tables and links are current."""

import re
import runpy
import shlex
import signal
import subprocess
import sys
from importlib.util import find_spec
from urllib.request import urlopen

import pytest
from support import ROOT, hueandcry

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python|toml|json|csv)\n(.*?)^```", re.DOTALL | re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def serve(arguments):
    """Start the dashboard, fetch its page, and stop it with Ctrl-C."""
    words = [sys.executable, "-m", "hueandcry", *(arguments or ["serve"]), "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*words, "--port", "0"], **pipes) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stdout)
            with urlopen(next(filter(None, found))[0], timeout=60) as response:
                assert b"Hue and Cry" in response.read()
        finally:
            server.send_signal(signal.SIGINT)


def run_line(line):
    line = re.sub(r"--(runs|samples) \d+", r"--\1 2", line)
    line = re.sub(r"(sweep|sensitivity) chase ", r"\g<0>--set seconds=10 ", line)
    if "--scheduler" not in line:  # starting workers is slow, and tests/lab has that
        line = re.sub(
            r"^hueandcry (sweep|sensitivity|balance|readings)", r"\g<0> --workers 0", line
        )
    program, *arguments = shlex.split(line, comments=True)
    if "pip install" in line:
        return  # .ci/run installs and tests with the README's commands itself
    if line.startswith("python -m benchmarks"):
        if not find_spec("jupedsim"):
            pytest.skip("needs the bench extra")
        words = [sys.executable, *arguments, "--quick"]
        done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True)
    elif arguments[:1] in ([], ["serve"]):
        serve(arguments)
        return
    else:
        assert program == "hueandcry"
        done = hueandcry(*arguments)
    assert done.returncode == 0, f"{line}\n{done.stderr}"


@pytest.mark.one_python
@each_page
def test_the_commands_and_snippets_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if file := re.match(r"# (\S+\.(py|toml|csv))\n", text):
            (tmp_path / file[1]).write_text(text, "utf-8")
        elif language == "python":
            exec(compile(text, str(page), "exec"), names)
        elif language == "sh":
            for line in filter(None, text.replace("\\\n", "").splitlines()):
                run_line(line)


@each_page
def test_the_tables_come_from_the_code(page):
    text = page.read_text("utf-8")
    assert runpy.run_path(ROOT / "docs" / "tables.py")["filled"](text) == text, "run docs/tables.py"


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_public_name_is_described():
    import hueandcry as hc

    text = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in hc.__all__ if not re.search(f"`{name}[`(]", text)] == []
