"""Shows how far a slow import has got, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

Report = Callable[[float, str], object]
"""Is told the share of the work that is done, and what comes next."""

_PATIENCE = 2.0


def silent(done: float, doing: str) -> None:
    """The report of work that nobody waits for."""


@contextmanager
def progress(title: str) -> Iterator[Report]:
    """A bar in a terminal or notebook. A log gets a line a step, once the wait is two seconds."""
    from rich import console, progress as bars

    stderr, start = console.Console(stderr=True), monotonic()
    if not (stderr.is_terminal or stderr.is_jupyter):

        def log(done: float, doing: str) -> None:
            if monotonic() - start > _PATIENCE:
                print(f"{title}: {done:.0%}, {doing}...", file=stderr.file, flush=True)

        yield log
        return
    columns = (bars.TextColumn("{task.description}", markup=False), bars.BarColumn())
    more = (bars.TaskProgressColumn(), bars.TimeElapsedColumn())
    with bars.Progress(
        *columns, *more, console=stderr, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(title, total=1)
        yield lambda done, doing: bar.update(task, completed=done, description=f"{title}: {doing}")
