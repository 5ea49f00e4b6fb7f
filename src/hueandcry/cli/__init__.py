"""The `hueandcry` command."""

import sys


def main() -> None:
    """Run the command line. Bad input ends it with status 2, and Ctrl-C with 130."""
    try:
        from hueandcry.model import guard_ctrl_c

        guard_ctrl_c()
        from .commands import run

        run()
    except BaseException as error:
        if not _interrupted(error):
            raise
        sys.exit(130)


def _interrupted(error: BaseException | None) -> bool:
    """An import that is interrupted may raise some other error in its place."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None
