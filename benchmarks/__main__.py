"""Rerun the benchmarks and print their table."""

import argparse
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from .table import markdown


def main() -> None:
    folder = str(Path(__file__).parent)
    found = [m.name for m in pkgutil.iter_modules([folder]) if m.name.startswith("bench_")]
    names = [name.removeprefix("bench_") for name in found]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, only to see it work")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(names):
        parser.error(f"no benchmark is called {unknown.pop()}")
    rows = []
    for name in arguments.names or names:
        print(f"Measuring {name}...", file=sys.stderr)
        rows += import_module(f".bench_{name}", __package__).measure(arguments.quick)
    print(markdown(rows))


if __name__ == "__main__":
    main()
