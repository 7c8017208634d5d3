"""What the contenders share: Django, the order functions, the prompt, and the way that they are timed."""

import gc
import json
import sys
import time
import uuid
from contextlib import closing

import django
from django.db import connection

gc.set_threshold(50_000)  # As the `comptoir` command does.
django.setup()

from assistant.harness.prompts import Preamble  # noqa: E402
from assistant.language.llm.rendering import as_json  # noqa: E402
from assistant.models import Rules  # noqa: E402
from assistant.tools import Audience, Caller, find_tool  # noqa: E402
from orders.actors import ASSISTANT  # noqa: E402
from orders.models import Customer  # noqa: E402
from orders.money import plain_amount  # noqa: E402

RULES = Rules.current()
PREAMBLE = Preamble.under(RULES, Audience.CUSTOMERS)
CUSTOMERS = {customer.email: customer for customer in Customer.objects.all()}


def run_tool(email, name, arguments):
    """For the peers: Comptoir's own lookup and pricing, with no validation, gate, stored request or audit."""
    caller, tool = Caller(CUSTOMERS[email], ASSISTANT, RULES), find_tool(name)
    with closing(connection):  # Back to the pool: the peers run tools on threads that come and go.
        if name == "lookup_order":
            return as_json(tool.run(caller, **arguments).content)
        terms = tool.assess(caller, **arguments)
    return as_json(
        {
            "state": "proposed",
            "request_id": str(uuid.uuid4()),
            "amount": plain_amount(terms.amount_cents, terms.order.currency),
            "currency": terms.order.currency,
            "already_open": False,
            "needs_staff": False,
            "next": "Nothing is granted yet. Point the customer to the card, and ask no question.",
        }
    )


def serve(run_turn):
    """Plays a turn for each line of standard input. CPU is that of the whole process, in every thread."""
    for line in sys.stdin:
        asked = json.loads(line)
        cpu, wall = time.process_time(), time.perf_counter()
        streamed = run_turn(**asked)
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        print(json.dumps({"cpu": cpu, "wall": wall, "streamed": streamed}), flush=True)
