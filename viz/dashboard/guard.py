"""What the server lets through to Solara: its own page, asked for by its own page."""

import ipaddress
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_CDN = "/_solara/cdn/"
_FOLDERS = (
    *("/static/", "/stop/", "/jupyter/nbextensions/", "/jupyter/api/kernels/"),
    "/_solara/api/close/",
)
_CONTENT_POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"
)


def is_loopback(host: str | None) -> bool:
    """Whether a name or address can only mean this machine."""
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def guarded(app: ASGIApp, assets: Path, local: bool) -> ASGIApp:
    """`app`, refusing other sites and any path but the page's own.

    A `local` server also refuses other host names, which a site could point at this machine.
    `assets` holds Solara's front end; a file that is not there Solara would fetch from the web.
    """

    def refusal(scope: Scope) -> tuple[int, str] | None:
        headers, path = Headers(scope=scope), scope["path"]
        host, origin = headers.get("host", ""), headers.get("origin")
        if local and not is_loopback(urlsplit(f"//{host}").hostname):
            return 403, "This dashboard answers only to localhost."
        if origin is not None and urlsplit(origin).netloc != host:
            return 403, "This dashboard does not answer other sites."
        if ".." in PurePosixPath(path).parts or "\\" in path or "//" in path:
            return 404, "Not found."
        if path.startswith(_CDN) and (assets / path.removeprefix(_CDN)).is_file():
            return None
        return None if path == "/" or path.startswith(_FOLDERS) else (404, "Not found.")

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            refused = None if scope["type"] == "lifespan" else refusal(scope)
        except (ValueError, OSError):
            refused = 400, "Bad request."
        if refused is None:
            try:
                await app(scope, receive, _with_policy(send))
            except* AssertionError as failed:
                # A page can reconnect before its old connection is seen to have closed, and Solara
                # then fails when the second closes too. Nothing is left to do by then.
                if others := failed.split(lambda it: "cannot disconnect a page" in str(it))[1]:
                    raise others from None
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(refused[1], refused[0])(scope, receive, send)

    return guard


def _with_policy(send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message)["content-security-policy"] = _CONTENT_POLICY
        await send(message)

    return sending
