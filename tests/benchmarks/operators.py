"""Operators' pages with 100,000 and 1,000,000 audit entries, on PostgreSQL: `make bench-operators`."""

import logging
import statistics
import time
from collections import defaultdict
from contextlib import closing
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from assistant.dashboard.rollups import bring_up_to_date
from assistant.demo import shop
from assistant.demo.history.playing import play
from assistant.models import Conversation, Entry, Event, Request
from orders.models import Voucher
from tests.benchmarks.copies import grow_to
from tests.support.environment import ON_POSTGRESQL
from tests.support.servers import PostgreSQL

SIZES = (100_000, 1_000_000)
ROUNDS, TIMES_A_ROUND = 3, 3


def pages():
    def page(name, *ids, query=""):
        return reverse(f"admin:{name}", args=ids) + query

    def log(query):
        return page("assistant_entry_changelist", query=f"?{query}")

    request = Request.objects.exclude(decided_by=None).exclude(voucher=None).earliest("proposed_at")
    customer, conversation, voucher = request.customer, request.conversation, request.voucher
    step = conversation.entries.filter(event=Event.MODEL_REPLIED).last()
    day = timezone.localdate() - timedelta(days=20)
    return {
        "Home": page("index"),
        "Audit log": log(""),
        "Log: customer": log(f"customer={customer.email}"),
        "Log: actor": log("actor=staff:agent"),
        "Log: tool": log("tool=lookup_order"),
        "Log: decision": log("decision=refused"),
        "Log: amount": log("min_amount=200&max_amount=300"),
        "Log: one day": log(f"since={day}&until={day}"),
        "Log: filters that match nothing": log("tool=lookup_order&actor=customer"),
        "Log: a voucher's code": log(f"q={voucher.code}"),
        "Log: a name": log(f"q={customer.name}"),
        "Log: a common word": log("q=vase"),
        "Log: a word that is nowhere": log("q=zeppelin"),
        "Entry": page("assistant_entry_change", step.pk),
        "Trace": page("assistant_conversation_trace", conversation.pk),
        "Step": page("assistant_conversation_step", conversation.pk, step.position),
        "Receipt": page("orders_voucher_receipt", voucher.pk),
        "Dashboard": page("assistant_dashboard_changelist"),
        "Failed conversations": page("assistant_dashboard_failures"),
        "Failed: one cause": page("assistant_dashboard_failures", query="?cause=not_solved"),
        "Failed: filters that match nothing": page(
            "assistant_dashboard_failures", query="?cause=not_answered&topic=address"
        ),
        "What-if": page("assistant_dashboard_what_if", query="?threshold=300&currency=EUR"),
        "Customers": page("orders_customer_changelist"),
        "Customer": page("orders_customer_change", customer.pk),
        "Erasure's confirmation": page("orders_customer_erase", customer.pk),
        "Retention": page("assistant_retention_changelist"),
        "Inbox": page("assistant_conversation_changelist"),
        "Conversation": page("assistant_conversation_change", conversation.pk),
        "Approvals": page("assistant_request_changelist"),
        "Approval": page("assistant_request_change", request.pk),
        "Orders": page("orders_order_changelist"),
        "Vouchers": page("orders_voucher_changelist"),
        "Voucher": page("orders_voucher_change", voucher.pk),
        "Withdrawals": page("assistant_withdrawal_changelist"),
        "Model": page("assistant_spending_changelist"),
    }


def use(database):
    connection.close()
    connection.close_pool()
    connection.settings_dict["NAME"] = database


def grown_copy(server, template, size):
    use("postgres")
    use(name := server.new_database(template))
    grow_to(size)
    bring_up_to_date()
    connection.cursor().execute("VACUUM ANALYZE")
    counts = {model.__name__: model.objects.count() for model in (Entry, Conversation, Request, Voucher)}
    print(counts, flush=True)
    return name


def milliseconds(client, address):
    started = time.perf_counter()
    assert client.get(address).status_code == 200, address
    return (time.perf_counter() - started) * 1000


def compare(databases, addresses):
    times = defaultdict(list)
    for _round in range(ROUNDS):  # In turn, so that a busy moment falls on both.
        for database in databases:
            use(database)
            client = Client()
            client.force_login(User.objects.get(username="operator"))
            for label, address in addresses.items():
                milliseconds(client, address)  # Fills the caches.
                times[label, database] += [milliseconds(client, address) for _ in range(TIMES_A_ROUND)]
    for label in addresses:
        small, large = (statistics.median(times[label, database]) for database in databases)
        print(f"{label:34}{small:6.0f} ms{large:6.0f} ms{large / small:6.2f}")


def main():
    assert ON_POSTGRESQL, "Set COMPTOIR_TEST_DATABASE=postgresql"
    logging.disable(logging.INFO)
    settings.ALLOWED_HOSTS = ["testserver"]
    with closing(PostgreSQL()) as server:
        connection.settings_dict.update(PORT=server.port, NAME=(month := server.new_database()))
        call_command("migrate", verbosity=0)
        shop.load()
        play(timezone.localdate(), 30)
        addresses = pages()
        compare([grown_copy(server, month, size) for size in SIZES], addresses)


if __name__ == "__main__":
    main()
