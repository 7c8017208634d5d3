"""Runs schemathesis on a Comptoir of its own, as a signed-in customer and as a shop that pushes orders."""

import json
import random
from collections import Counter, defaultdict
from contextlib import closing, suppress
from itertools import count

import httpx
import schemathesis
from django.conf import settings
from django.db import connection
from schemathesis.cli import schemathesis as command

from assistant.integrations.shop.connections import add_connection
from assistant.models import Tally
from orders.actors import SYSTEM
from orders.connectors.signatures import signed_headers
from tests.fuzz.mutation import mutated_json
from tests.integrations.shop.test_pushed_orders import ORDER, SECRET
from tests.support.customers import RemoteChat
from tests.support.files import pdf, photo
from tests.support.product import Product
from tests.support.production import Production
from tests.support.shop import add_order

# Business rules refuse much that the schema allows, and tests/permissions tries every route without a token.
LEFT_OUT = "positive_data_acceptance,ignored_auth,missing_required_header"
CALLS_PER_CUSTOMER = 150  # Then cards are open again, and conversations short.


def fuzz(seconds, faults, folder, postgresql):
    with closing(_product(folder, postgresql)) as product:
        url = product.serve().url
        caller = Caller(url)
        schemathesis.hook("before_call")(lambda _context, case, kwargs: caller.prepare(case, kwargs))
        schemathesis.hook("after_call")(lambda _context, case, response: caller.note(case, response))
        options = [f"--max-time={seconds}", f"--exclude-checks={LEFT_OUT}", "--continue-on-failure"]
        options += [
            "--checks=all",
            "--generation-database=none",
            "--no-shrink",
            "--suppress-health-check=all",
        ]
        try:
            command.main(["run", f"{url}/api/v1/openapi.json", *options])
        except SystemExit as end:
            logs = "".join(process.log for process in product.processes)
            if end.code or "Traceback" in logs:  # A turn fails after its 202.
                (faults / "api.log").write_text(logs)
        for route, statuses in sorted(caller.statuses.items()):  # They show how far it got.
            print(route, dict(sorted(statuses.items())))
        for process in product.processes:
            process.stop()
        product.processes.clear()  # Or their whole logs are printed.


def _product(folder, postgresql):
    """This process shares its database."""
    if postgresql:
        postgresql.template = "template1"  # It need migrate no other.
        product = Production(folder, postgresql)
        product.environment["SECRET_KEY"] = settings.SECRET_KEY
        product.use(connection.settings_dict["NAME"])
        return product
    return Product(folder, COMPTOIR_DATA_DIR=str(settings.DATA_DIR))


def _is_invalid(case, place):
    """On purpose, so it is left as it is."""
    return any(where == place and part.mode.is_negative for where, part in case.meta.components.items())


class Caller:
    def __init__(self, url):
        self._url, self._calls, self._rng = url, count(), random.Random()
        self.statuses = defaultdict(Counter)
        self._shop = add_connection(actor=SYSTEM, source="shop", secrets={"push_secret": SECRET})

    def prepare(self, case, kwargs):
        Tally.objects.all().delete()  # Some rate limits have no setting.
        if (number := next(self._calls)) % CALLS_PER_CUSTOMER == 0:
            self._new_customer(number)
        connection.close()  # Schemathesis starts more threads than the pool has connections.
        kind = case.path.split("/")[3]
        if not _is_invalid(case, "header"):
            kwargs["auth"] = self._sign if kind == "connections" else self._sign_in
        if case.path_parameters and not _is_invalid(case, "path") and self._rng.random() < 0.8:
            case.path_parameters = {name: self._rng.choice(self._ids[kind]) for name in case.path_parameters}
        if case.meta.generation.mode.is_positive and isinstance(case.body, dict) and self._rng.random() < 0.6:
            awkward = self._awkward(case)
            with suppress(ValueError):  # The client sends no NaN.
                json.dumps(awkward, allow_nan=False, default=len)
                case.body = awkward

    def note(self, case, response):
        self.statuses[case.operation.label][response.status_code] += 1

    def _awkward(self, case):
        """Schemathesis alone seldom passes an order's checks, and never sends half a surrogate pair."""
        if case.path.endswith("/attachments"):
            return case.body | {"file": [self._rng.choice([photo(), pdf("Hello"), photo()[:200]])]}
        if case.path.endswith("/orders"):
            key = self._rng.choice([*case.body, "email"])
            return mutated_json(ORDER | {key: (ORDER | case.body)[key]}, self._rng)
        if case.path.endswith("/confirm") and self._rng.random() < 0.3:
            return {"remedy": self._rng.choice(["refund", "replacement", "store_credit"])}
        return mutated_json(case.body, self._rng)

    def _new_customer(self, number):
        """With a voucher, a request that waits for staff, an open card and a photo."""
        email, chats, requests = f"customer{number}@example.com", [], []
        for index, cents in enumerate((1000, 30_000, 2000)):
            order = add_order(f"{100_000 + number + index}", cents, email=email)
            chats.append(chat := RemoteChat(self._url, email))
            [request] = chat.say(f"My order {order.number} arrived damaged")["requests"]
            requests.append(chat.confirm(request).json() if index < 2 else request)
        address = f"{self._url}/api/v1/conversations/{chats[0].id}/attachments"
        [attachment] = httpx.post(address, files={"file": photo()}, headers=chat.headers).json()[
            "attachments"
        ]
        self._headers = chat.headers
        self._ids = {
            "conversations": [chat.id for chat in chats],
            "requests": [request["id"] for request in requests],
            "vouchers": [requests[0]["voucher_code"]],
            "attachments": [attachment["id"]],
            "connections": [self._shop.pk],
        }

    def _sign_in(self, request):
        request.headers.update(self._headers)
        return request

    def _sign(self, request):
        body = request.body or b""
        request.headers.update(signed_headers(SECRET, body.encode() if isinstance(body, str) else body))
        return request
