"""What `/mcp` answers before the SDK sees a request."""

import json
import logging
import socket
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from urllib.parse import urlsplit

import httpx
import pytest
from django.db import OperationalError

from assistant.api.mcp import calls, door
from assistant.customers.identity.access_tokens import revoke_token
from assistant.plumbing.limits import rates
from assistant.plumbing.logs import JsonFormatter
from orders.actors import SYSTEM
from tests.support.customers import token
from tests.support.environment import ROOT
from tests.support.mcp_door import TokenClient, door_url

LISTING = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
_client = httpx.Client(headers={"Accept": "application/json", "Content-Type": "application/json"})


@pytest.fixture
def app(agent):
    door_url()  # Starting it sets logging up again, which must not happen in the middle of a test.
    return TokenClient(agent)


def post(headers, body=LISTING):
    return _client.post(door_url(), headers=headers, content=json.dumps(body) if body is LISTING else body)


def status_without_a_body(headers):
    address = urlsplit(door_url())
    lines = [f"{name}: {value}" for name, value in {"Host": address.netloc, **headers}.items()]
    with closing(socket.create_connection((address.hostname, address.port), timeout=20)) as wire:
        wire.sendall("\r\n".join(["POST /mcp HTTP/1.1", *lines, "", ""]).encode())
        return int(wire.recv(100).split()[1])


def test_only_a_live_token_gets_in(app, agent):
    expired = TokenClient(agent, lifetime=timedelta(microseconds=1))
    for secret in ("", token(), app.secret[:-1], app.token.digest, expired.secret):
        answer = post({"Authorization": f"Bearer {secret}".strip()})
        assert (answer.status_code, answer.headers["WWW-Authenticate"][:6]) == (401, "Bearer")

    assert app.token.last_used_at is None
    assert post(app.headers).headers["Cache-Control"] == "no-store"
    app.token.refresh_from_db()
    assert app.token.last_used_at
    revoke_token(app.token, actor=SYSTEM)
    assert post(app.headers).status_code == 401


@pytest.mark.parametrize("flag", ["is_active", "is_staff"])
def test_a_token_stops_with_its_holders_account(flag, app, agent):
    setattr(agent, flag, False)
    agent.save()

    assert post(app.headers).status_code == 401
    # Also for a request that was let in a moment before.
    assert calls.call(app.token.pk, "list_waiting_approvals", {}).content["error"] == "not_allowed_here"


def test_the_token_and_the_size_are_checked_before_the_body_is_read(app, monkeypatch):
    assert status_without_a_body({"Content-Length": 10, "Authorization": "Bearer comptoir_no"}) == 401
    assert status_without_a_body({"Content-Length": door.BODY_BYTES + 1, **app.headers}) == 413
    chunked = post(app.headers, iter([b" " * door.BODY_BYTES, b"{}"]))
    assert (chunked.status_code, chunked.json()["error"]["message"][-7:]) == (413, "64 KiB.")
    monkeypatch.setattr(door, "BODY_SECONDS", 0.01)
    assert status_without_a_body({"Content-Length": 10, **app.headers}) == 408


def test_behind_a_proxy_only_the_public_address_is_served(app, settings):
    settings.PUBLIC_URL, settings.SECURE_SSL_REDIRECT = "https://help.example.com", True
    settings.ALLOWED_HOSTS = ["help.example.com"]
    proxied = app.headers | {"Host": "help.example.com", "X-Forwarded-Proto": "https"}

    for changed, status in [
        ({}, 200),
        ({"Origin": settings.PUBLIC_URL}, 200),
        ({"Origin": "https://shop.example.com"}, 403),
        ({"Origin": "null"}, 403),
        ({"X-Forwarded-Proto": "http"}, 403),
        ({"Host": "other.example.com", "Origin": "https://other.example.com"}, 421),
    ]:
        assert post(proxied | changed).status_code == status, changed


def test_no_request_opens_a_stream(app):
    assert _client.get(door_url(), headers=app.headers).status_code == 405
    revision, method = "2026-07-28", "subscriptions/listen"
    meta = {"protocolVersion": revision, "clientCapabilities": {}}
    params = {"_meta": {f"io.modelcontextprotocol/{key}": meta[key] for key in meta}, "notifications": {}}
    headers = app.headers | {"MCP-Protocol-Version": revision, "Mcp-Method": method, "Accept": "*/*"}
    answer = post(headers, json.dumps(LISTING | {"method": method, "params": params}))
    assert answer.json()["error"]["code"] == -32601


def test_each_token_has_its_own_rate_and_wrong_ones_lock_out_nobody(app, agent, settings, monkeypatch):
    settings.REQUESTS_PER_TOKEN = 2
    monkeypatch.setattr(rates, "REFUSED_TOKENS", 1)

    assert [post({"Authorization": "Bearer comptoir_no"}).status_code for _ in range(2)] == [401, 429]
    answers = [post(app.headers) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert 0 < int(answers[-1].headers["Retry-After"]) <= 60
    other = TokenClient(agent)
    assert post(other.headers).status_code == 200
    monkeypatch.setattr(door, "REQUESTS_AT_ONCE", 0)
    assert post(other.headers).status_code == 429


def test_the_log_names_the_token_and_holds_nothing_that_was_sent(app, caplog):
    caplog.set_level(logging.INFO, "assistant")
    for revision in ("2025-11-25", "2026-07-28", "private"):
        for body in (
            b'{"private',
            b"[" * 5000,
            b"\xffprivate",
            json.dumps([LISTING]),
            json.dumps(LISTING | {"method": "private"}),
            json.dumps({"jsonrpc": "2.0", "method": "private"}),
            json.dumps(LISTING | {"method": "tools/call", "params": {"name": "x", "arguments": "private"}}),
        ):
            answer = post(app.headers | {"MCP-Protocol-Version": revision}, body)
            assert answer.status_code < 500 and "result" not in answer.text

    logged = "".join(map(JsonFormatter().format, caplog.records))
    assert f'"mcp_token": {app.token.pk}' in logged
    assert "private" not in logged and app.secret not in logged


def test_a_failure_tells_the_client_nothing_of_its_cause(app, monkeypatch):
    def fail(*_arguments):
        raise OperationalError("the database's address")

    monkeypatch.setattr(calls, "current_token", fail)
    assert post(app.headers).json()["error"]["message"].startswith("The service is unavailable")
    monkeypatch.setattr(door, "find_token", fail)
    assert post(app.headers).status_code == 503


def test_the_web_process_starts_without_the_sdk():
    code = "import sys, assistant.config.asgi, assistant.config.urls; print('mcp' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "False"
