"""A turn and the main pages, with ten times the orders and conversations: `make bench-volume`.

The larger shop is ten times as busy over the same week, so ten times as much also waits for its staff.
"""

import logging
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection, connections
from django.db.models import Q
from django.test import Client
from django.test.utils import setup_test_environment
from django.utils import timezone

from assistant.conversations import triage
from assistant.demo import shop
from assistant.demo.history.playing import play
from assistant.harness.runtime.turns import run_due_turn
from assistant.models import Conversation, Entry, Request
from orders.actions.settlements import receive_goods
from orders.actors import SYSTEM
from orders.models import Customer, Order, Voucher
from tests.benchmarks import desk
from tests.benchmarks.copies import add_copies
from tests.support.customers import Chat, token
from tests.support.environment import ON_POSTGRESQL
from tests.support.scripted import ScriptedModel
from tests.support.servers import PostgreSQL, Redis
from tests.support.shop import add_order
from tests.support.staff import shown_version

DAYS, ORDERS_A_CONVERSATION, ORDER_COUNTS = 7, 10, (20_000, 200_000)
ROUNDS, TARGET = 15, 1.2
POLLED = ("waiting", "mine", "snoozed", "waiting, common tag", "all, rare topic", "all, rare tag")
INBOX, APPROVALS = "/admin/assistant/conversation/", "/admin/assistant/request/"
ORDERS, CUSTOMERS, VOUCHERS = (f"/admin/orders/{name}/" for name in ("order", "customer", "voucher"))


def play_a_week():
    call_command("migrate", verbosity=0)
    shop.load()
    play(timezone.localdate(), DAYS)
    arrived = Voucher.objects.awaiting_parcel().earliest("issued_at")  # So that some are to be settled.
    receive_goods(arrived, dict(arrived.lines.values_list("line__number", "quantity")), actor=SYSTEM)
    while triage.catch_up(Q()):  # Or each page would triage a batch of the copies.
        pass
    for number in range(ORDERS_A_CONVERSATION * Conversation.objects.count() - Order.objects.count()):
        buyer = number // 2  # Most buyers never write.
        add_order(f"7{number:04}", 12_00, 30_00, email=f"buyer{buyer}@example.com", name=f"Buyer {buyer}")


def connect(server, database):
    """A connection with a pool of its own, so that going from one shop to the other costs nothing."""
    opened = connections.create_connection("default")
    opened.settings_dict = opened.settings_dict | {"PORT": server.port, "NAME": database}
    opened._connection_pools = {}
    return opened


def grown_copy(server, week, orders):
    connections["default"] = opened = connect(server, server.new_database(week))
    add_copies(-(-orders // Order.objects.count()) - 1)
    desk.arrange()
    opened.cursor().execute("VACUUM ANALYZE")
    models = Order, Customer, Conversation, Request, Voucher, Entry
    print(", ".join(f"{model.__name__}: {model.objects.count():,}" for model in models), flush=True)
    return opened


def a_return(number):
    """Yields what is timed, as a new customer returns a vase and staff look at it."""
    email, name, order_number = f"zoe{number}@example.com", f"Zoé Quenneville{number:02}", f"9{number:05}"
    add_order(order_number, 30_00, email=email, name=name)
    chat, customer, staff = Chat(email), Client(), Client()
    customer.get("/chat/", {"token": token(email)})
    staff.force_login(User.objects.get(username="admin"))

    yield "Turn", lambda: (chat.post(f"return {order_number}"), run_due_turn(chat.id))
    assert chat.texts("assistant") == ["See the card."]
    yield "Chat", showing(customer, f"/chat/{chat.id}/", "See the card.")
    yield "Chat: updates", showing(customer, f"/chat/{chat.id}/updates/?after=1", "See the card.")
    confirm = f"/chat/requests/{chat.read()['requests'][0]['id']}/confirm/"
    yield "Confirmation", lambda: customer.post(confirm, {"remedy": "refund"})
    code = Voucher.objects.get(order__number=order_number).code
    yield "Customer's voucher", showing(customer, f"/vouchers/{code}/", code)

    waiting = Request.objects.filter(state="awaiting_approval").order_by("proposed_at", "pk")[0]
    opened, approval = f"{INBOX}{chat.id}/change/", f"{APPROVALS}{waiting.pk}/change/"
    staff.get(opened), staff.get(approval)  # The first reading is written to the audit log.
    surname, lists = name.split()[1], desk.lists()
    for label, address, text in [
        ("Admin home", "/admin/", "Today"),
        *((f"Inbox: {label}", INBOX + query, 'id="row-') for label, query in lists.items()),
        ("Conversation", opened, code),
        ("Approvals: waiting", APPROVALS, 'id="row-'),
        ("Approvals: granted", f"{APPROVALS}?state=completed", name),
        ("Approvals: refused", f"{APPROVALS}?state=refused", 'id="row-'),
        ("Approvals: all", f"{APPROVALS}?state=all", name),
        ("Approval", approval, waiting.order.number),
        ("Orders", ORDERS, name),
        ("Customers", CUSTOMERS, name),
        ("Vouchers: in progress", VOUCHERS, code),
        ("Vouchers: to settle", f"{VOUCHERS}?stage=to_settle", "RET-"),
        ("Withdrawals", "/admin/assistant/withdrawal/?state=all", "result_list"),
        ("Search: inbox", f"{INBOX}?q={surname}", name),
        ("Search: approvals", f"{APPROVALS}?q={surname}", name),
        ("Search: orders, by name", f"{ORDERS}?q={surname}", name),
        ("Search: orders, by number", f"{ORDERS}?q={order_number}", name),
        ("Search: customers", f"{CUSTOMERS}?q={surname}", name),
        ("Search: vouchers", f"{VOUCHERS}?q={surname}", code),
        ("Search: orders, by code", f"{ORDERS}?q={code[4:].lower()}", name),
        ("Search: audit log", f"/admin/assistant/entry/?q={surname}", name),
    ]:
        yield label, showing(staff, address, text)
    for label, address in [
        ("Poll: work bar", "/admin/work/"),
        ("Poll: admin home", "/admin/"),
        *((f"Poll: {label}", INBOX + lists[label]) for label in POLLED),
        ("Poll: conversation", opened),
        ("Poll: approvals", APPROVALS),
        ("Poll: approval", approval),
    ]:
        yield label, polling(staff, address)


def showing(client, address, text):
    def ask():
        assert text in client.get(address).text, (address, text)

    return ask


def polling(client, address):
    shown = shown_version(client.get(address))

    def ask():
        assert client.get(address, headers=shown).status_code == 204, address

    return ask


def compare(shops):
    """Each step on one shop and at once on the other, so that a busy moment falls on both."""
    times = defaultdict(list)
    for number in range(1 + ROUNDS):
        sides = [(opened, a_return(number)) for opened in (shops if number % 2 else reversed(shops))]
        while sides:
            opened, steps = sides.pop(0)
            connections["default"] = opened
            if step := next(steps, None):
                label, act = step
                started = time.perf_counter()
                act()
                times[label, opened].append((time.perf_counter() - started) * 1000)
                sides.append((opened, steps))
    # The first round filled the caches.
    return {label: [times[label, opened][1:] for opened in shops] for label, _opened in times}


def report(times):
    print(f"Medians of {ROUNDS} rounds, then the quartiles of the rounds' ratios. Target: {TARGET} or less")
    for label, (small, large) in times.items():
        low, ratio, high = statistics.quantiles(
            [more / less for less, more in zip(small, large, strict=True)]
        )
        print(
            f"{label:30}{statistics.median(small):7.1f} ms{statistics.median(large):7.1f} ms"
            f"{ratio:6.2f} ({low:.2f} to {high:.2f}){'' if ratio <= TARGET else '  missed'}"
        )


def main():
    assert ON_POSTGRESQL, "Set COMPTOIR_TEST_DATABASE=postgresql"
    logging.disable(logging.INFO)
    setup_test_environment()
    with ExitStack() as stack:
        server = stack.enter_context(closing(PostgreSQL(durable=True)))
        redis = Redis(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.callback(redis.stop)
        connection.settings_dict.update(PORT=server.port, NAME=(week := server.new_database()))
        play_a_week()
        connection.close()
        connection.close_pool()
        shops = [grown_copy(server, week, orders) for orders in ORDER_COUNTS]
        server.query("CHECKPOINT")
        settings.MODEL_URL = stack.enter_context(closing(ScriptedModel())).url
        settings.MODEL, settings.REDIS_URL = "compatible:scripted", redis.url
        report(compare(shops))


if __name__ == "__main__":
    main()
