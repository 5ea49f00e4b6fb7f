"""What the server makes of a page whose connections overlap."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from hueandcry.viz.dashboard.guard import guarded


def connect(words, folder):
    async def app(scope, receive, send):
        raise ExceptionGroup("unhandled errors", [AssertionError(words)])

    scope = {"type": "websocket", "path": "/", "headers": [(b"host", b"127.0.0.1:8765")]}
    with ThreadPoolExecutor(1) as pool:  # Playwright may hold this thread's event loop
        return pool.submit(asyncio.run, guarded(app, folder, True)(scope, None, None)).result()


def test_a_second_closing_is_no_error_but_any_other_failure_is(tmp_path):
    assert connect("cannot disconnect a page that is in state: DISCONNECTED", tmp_path) is None
    with pytest.raises(ExceptionGroup):
        connect("something else", tmp_path)
