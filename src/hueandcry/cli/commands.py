"""The commands, put together. They import what they need when they run, so help is instant."""

import sys
import warnings
from io import TextIOWrapper
from typing import Annotated

import typer

from hueandcry import model
from hueandcry.model import InputError

from . import files, lab, play, serve
from .starting import explaining, seldom_collecting

_DOING = {
    "run": "Setting up and playing",
    "rules": "Loading the rulebook",
    "new": "Loading the scenario",
    "check": "Setting the scenario up",
    "export": "Exporting",
    "report": "Working out the intervals and charts",
    **dict.fromkeys(("sweep", "balance", "readings", "sensitivity"), "Playing the games"),
}

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, name="hueandcry"
)
for commands in (serve, play, files, lab):
    app.add_typer(commands.app)


@app.callback(invoke_without_command=True)
def _default(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Pursuit in crowds. With no command, opens the dashboard with mob-rules playing."""
    if version:
        from importlib import metadata

        print(f"hueandcry {metadata.version('hueandcry')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        app(["serve"])
    if context.invoked_subcommand in ("run", "rules", "new", "check", "export"):
        context.with_resource(seldom_collecting())
    if doing := _DOING.get(context.invoked_subcommand or ""):
        context.with_resource(explaining(doing))


def run() -> None:
    """Run the command that was typed. Bad input ends with a short message and exit status 2."""
    warnings.formatwarning = lambda message, *where, **line: f"hueandcry: warning: {message}\n"
    if isinstance(sys.stdout, TextIOWrapper):  # its encoding may lack a letter of the answer
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except InputError as error:
        _fail(model.blame(error) or str(error))
    except (Exception, SystemExit) as error:
        if message := model.blame(error):
            _fail(message)
        if isinstance(error, OSError):
            _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        raise


def _fail(message: str) -> None:
    print("hueandcry:", "\n".join(map(model.printable, message.split("\n"))), file=sys.stderr)
    sys.exit(2)
