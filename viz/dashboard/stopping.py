"""How work is stopped: one piece from the page, and all of it when the server ends."""

import asyncio
import signal
import socket
import sys
from collections.abc import Callable
from types import FrameType

import uvicorn
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from .working import stop

_PATIENCE = 3
"""Seconds for tabs to close before the user is told of the wait."""


def with_stop_button(app: ASGIApp) -> ASGIApp:
    """`app`, and the address to which a page posts the key of some work of its own to stop it."""

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "POST" and scope["path"].startswith("/stop/"):
            stop(scope["path"].removeprefix("/stop/"))
            await Response(status_code=204)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return route


class PatientServer(uvicorn.Server):
    """Stops the tabs' work, waits for what cannot be stopped, and then calls `tidy`.

    uvicorn's own time limit and its second Ctrl-C cancel a tab's task but cannot stop its thread,
    so they print tracebacks and end nothing sooner.
    """

    def __init__(self, config: uvicorn.Config, tidy: Callable[[], None]) -> None:
        super().__init__(config)
        self._tidy, self._terminated = tidy, False

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._terminated |= sig == signal.SIGTERM
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # `run` puts the caller's handler back
        stop()
        reminder = asyncio.get_running_loop().call_later(_PATIENCE, self._offer_to_quit)
        await super().shutdown(sockets)
        await asyncio.to_thread(self._tidy)
        reminder.cancel()

    def _offer_to_quit(self) -> None:
        stop()
        for unanswering in list(self.server_state.connections):
            unanswering.transport.abort()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if self._terminated:  # nobody is there to ask
            asyncio.get_running_loop().call_later(_PATIENCE, signal.raise_signal, signal.SIGTERM)
        else:
            print("Waiting for a busy tab. Press Ctrl-C again to quit at once.", file=sys.stderr)
