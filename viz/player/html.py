"""A replay in one HTML file that needs no Python and no network. See js/replay.js."""

import gzip
from base64 import b64encode
from html import escape
from math import ceil
from pathlib import Path

from hueandcry.model import EVERYONE, Json, Recording

from .clocks import Thinned
from .reel import Reel
from .script import script, style
from .wire import pack

_MOST_POSITIONS = 12_000_000
"""A run with more positions than this keeps every second frame, or third, and so on."""
_POSITIONS_A_PART = 100_000

_POLICY = "default-src 'none'; script-src 'unsafe-inline' blob:; style-src 'unsafe-inline'"


def write_html(
    recording: Recording, out: Path, viewer: str = EVERYONE, colour_by: str = ""
) -> None:
    """Write the replay to `out`. A side's replay holds nothing that the side did not know.

    EVERYONE's also holds each side's view, where there is room for that. It opens with the figures
    coloured by the variable `colour_by`.
    """
    header, count = recording.header, len(recording)
    figures = max(len(recording.frame(count - 1).xy), 1)
    clock = Thinned(recording, ceil(count * figures / _MOST_POSITIONS))
    reels, sides = [Reel(recording, viewer, clock)], header["legend"]["sides"]
    if reels[0].viewer == EVERYONE and count * figures * (1 + len(sides)) < _MOST_POSITIONS:
        reels += [Reel(recording, side, clock) for side in sides]
    size = max(min(_POSITIONS_A_PART // figures, 200), 1)

    with Path(out).open("w", encoding="utf-8") as file:

        def write(name: str, data: Json) -> None:
            body = b64encode(gzip.compress(pack(data), 6, mtime=0)).decode()
            file.write(f'<script type="text/plain" id="{name}">{body}</script>\n')

        file.write(
            '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}; img-src data:">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            '<link rel="icon" href="data:,">\n'
            f"<title>{escape(header['scenario']['name'])} · Hue and Cry</title>\n"
            f'<style>{style()}</style>\n<body class="hue-replay">\n'
        )
        write(
            "contents",
            {
                "viewers": [reel.viewer for reel in reels],
                "framesAPart": size,
                "colourBy": colour_by,
            },
        )
        for number, reel in enumerate(reels):
            write(f"opening-{number}", reel.opening())
            write(f"news-{number}", reel.news({}))
            terrains = set()
            for first in range(0, len(clock), size):
                part = reel.frames(range(len(clock))[first : first + size])
                terrains |= {frame["terrain"] for frame in part["frames"]}
                write(f"frames-{number}-{first // size}", part)
            for terrain in sorted(terrains):
                write(f"terrain-{number}-{terrain}", reel.terrain(terrain))
        player = script('await import(link("replay.js"));')
        file.write(f'<script type="module">{player}</script>\n</html>\n')
