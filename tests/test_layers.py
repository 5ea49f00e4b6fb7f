"""The shape of the package: who may import whom."""

import ast
import inspect
import pkgutil
import re
import subprocess
import sys
from itertools import chain

import networkx as nx
import pytest
from support import ROOT

LAYERS = {
    "model": "model",
    "agents": "agents",
    "scenarios": "scenarios",
    "lab": "src/hueandcry/lab",
    "viz": "viz",
    "cli": "src/hueandcry/cli",
}
MODEL = ("basics", "space", "maps", "figures", "motion", "game", "tabletop", "recording")
RULEBOOKS = {file.parent.name for file in (ROOT / "scenarios").glob("*/*.toml")}


def imports(layer):
    """Each file of a layer with the full name of each module or member that it imports."""
    for file in (ROOT / LAYERS[layer]).rglob("*.py"):
        package = ["hueandcry", layer, *file.relative_to(ROOT / LAYERS[layer]).parts[:-1]]
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name.split("."), False) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                start = package[: len(package) + 1 - node.level] if node.level else []
                module = start + (node.module.split(".") if node.module else [])
                yield from ((file, [*module, a.name], bool(node.level)) for a in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_at_earlier_layers_and_only_at_their_public_api(layer):
    earlier = list(LAYERS)[: list(LAYERS).index(layer)]
    wrong = [
        f"{file.relative_to(ROOT)}: {'.'.join(name)}"
        for file, name, relative in imports(layer)
        if name[0] in LAYERS
        or (relative and name[1] != layer)
        or (
            name[0] == "hueandcry"
            and not relative
            and not (set(name[1:2]) & set(earlier) and len(name) <= 3)
        )
    ]
    assert not wrong


def module_graph():
    """Which of the package's modules import which. Naming `Game` for its type does not count."""
    graph, files = nx.DiGraph(), {}
    for layer, folder in LAYERS.items():
        for file in (ROOT / folder).rglob("*.py"):
            parts = file.relative_to(ROOT / folder).with_suffix("").parts
            files[file] = ".".join(["hueandcry", layer, *parts]).removesuffix(".__init__")
    modules = set(files.values())
    for file, name, _ in chain.from_iterable(map(imports, LAYERS)):
        home = ".".join(name) if ".".join(name) in modules else ".".join(name[:-1])
        only_a_type = name[-1] == "Game" and "if TYPE_CHECKING:" in file.read_text("utf-8")
        if home in modules and not only_a_type:
            graph.add_edge(files[file], home)
    return graph


def test_no_imports_run_in_a_circle():
    assert [
        ring for ring in nx.strongly_connected_components(module_graph()) if len(ring) > 1
    ] == []


def test_the_parts_of_the_model_import_only_those_before_them():
    assert {it.name for it in (ROOT / "model").glob("*/")} - {"__pycache__"} <= set(MODEL)
    for edge in module_graph().edges:
        if all(name.startswith("hueandcry.model.") for name in edge):
            importer, imported = (MODEL.index(name.split(".")[2]) for name in edge)
            assert imported <= importer, edge


def test_rulebooks_never_import_each_other():
    for file, name, _ in imports("scenarios"):
        own = file.relative_to(ROOT).parts[1]
        assert not set(name[2:3]) & (set(RULEBOOKS) - {own}), file


def test_the_model_names_no_rulebook():
    names = re.compile(
        r"mob.rules|slave|cattle.raid|\b(MR|SM|CR)-B?\d|hider|rustler", re.IGNORECASE
    )
    assert not [
        file for file in (ROOT / "model").rglob("*.py") if names.search(file.read_text("utf-8"))
    ]


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["run", "--help"]])
def test_help_and_list_import_nothing_heavy(arguments):
    words = [sys.executable, "-X", "importtime", "-m", "hueandcry", *arguments]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    assert not re.search(r"\| +(mesa|numba|solara|pandas)$", done.stderr, re.MULTILINE)


@pytest.mark.parametrize("package", ["", ".model", ".agents", ".scenarios", ".lab", ".viz"])
def test_every_name_in_a_public_api_exists(package):
    module = __import__(f"hueandcry{package}", fromlist=["_"])
    assert module.__all__
    for name in module.__all__:
        assert getattr(module, name) is not None
    # Importing a submodule would put it in the place of a function of the same name.
    for name in set(module.__all__) & {it.name for it in pkgutil.iter_modules(module.__path__)}:
        assert inspect.ismodule(getattr(module, name)), name
