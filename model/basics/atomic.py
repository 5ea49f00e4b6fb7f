"""Atomic writes: a failure leaves the earlier file as it was."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from shutil import rmtree

from .errors import InputError


@contextmanager
def atomic_write(path: str | Path, overwrite: bool = False) -> Iterator[Path]:
    """A temporary path to write to. It takes the place of `path` only if all goes well.

    Its folder is removed afterwards, with any other scratch files that were put there.
    """
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not an ordinary file.")
        if target.exists() and not overwrite:
            raise InputError(f"{path} already exists. Choose another name, or add --force.")
        if not target.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {Path(path).parent}.")
        # Not mkdtemp: on Windows a file keeps that folder's owner-only rights when it is moved.
        folder = target.parent / f".hueandcry-{token_hex(6)}"
        try:
            folder.mkdir()
            draft = folder / f"draft{Path(path).suffix.lower()}"
            yield draft
            draft.replace(target)
        finally:
            _remove_drafts(folder)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"cannot write {path}: {cause}.") from None


def _remove_drafts(folder: Path) -> None:
    """`interrupts` knows this function by name, and holds Ctrl-C back until it is done."""
    rmtree(folder, ignore_errors=True)
