"""A Chat Completions server on loopback that says what a test tells it to."""

import json
import secrets
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass

from tests.support.loopback import LoopbackServer, QuietHandler

DONE = b"data: [DONE]\n\n"


def chunk(delta, finish=None):
    return f"data: {json.dumps({'choices': [{'delta': delta, 'finish_reason': finish}]})}\n\n".encode()


def say(text):
    words = text.split(" ")
    pieces = [word + " " for word in words[:-1]] + words[-1:]
    return [*(chunk({"content": piece}) for piece in pieces), chunk({}, "stop"), DONE]


def calls(*names_and_arguments):
    """Arguments that are already text are sent as they are, valid or not."""
    fragments = [
        {
            "index": index,
            "id": f"call_{secrets.token_hex(6)}",
            "function": {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)},
        }
        for index, (name, given) in enumerate(names_and_arguments)
    ]
    return [chunk({"tool_calls": fragments}), chunk({}, "tool_calls"), DONE]


def call(name, /, **arguments):
    return calls((name, arguments))


def voucher_arguments(order_number, quantities=None, reason="damaged"):
    items = [{"line": line, "quantity": quantity} for line, quantity in (quantities or {1: 1}).items()]
    return {"order_number": order_number, "items": items, "reason": reason}


def voucher_call(order_number, quantities=None, reason="damaged"):
    return call("create_return_voucher", **voucher_arguments(order_number, quantities, reason))


def return_flow(body):
    """Answers by what it is sent, so it also serves a restarted turn. "return 1042" proposes line 1."""
    messages = body["messages"]
    asked = max(index for index, message in enumerate(messages) if message["role"] == "user")
    text, results = messages[asked]["content"], sum(m["role"] == "tool" for m in messages[asked:])
    if not text.startswith("return "):
        return say(f"You said: {text}")
    number = text.split()[1]
    return [call("lookup_order", order_number=number), voucher_call(number), say("See the card.")][results]


@dataclass
class HttpError:
    status: int
    body: str = "{}"
    headers: tuple = ()


class Pause:
    """A place in a stream where the model stops until the test lets it go on."""

    def __init__(self):
        self.reached, self.released = threading.Event(), threading.Event()

    def __call__(self):
        self.reached.set()
        self.released.wait(60)

    def wait(self):
        assert self.reached.wait(30), "The model was never called."

    def release(self):
        self.released.set()


class ScriptedModel(LoopbackServer):
    """Plays its queued answers in order, then asks `otherwise`."""

    request_queue_size = 512

    def __init__(self):
        super().__init__(_Handler, "/v1")
        self.environment = {"COMPTOIR_MODEL": "compatible:scripted", "COMPTOIR_MODEL_URL": self.url}
        self.environment["COMPTOIR_GUIDED_FALLBACK"] = "0"  # Spares each process 3 s of CPU to warm it.
        self.answers, self.otherwise = deque(), return_flow
        self.requests, self.headers = [], []

    def will(self, *answers):
        self.answers.extend(answers)

    @property
    def last_messages(self):
        return self.requests[-1]["messages"]

    @property
    def results(self):
        """The tool results in the last request."""
        return [json.loads(message["content"]) for message in self.last_messages if message["role"] == "tool"]


class _Handler(QuietHandler):
    def do_POST(self):
        body = json.loads(self.read_body())
        self.server.requests.append(body)
        self.server.headers.append(self.headers)
        answer = self.server.answers.popleft() if self.server.answers else self.server.otherwise(body)
        with suppress(ConnectionError):  # Tests kill clients in mid-stream.
            if isinstance(answer, HttpError):
                self._send(
                    answer.status,
                    [("Content-Type", "application/json"), *answer.headers],
                    [answer.body.encode()],
                )
            else:
                self._send(200, [("Content-Type", "text/event-stream")], answer)

    def _send(self, status, headers, parts):
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        for part in parts:
            part() if callable(part) else self.wfile.write(part)
