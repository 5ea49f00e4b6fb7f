"""Serves the dashboard, with no telemetry and nothing fetched from the network."""

import errno
import os
import socket
import sys
import warnings
import webbrowser
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from threading import Thread

import uvicorn

from hueandcry.model import InputError, Scenario, printable
from hueandcry.scenarios import Description

from .guard import guarded, is_loopback
from .runs import Run
from .stopping import PatientServer, with_stop_button
from .tabs import Tabs
from .working import keep_watch

_PORT = 8765

# Solara reads these when it is first imported.
_SOLARA = {
    "SOLARA_APP": f"{__package__}.page",
    "SOLARA_MODE": "production",
    "SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false",
    "SOLARA_TELEMETRY_SERVER_USER_ID": "nobody",
    "SOLARA_ASSETS_PROXY": "true",
    "SOLARA_ASSETS_FONTAWESOME_ENABLED": "false",
    "SOLARA_KERNEL_CULL_TIMEOUT": "2m",
    "SOLARA_THEME_FORCE_REFRESH": "true",
    "SOLARA_THEME_LOADER": "plain",
    "SOLARA_THEME_SHOW_BANNER": "false",
    "SOLARA_THEME_TITLE": "Hue and Cry",
}


def serve(
    shown: Scenario | Path,
    *,
    seed: int | None = None,
    policies: Mapping[str, str] | None = None,
    agents: Mapping[str, str] | None = None,
    street_map: Path | None = None,
    host: str = "127.0.0.1",
    port: int | None = None,
    browser: bool = True,
) -> None:
    """Serve the dashboard until Ctrl-C, opening on a scenario or on the path of a recording.

    `street_map` is the map that the scenario was loaded with; other scenarios of its rulebook are
    then played on it too. Without a `port` it takes 8765, or any free one if that is busy.
    """
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        if isinstance(shown, Scenario):
            seed = shown.seed if seed is None else seed
            launch = Description(shown, seed, policies or {}, agents or {}, street_map)
            for note in launch.game().terrain.notes:
                print(printable(note), file=sys.stderr)
            _run(listener, launch.pruned(), browser)
        else:
            Run(Path(shown)).close()
            _run(listener, Path(shown), browser)
    print("The dashboard has stopped.", file=sys.stderr)


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, _PORT if port is None else port), family=family)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            cause = str(error.strerror).partition(" (while")[0]
            raise InputError(f"cannot listen on {host}, port {port or _PORT}: {cause}.") from None
        if port is None:
            return _listen(host, 0)
        raise InputError(f"port {port} is busy; choose another with --port.") from None


def _run(listener: socket.socket, launch: Description | Path, browser: bool) -> None:
    os.environ.update(_SOLARA)
    # Solara's IPython would put the active environment's packages ahead of the installed ones.
    os.environ.pop("VIRTUAL_ENV", None)
    warnings.filterwarnings("ignore", "Cookies with samesite")
    from solara.server import settings, starlette

    from .page import served

    settings.assets.extra_locations = [str(Path(__file__).parent / "assets")]
    served.append(tabs := Tabs(launch))
    address, port = listener.getsockname()[:2]
    if not (local := is_loopback(address)):
        warning = f"anyone who can reach {address} can use this dashboard; it has no password."
        print(f"hueandcry: warning: {warning}", file=sys.stderr)
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    url = f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
    config = uvicorn.Config(
        guarded(with_stop_button(starlette.app), settings.assets.proxy_cache_dir, local),
        log_level="warning",
        loop="asyncio",
        ws_per_message_deflate=False,
        ws_ping_timeout=None,  # a tab whose game is busy reads nothing for a while
    )
    print(f"Hue and Cry is at {url} (Ctrl-C stops it)", flush=True)
    if browser:
        Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    Thread(target=keep_watch, daemon=True).start()
    PatientServer(config, tabs.close).run([listener])
