"""What the Save menu makes of a run."""

from collections.abc import Callable
from pathlib import Path

from hueandcry.model import EVERYONE

from ..exports import export
from .runs import Run
from .trouble import explain, temporary_folder
from .working import Stopped, in_background, progress, working

DOWNLOADS = {
    ".hue": "Recording",
    ".html": "Replay for any browser",
    ".gif": "Animation",
    ".mp4": "Video",
    ".csv": "Tracks",
    ".parquet": "Tracks",
    ".jsonl": "Events",
    ".geojson": "Terrain",
}


def download(
    run: Run, suffix: str, viewer: str, colour_by: str | None, tell: Callable[..., object]
) -> None:
    """Send the run as far as it has been played, as `viewer` sees it.

    A video takes a while, so a thread exports a copy and the game plays on meanwhile.
    """
    header = run.recording.header
    whose = header["seed"] if viewer == EVERYONE or suffix == ".hue" else f"{viewer}-view"
    name = f"{header['scenario']['name']}-{whose}{suffix}"
    colour_by = colour_by if suffix in (".gif", ".mp4", ".html") else None
    folder = temporary_folder()
    run.copy_to(copy := Path(folder.name) / "run.hue")
    run.saved |= suffix == ".hue"

    def send() -> None:
        try:
            with folder, working(tell):
                progress(text=f"Making {name}…")
                if (out := copy.with_suffix(suffix)) != copy:
                    export(copy, out, viewer=viewer, colour_by=colour_by, progress=progress)
                tell("download", out.read_bytes(), name=name)
        except Stopped:
            pass
        except Exception as error:
            tell("trouble", text=explain(error))

    in_background(send)
