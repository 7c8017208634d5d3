"""Against a real Redis that has a certificate."""

import json

import httpx
import pytest

from tests.support.certificates import Authority
from tests.support.customers import RemoteChat
from tests.support.ports import free_port
from tests.support.waiting import eventually

# Live updates, metrics and probes share the first. Workers read by the second; beat and the web write.
TRY_EVERY_CLIENT = """
import json
from celery import current_app
from assistant.plumbing import broker

def outcome(connect):
    try:
        connect()
    except Exception as error:
        return str(error)
    return "connected"

clients = [
    broker.client().ping,
    lambda: current_app.connection_for_read().ensure_connection(max_retries=0),
    lambda: current_app.send_task("periodic.sweep"),
]
print(json.dumps([outcome(client) for client in clients]))
"""


@pytest.fixture
def secured(production):
    """Gives the address of a port that shows a certificate for this name."""
    authority, port = Authority(production.folder), free_port()

    def certify(name, *, is_trusted=True):
        path = authority.issue(name)
        options = {"cert-file": path, "key-file": path, "auth-clients": "no", "port": port}
        for option, value in options.items():
            production.redis.client.config_set(f"tls-{option}", str(value))
        return f"rediss://127.0.0.1:{port}/0" + (f"?ssl_ca_certs={authority.path}" if is_trusted else "")

    return certify


def test_every_process_works_through_a_trusted_certificate(production, secured, open_chat):
    production.environment["REDIS_URL"] = secured("127.0.0.1")
    url = production.serve().url
    eventually(lambda: httpx.get(f"{url}/readyz").json()["status"] == "ok")
    chat = RemoteChat(url, "ana@example.com")
    page = open_chat(chat, "ana@example.com")
    before = page.nudges
    assert chat.say("Hello")["messages"][-1]["role"] == "assistant"
    eventually(lambda: page.nudges > before)
    assert not any("insecure" in process.log for process in production.processes)


@pytest.mark.parametrize(
    ("name", "is_trusted", "cause"), [("127.0.0.1", False, "issuer"), ("redis.example.com", True, "mismatch")]
)
def test_no_client_accepts_a_bad_certificate(production, secured, name, is_trusted, cause):
    production.environment["REDIS_URL"] = secured(name, is_trusted=is_trusted)
    outcomes = json.loads(production.python(TRY_EVERY_CLIENT))
    assert [cause in outcome for outcome in outcomes] == [True] * 3, outcomes
    refusal = production.run("worker", check=False).stderr
    assert "REDIS_URL: its certificate" in refusal and cause in refusal
