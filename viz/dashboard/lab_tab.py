"""The Lab tab's page, which is reports/tab.js. The browser asks, so no thread writes to it."""

import traitlets

from ..player.widget import Answering
from ..reports.page import HERE


def _text(*names: str) -> str:
    return "\n".join((HERE / name).read_text("utf-8") for name in names)


class LabWidget(Answering):
    """`form` is what can be varied, and in which game."""

    _esm = _text("../player/js/wire.js", "../player/js/asking.js", "report.js", "tab.js")
    sheet = traitlets.Unicode(_text("report.css", "tab.css")).tag(sync=True)
    form = traitlets.Dict().tag(sync=True)
