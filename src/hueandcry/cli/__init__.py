"""The `hueandcry` command. Commands import what they need when they run, so help is instant."""

import sys
import warnings

import typer

from hueandcry.model import InputError, blame

from . import files, lab, play, serve

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, name="hueandcry"
)
for commands in (serve, play, files, lab):
    app.add_typer(commands.app)


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    """Pursuit in crowds. With no command, opens the dashboard with mob-rules playing."""
    if context.invoked_subcommand is None:
        app(["serve"])


def main() -> None:
    """Run the command line. Bad input ends with a short message and exit status 2."""
    warnings.formatwarning = lambda message, *where, **line: f"hueandcry: warning: {message}\n"
    try:
        app()
    except InputError as error:
        _fail(blame(error) or str(error))
    except Exception as error:
        if message := blame(error):
            _fail(message)
        if isinstance(error, OSError):
            _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        raise


def _fail(message: str) -> None:
    print(f"hueandcry: {message}", file=sys.stderr)
    sys.exit(2)
