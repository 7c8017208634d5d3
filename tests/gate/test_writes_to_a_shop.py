"""A granted request is done in the shop once, or else by a person. The connectors have tests of their own."""

from contextlib import closing
from datetime import timedelta

import pytest
from django.utils import timezone

from assistant import gate
from assistant.customers.mail.work import waiting_work
from assistant.gate import shop_writes
from assistant.gate.rules import change_rules
from assistant.integrations.shop import writing
from assistant.integrations.shop.connections import add_connection
from assistant.models import Job, Request, Rules
from assistant.plumbing.hours import reply_deadline
from orders.actions.vouchers import issue_goodwill
from orders.actors import SYSTEM
from orders.balances import balance_of
from orders.connectors.errors import ShopUnavailable
from orders.connectors.writes import WriteRefused, WriteUnsure, WriteUntraceable
from orders.models import Connection, Customer, Order
from tests.support.connections import make_trial
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shop import MockServer
from tests.support.scripted import call, say
from tests.support.shop import add_order
from tests.support.shopify_store import Store
from tests.support.unshipped import NANTES, SHIPPED, add_unshipped, confirm, decide, page_of, row_of


class Shop:
    def __init__(self):
        self.writes, self.error, self.shows_it, self.is_up = [], None, False, True

    def write(self, write):
        self.writes.append(write)
        if self.error:
            raise self.error
        return ""

    def find(self, _write):
        return "" if self.shows_it else None


@pytest.fixture
def shop(transactional_db, monkeypatch):
    shop = Shop()
    add_unshipped(shop_id="77")
    Connection.objects.create(source="test", platform="woocommerce", writes=["cancel"])
    monkeypatch.setattr(writing, "connector_for", lambda *_args, **_kwargs: shop)
    monkeypatch.setattr(shop_writes, "refresh_order", lambda _order: shop.is_up)
    monkeypatch.setattr("assistant.gate.requests.refresh_order", lambda _order: True)
    return shop


@pytest.fixture
def cancel(chat, model):
    def cancel(number="1"):
        model.will(call("cancel_order", order_number=number), say("See the card."))
        return confirm(chat, chat.say("Cancel it.")["requests"][-1])

    return cancel


def run_out():
    for _attempt in range(shop_writes.MOST_LOOKS + 1):
        run_jobs_later()


def test_the_shop_does_it_once(shop, cancel):
    card = cancel()
    assert (card["state"], row_of(card).is_task) == ("under_way", False)
    run_out()

    [write] = shop.writes
    assert (write.order_id, write.cents, write.mark) == ("77", 65_00, row_of(card).shop_mark)
    assert (row_of(card).state, Order.objects.get().status) == ("completed", "cancelled")


@pytest.mark.parametrize(
    ("error", "calls", "cause"),
    [
        (WriteRefused("No gateway."), 1, "refused"),
        (ShopUnavailable("No gateway."), shop_writes.MOST_TRIES, "shop_down"),
        (WriteUnsure("No gateway."), 1, "unsure"),
        (KeyError("A bug."), 1, "unsure"),
    ],
)
def test_what_the_shop_does_not_do_is_a_task(shop, cancel, chat, admin, error, calls, cause):
    shop.error, card = error, cancel()
    run_out()

    assert (len(shop.writes), row_of(card).state, row_of(card).task_cause) == (calls, "under_way", cause)
    assert chat.read()["requests"][0]["outcome_unknown"] == (cause == "unsure")
    assert ("No gateway." in admin.get(page_of(card)).text) == (not isinstance(error, KeyError))
    assert not Job.objects.filter(kind__contains="shop").exclude(due_at=None).exists()


@pytest.mark.parametrize("mishap", ["lost_answer", "killed_worker", "restored_backup"])
def test_the_mark_is_looked_for_and_nothing_is_sent_again(shop, cancel, mishap):
    shop.error, card = WriteUnsure("Timed out."), cancel()
    if mishap == "killed_worker":
        Request.objects.update(sent_at=timezone.now() - timedelta(hours=1), times_sent=1)
        gate.escalate_unanswered()
    elif mishap == "restored_backup":
        gate.doubt_the_unsent()
    run_jobs()
    assert (row_of(card).state, row_of(card).is_task) == ("under_way", False)

    shop.shows_it = True
    run_jobs_later()
    assert (row_of(card).state, len(shop.writes)) == ("completed", mishap == "lost_answer")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda _shop: add_unshipped(**SHIPPED), "changed"),
        (lambda _shop: add_unshipped(shop_refunds_cents=5_00), "changed"),
        (lambda _shop: change_rules(actor=SYSTEM, autonomy="paused"), "changed"),
        (lambda _shop: Connection.objects.update(writes=[]), "switched_off"),
        (lambda _shop: Connection.objects.update(is_active=False), "no_connection"),
        (lambda shop: setattr(shop, "is_up", False), "shop_down"),
    ],
)
def test_it_is_checked_again_just_before(shop, cancel, change, cause):
    card = cancel()
    change(shop)
    run_out()
    assert (shop.writes, row_of(card).task_cause) == ([], cause)


def test_what_no_look_can_settle_is_a_task_at_once(shop, cancel, admin):
    shop.error, card = WriteUntraceable("The gateway failed."), cancel()
    run_jobs()
    assert row_of(card).task_cause == "unsure"
    assert "look at your payment provider" in admin.get(page_of(card)).text


@pytest.mark.parametrize(
    ("case", "cents", "refund"), [("gift_card", 65_00, "45.00"), ("goodwill", 60_00, "60.00")]
)
def test_an_approver_is_led_to_what_the_connection_cannot_do(shop, cancel, admin, case, cents, refund):
    add_unshipped(shop_id="77", gift_card_cents=20_00 if case == "gift_card" else 0)
    if case == "goodwill":
        issue_goodwill(Order.objects.get(), 5_00, remedy="refund", idempotency_key="1", actor=SYSTEM)
    card = cancel()
    page = decide(admin, card, "approve", seen_cents=cents)
    run_out()

    assert (shop.writes, row_of(card).task_cause) == ([], "needs_hands")
    assert "Now do it in the shop" in page and f"Refund €{refund} to the original" in page


def test_opening_a_task_reads_the_shop_again(shop, cancel, admin, monkeypatch):
    Connection.objects.update(writes=[])
    add_unshipped(shop_id="77", gift_card_cents=20_00)
    decide(admin, card := cancel(), "approve", seen_cents=65_00)

    def refunded_by_hand(_order):
        return add_unshipped(status="cancelled", gift_card_cents=20_00, shop_refunds_cents=65_00)

    monkeypatch.setattr("assistant.gate.requests.refresh_order", refunded_by_hand)
    assert "Give back €20.00" in admin.get(page_of(card), headers={"Shown-Version": "old"}).text
    page = admin.get(page_of(card)).text
    assert "Refund no money" in page and "Give back" not in page

    monkeypatch.setattr("assistant.gate.requests.refresh_order", lambda _order: False)
    assert "could not be read in the shop" in admin.get(page_of(card)).text


def test_a_trial_sends_nothing(shop, cancel):
    card = cancel()
    make_trial(Customer.objects.get())
    run_jobs()
    assert (shop.writes, row_of(card).state) == ([], "completed")


def test_a_task_comes_first_and_is_due_before_the_order_ships(chat, model, cancel, admin, operator):
    add_order("2", 300_00)
    waiting = chat.claim(model, "2", {1: 1})
    Request.objects.update(decide_by=timezone.now(), amount_cents=0)
    add_unshipped(days_ago=30)
    task = row_of(card := cancel())

    assert timezone.now() < task.decide_by <= timezone.now() + timedelta(minutes=30)
    assert task.decide_by <= reply_deadline(timezone.now(), Rules.current())
    queue = admin.get("/admin/assistant/request/")
    assert queue.text.index(card["id"]) < queue.text.index(waiting["id"])
    assert queue.context["queue"].count == 2
    assert task in [work.row for work in waiting_work(Rules.current())]
    assert operator.post(page_of(card), {"decision": "done"}).status_code == 403
    assert "Tell the customer why" in decide(admin, card, "impossible")

    gate.doubt_the_unsent()
    run_jobs()
    assert "do only what is missing" in admin.get(page_of(card)).text


def test_another_shop_is_told_what_to_do_and_what_came_of_it(cancel, admin):
    with closing(MockServer()) as listener:
        add_connection(
            actor=SYSTEM, source="test", events_url=listener.url, secrets={"events_secret": "s" * 32}
        )
        for number, decision in [("1", "done"), ("2", "impossible")]:
            add_unshipped(number)
            decide(admin, cancel(number), decision, reason="It has left.")
        run_jobs()

    events = sorted((each.json for each in listener.calls), key=lambda event: event["at"])
    assert [(each["event"], each["order"]["number"], each["request"]["state"]) for each in events] == [
        ("request.to_do", "1", "under_way"),
        ("request.done", "1", "completed"),
        ("request.to_do", "2", "under_way"),
        ("request.not_done", "2", "failed"),
    ]
    assert (events[0]["request"]["kind"], events[0]["request"]["amount"]) == ("cancel_order", "65.00")


def test_an_order_is_moved_and_then_cancelled_through_a_real_connector(chat, model, cancel):
    with closing(Store()) as store:
        store.sale()
        store.connect(writes=["address", "cancel"])
        run_jobs()
        model.will(call("change_address", order_number="#1", address=NANTES), say("See the card."))
        moved = confirm(chat, chat.say("I have moved.")["requests"][-1])
        run_out()
        cancelled = cancel("#1")
        run_out()
        paid_back, is_cancelled, city, *_rest = store.state()

    assert (row_of(moved).state, row_of(cancelled).state) == ("completed", "completed")
    assert ([amount for _gateway, amount in paid_back], is_cancelled, city) == (["100.00"], True, "Nantes")
    order = Order.objects.get()
    assert (order.shop_refunds_cents, balance_of(order).shop_refunds_cents) == (100_00, 0)
