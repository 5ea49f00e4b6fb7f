"""The player as a widget, for the page and for notebooks. See js/widget.js."""

from collections.abc import Callable, Sequence

import anywidget
import traitlets

from hueandcry.model import Json

from .script import script, style
from .wire import pack

# The modules load when a view is made, because anywidget allows a model little time to start.
_RENDER = 'export default { render: async (it) => (await import(link("widget.js"))).render(it) };'


class Player(anywidget.AnyWidget):
    """Passes each request of the browser to `reply`, and sends back what that returns.

    The browser asks for more only once it has been answered, so it never falls behind.
    """

    _esm, _css = script(_RENDER), style()
    embedded = traitlets.Bool(help="Whether it is a notebook's cell, not the page.").tag(sync=True)

    def __init__(self, reply: Callable[[dict[str, Json]], Json], embedded: bool) -> None:
        super().__init__(embedded=embedded)
        self._reply = reply
        self.on_msg(self._on_request)

    def tell(self, what: str, body: bytes = b"", **more: Json) -> None:
        """Send something that the browser did not ask for."""
        self.send({"tell": what, **more}, [body] if body else [])

    def _on_request(self, _: object, request: dict[str, Json], buffers: Sequence[bytes]) -> None:
        reply = self._reply(request | {"body": b"".join(buffers)})
        self.send({"ticket": request["ticket"]}, [pack(reply)])
