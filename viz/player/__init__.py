"""The player: the canvas, timeline and inspector that the page, notebooks and replays share."""

from .html import write_html

__all__ = ["write_html"]
