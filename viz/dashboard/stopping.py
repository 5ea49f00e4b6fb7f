"""How the server stops on Ctrl-C, even while a tab compiles or plays a long turn."""

import asyncio
import signal
import socket
import sys

import uvicorn

_PATIENCE = 3
"""Seconds for tabs to close before the user is told of the wait."""


class PatientServer(uvicorn.Server):
    """Lets busy tabs finish.

    uvicorn's own time limit and its second Ctrl-C cancel a tab's task but cannot stop its thread,
    so they print tracebacks and end nothing sooner.
    """

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # `run` puts the caller's handler back
        reminder = asyncio.get_running_loop().call_later(_PATIENCE, self._offer_to_quit)
        await super().shutdown(sockets)
        reminder.cancel()

    def _offer_to_quit(self) -> None:
        for unanswering in list(self.server_state.connections):
            unanswering.transport.abort()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        print("Waiting for a busy tab. Press Ctrl-C again to quit at once.", file=sys.stderr)
