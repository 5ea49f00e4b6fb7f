"""The player as a widget, for the page and for notebooks. See js/widget.js."""

from collections import deque
from collections.abc import Callable, Sequence

import anywidget
import traitlets

from hueandcry.model import Json

from .script import script, style
from .wire import pack

# The modules load when a view is made, because anywidget allows a model little time to start.
_RENDER = 'export default { render: async (it) => (await import(link("widget.js"))).render(it) };'
_REPLIES_KEPT = 8

Reply = Callable[[dict[str, Json]], Json]


class Answering(anywidget.AnyWidget):
    """Passes each request of the browser to `reply`, and sends back what that returns.

    A request that comes again, because its reply was lost, is not acted on twice. See js/asking.js.
    """

    def __init__(self, reply: Reply, **traits: Json) -> None:
        super().__init__(**traits)
        self._reply = reply
        self._replies: deque[tuple[object, bytes]] = deque(maxlen=_REPLIES_KEPT)
        self.on_msg(self._on_request)

    def _on_request(self, _: object, request: dict[str, Json], buffers: Sequence[bytes]) -> None:
        if (ticket := request.get("ticket")) is None:
            self.send(request)
            return
        if (packed := dict(self._replies).get(ticket)) is None:
            packed = pack(self._reply(request | {"body": b"".join(buffers)}))
            self._replies.append((ticket, packed))
        self.send({"ticket": ticket}, [packed])


class Player(Answering):
    """The browser asks for more only once it has been answered, so it never falls behind."""

    _esm, _css = script(_RENDER), style()
    embedded = traitlets.Bool(help="Whether it is a notebook's cell, not the page.").tag(sync=True)
    tab = traitlets.Unicode(help="The name by which the page comes back to it.").tag(sync=True)

    def tell(self, what: str, body: bytes = b"", **more: Json) -> None:
        """Send something that the browser did not ask for."""
        self.send({"tell": what, **more}, [body] if body else [])
