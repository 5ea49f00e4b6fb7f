"""Errors in the words that the page shows."""

import logging
import re
import sqlite3
from tempfile import TemporaryDirectory, gettempdir

from hueandcry.model import InputError, blame

from .working import Stopped

_PREFIX = "hueandcry-"


def temporary_folder() -> TemporaryDirectory[str]:
    """A folder that no message names. It goes with the last reference to it."""
    return TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)


def explain(error: BaseException) -> str:
    """What to tell the user of an error. One that is not theirs is also logged in full."""
    if message := blame(error):
        return message
    if isinstance(error, Stopped):
        return "Stopped."
    if isinstance(error, InputError):
        return re.sub(rf"{re.escape(gettempdir())}[\\/]{_PREFIX}\w{{8}}[\\/]", "", str(error))
    if isinstance(error, OSError | sqlite3.OperationalError):
        cause = getattr(error, "strerror", None) or error
        return f"cannot write the page's temporary files: {cause}."
    logging.getLogger(__name__).error("The dashboard met an error.", exc_info=error)
    return f"{type(error).__name__}: {error}"
