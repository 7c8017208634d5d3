"""A customer on the JSON API, in this process or against a running server."""

import time
import uuid

import httpx
import jwt
from django.test import Client
from django.utils import timezone

from assistant.harness.runtime.sweeper import sweep
from assistant.harness.runtime.turns import run_due_turn
from assistant.models import Conversation
from tests.support.environment import SHOP_SECRET
from tests.support.scripted import say, voucher_call
from tests.support.shop import EMAIL
from tests.support.waiting import eventually


def token(email=EMAIL, *, lifetime=3600, secret=SHOP_SECRET, **claims):
    return jwt.encode({"email": email, "exp": int(time.time()) + lifetime, **claims}, secret, "HS256")


def sweep_once():
    sweep(run_due_turn, lambda *_job: None)


def run_due_turns():
    """Also those that are put back to wait for their model, each when its time has come."""
    sweep_once()
    waiting = Conversation.objects.filter(lease_token=None, lease_until__isnull=False)
    while resume_at := waiting.order_by("lease_until").values_list("lease_until", flat=True).first():
        time.sleep(max((resume_at - timezone.now()).total_seconds(), 0))
        sweep_once()


def _ticks(quantities):
    return {"items": [{"line": line, "quantity": count} for line, count in quantities.items()]}


class Chat:
    def __init__(self, email=EMAIL, **claims):
        self.headers = {"Authorization": f"Bearer {token(email, **claims)}"}
        self.complaint = "Il est cassé." if claims.get("lang") == "fr" else "It is broken."
        created = self.send("POST", "/conversations", {})
        assert created.status_code == 201, created.content
        self.id = created.json()["id"]

    def send(self, method, path, body=None):
        send = Client().get if method == "GET" else Client().post
        return send(f"/api/v1{path}", body, content_type="application/json", headers=self.headers)

    def wait(self):
        run_due_turns()
        return self.read()

    def post(self, text, client_id=None):
        body = {"text": text, "client_id": client_id or uuid.uuid4().hex}
        return self.send("POST", f"/conversations/{self.id}/messages", body)

    def read(self):
        return self.send("GET", f"/conversations/{self.id}").json()

    def say(self, text):
        assert self.post(text).status_code == 202
        return self.wait()

    def texts(self, role):
        return [message["text"] for message in self.read()["messages"] if message["role"] == role]

    def confirm(self, request, remedy="refund"):
        return self.send("POST", f"/requests/{request['id']}/confirm", {"remedy": remedy})

    def correct(self, request, quantities, **reason):
        return self.send("POST", f"/requests/{request['id']}/correct", _ticks(quantities) | reason)

    def start_return(self, order_number, quantities, **reason):
        body = {"order_number": order_number} | _ticks(quantities) | reason
        return self.send("POST", f"/conversations/{self.id}/returns", body)

    def cancel(self, request):
        return self.send("POST", f"/requests/{request['id']}/cancel", {})

    def propose(self, model, *voucher, **options):
        model.will(voucher_call(*voucher, **options), say("See the card."))
        conversation = self.say(self.complaint)
        proposed = model.results[-1].get("request_id")
        return next((request for request in conversation["requests"] if request["id"] == proposed), None)

    def claim(self, model, *voucher, **options):
        return self.confirm(self.propose(model, *voucher, **options)).json()


class RemoteChat(Chat):
    _client = httpx.Client(timeout=60, limits=httpx.Limits(max_connections=None, max_keepalive_connections=0))

    def __init__(self, url, email, **claims):
        self.url = url
        super().__init__(email, **claims)

    def send(self, method, path, body=None):
        return self._client.request(method, f"{self.url}/api/v1{path}", json=body, headers=self.headers)

    def wait(self):
        return eventually(lambda: (seen := self.read()).get("state") in ("idle", "with_staff") and seen)
