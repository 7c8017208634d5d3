import socket
import threading
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest

from assistant.language.llm.types import Failure
from tests.language.llm.wire import ask, refusal_of
from tests.support.scripted import say

OK = b"HTTP/1.1 200 OK\r\n"
BODY = b"".join(say("Hi"))
WHOLE = OK + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(BODY), BODY)


@contextmanager
def one_connection(*responses):
    """A server that answers each request with raw bytes, and with pauses given in seconds."""
    over = threading.Event()

    def serve():
        with suppress(OSError), listener.accept()[0] as connection:
            for response in responses:
                while (received := connection.recv(65536)) and not received.endswith(b"}"):
                    pass
                for part in response:
                    connection.sendall(part) if isinstance(part, bytes) else over.wait(part)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{listener.getsockname()[1]}/v1")
        over.set()


SLOW = {
    "silence": [30],
    "dribbled headers": [OK, *[b"X: y\r\n", 0.1] * 100],
    "late headers, then silence": [0.9, OK + b"\r\n", 30],
    "keep-alives": [OK + b"\r\n", *[b": ping\n\n", 0.1] * 100],
    "a late keep-alive, then silence": [OK + b"\r\n", 0.9, b": ping\n\n", 30],
}


@pytest.mark.parametrize("response", SLOW.values(), ids=SLOW)
@pytest.mark.parametrize("earlier", [[], [[WHOLE]]], ids=["new connection", "reused connection"])
def test_the_deadline_holds(response, earlier):
    with one_connection(*earlier, response) as server:
        for _ in earlier:
            ask(server)
        started = time.monotonic()
        assert refusal_of(server, seconds=1).failure == Failure.UNREACHABLE
        assert 1 <= time.monotonic() - started < 1.7


def test_no_request_is_made_without_time_for_it(model):
    assert refusal_of(model, seconds=0).failure == Failure.UNREACHABLE
    assert not model.requests


def test_a_connection_is_used_again():
    with one_connection([WHOLE[:-5], 0.02, WHOLE[-5:]], [WHOLE]) as server:
        assert [ask(server, seconds=3).text for _ in range(2)] == ["Hi", "Hi"]


def test_a_whole_reply_does_not_wait_for_the_server_to_close():
    with one_connection([OK + b"\r\n" + BODY, 30]) as server:
        started = time.monotonic()
        assert ask(server).text == "Hi"
        assert time.monotonic() - started < 3


@pytest.mark.parametrize(
    ("response", "failure"),
    [
        (b"not HTTP\r\n\r\n", Failure.UNREACHABLE),
        (WHOLE[:80], Failure.PASSING),
        (OK + b"Content-Encoding: gzip\r\n\r\nnot gzip", Failure.PASSING),
        (OK + b"Content-Type: text/html\r\n\r\n<html>", Failure.NOT_FOUND),
        (b"HTTP/1.1 401 No\r\nContent-Length: 99\r\n\r\ncut", Failure.KEY_REJECTED),
        (OK + b"\r\n" + b"x" * (17 << 20), Failure.UNUSABLE),
    ],
    ids=["not HTTP", "cut", "bad encoding", "a page", "cut error", "endless line"],
)
def test_a_faulty_response_is_a_model_error(response, failure):
    with one_connection([response]) as server:
        assert refusal_of(server).failure == failure
