"""What the server answers, and to whom."""

import os
import signal
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from dashboard.driving import PATIENCE, ending, eventually, serving

import hueandcry as hc
from hueandcry.viz import serve

SLOW_POLICY = """\
from pathlib import Path

import hueandcry as hc


class Slow(hc.Policy):
    def decide(self, view, decision):
        Path({busy!r}).touch()
        if Path({free!r}).exists():
            Path({free!r}).read_text()  # one call, which nothing can interrupt
            Path({free!r}).unlink()
        return view.options(decision)[0].answer
"""


def status(server, path, **headers):
    connection = HTTPConnection(urlsplit(server.url).netloc, timeout=PATIENCE)
    connection.request("GET", path, headers=headers)
    code = connection.getresponse().status
    connection.close()
    return code


def test_only_the_page_is_served_and_only_to_itself(server):
    assert server.url.startswith("http://127.0.0.1:")
    assert status(server, "/") == status(server, "/static/assets/custom.css") == 200
    for path in ("/static/../settings.py", "/static/%2e%2e/settings.py", "/resourcez", "/page.py"):
        assert status(server, path) == 404
    assert status(server, "/_solara/cdn/not-shipped@1.0.0/index.js") == 404
    assert status(server, "/", Host="other.example") == 403

    socket = "/jupyter/api/kernels/one/channels?session_id=one"
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade["Sec-WebSocket-Key"] = "MDEyMzQ1Njc4OWFiY2RlZg=="
    for origin in ("http://other.example", "http://127.0.0.1:1", "null"):
        assert status(server, socket, Origin=origin, **upgrade) == 403


def test_serve_refuses_bad_input_before_serving(tmp_path):
    scenario = hc.load("tag")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(hc.InputError, match=f"port {port} is busy"):
            serve(scenario, port=port)
    with pytest.raises(hc.InputError, match="Did you mean 'random'"):
        serve(scenario, policies={"runner": "randm"}, port=0)
    with pytest.raises(hc.InputError, match=r"missing\.hue"):
        serve(tmp_path / "missing.hue", port=0)


@pytest.mark.one_python
def test_a_recording_is_served_and_a_wider_address_is_warned_of(tmp_path):
    game = hc.Game(hc.load("mob-rules", {"turns": 1}))
    with hc.Recorder(game, tmp_path / "run.hue"):
        game.run()
    with serving(tmp_path / "run.hue", "--host", "0.0.0.0", temporary=tmp_path / "t") as server:
        assert status(server, "/", Host="machine.example") == 200
    assert "warning: anyone who can reach" in server.errors


@pytest.mark.browser
@pytest.mark.one_python
@pytest.mark.parametrize("again", [False, True])
def test_ctrl_c_waits_for_a_busy_tab_unless_pressed_again(chromium, tmp_path, again):
    policy, busy, free = tmp_path / "slow.py", tmp_path / "busy", tmp_path / "free"
    os.mkfifo(free)
    policy.write_text(SLOW_POLICY.format(busy=str(busy), free=str(free)))
    game = ("mob-rules", "--policy", f"hider={policy}:Slow")
    waiting = "Waiting for a busy tab. Press Ctrl-C again to quit at once."
    with serving(*game, temporary=tmp_path / "t") as server, chromium.new_page() as page:
        page.goto(server.url, timeout=PATIENCE * 1000)
        eventually(busy.exists)
        server.send_signal(signal.SIGINT)
        eventually(lambda: waiting in (tmp_path / "t.log").read_text())
        if again:
            server.send_signal(signal.SIGINT)
        else:
            free.write_text("")
        server.wait(PATIENCE)
    if again:
        assert ending(server) == (-signal.SIGINT, [waiting])
    else:
        assert ending(server) == (0, [waiting, "The dashboard has stopped."])
        assert not list(server.temporary.glob("hueandcry-*"))
