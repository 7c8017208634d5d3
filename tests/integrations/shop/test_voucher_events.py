from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from assistant.integrations.shop.connections import add_connection
from assistant.models import Entry, Job, ShopEvent
from assistant.request_kinds.returns.settling import record_settlement
from assistant.request_kinds.returns.undoing import take_back_settlement
from orders.actions.corrections import take_back_receipt
from orders.actions.settlements import cancel_voucher, expire_vouchers, finish_settlement, receive_goods
from orders.actions.vouchers import issue_voucher
from orders.actors import SYSTEM
from orders.models import Voucher
from orders.rules.exchanges import WantedVariant
from tests.support.connections import make_trial, settling, stored_connection, voucher_for
from tests.support.docs import code_block
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shop import HANG_UP, Reply
from tests.support.shop import EMAIL, add_order

SECRET = "an-invented-secret-for-voucher-events"
PAGE = "/admin/orders/connection/"


@pytest.fixture
def order(transactional_db, listener):
    events_url = f"{listener.url}/events?key=private"
    add_connection(actor=SYSTEM, source="test", events_url=events_url, secrets={"events_secret": SECRET})
    return add_order("1042", (2, 3000))


@pytest.mark.parametrize("was_delivered", [True, False])
def test_a_program_that_pays_at_each_settlement_never_pays_twice(order, listener, admin, was_delivered):
    voucher = issue_voucher(
        order, {1: 1}, reason="damaged", remedy="refund", idempotency_key="1", actor=SYSTEM
    )
    record_settlement(receive_goods(voucher, {1: 1}, actor=SYSTEM), seen_cents=30_00, actor=SYSTEM)
    if was_delivered:
        run_jobs()
    take_back_receipt(take_back_settlement(voucher, "A slip.", actor=SYSTEM), actor=SYSTEM)
    receive_goods(voucher, {1: 1}, actor=SYSTEM)
    assert "settled once before" in admin.get(f"/admin/orders/voucher/{voucher.pk}/change/").text
    record_settlement(voucher, seen_cents=30_00, actor=SYSTEM)
    run_jobs()

    events = sorted((call.json for call in listener.calls), key=lambda event: event["at"])
    steps = [event["event"].removeprefix("voucher.") for event in events]
    assert steps[-4:] == ["settlement_undone", "receipt_undone", "received", "settled_again"]
    assert steps.count("settled") == was_delivered


def test_each_change_is_sent_as_the_voucher_then_was(order, listener):
    cancel_voucher(voucher_for(order), "A mistake", actor=SYSTEM)
    voucher = voucher_for(order)
    Voucher.objects.filter(pk=voucher.pk).update(send_by=timezone.localdate() - timedelta(days=200))
    expire_vouchers()
    settled = finish_settlement(settling(Voucher.objects.get(pk=voucher.pk)), actor=SYSTEM)
    run_jobs()

    events = sorted((call.json for call in listener.calls), key=lambda event: event["at"])
    assert [(event["event"], event["voucher"]["state"]) for event in events] == [
        ("voucher.issued", "issued"),
        ("voucher.cancelled", "cancelled"),
        ("voucher.issued", "issued"),
        ("voucher.expired", "expired"),
        ("voucher.reinstated", "issued"),
        ("voucher.received", "received"),
        ("voucher.settled", "settled"),
    ]
    last = events[-1]["voucher"]
    assert (last["amount"], last["credit_code"]) == ("30.00", settled.credit_code)
    assert last["lines"] == [
        {"line": 1, "sku": "SKU1", "title": "Item 1", "options": "", "quantity": 1, "received_quantity": 1}
        | {"wanted": []}
    ]
    assert len({event["id"] for event in events}) == 7
    assert not any(EMAIL.encode() in call.body for call in listener.calls)
    assert listener.calls[0].query == {"key": "private"}
    assert not ShopEvent.objects.exists()


def test_an_exchange_says_what_to_send_and_the_difference(order, listener):
    wanted = {1: [WantedVariant("S", "Item 1 (Small)", 2, -400)]}
    terms = {"reason": "changed_mind", "remedy": "replacement", "idempotency_key": "1"}
    issue_voucher(order, {1: 2}, wanted=wanted, actor=SYSTEM, **terms)
    run_jobs()
    told = listener.calls[0].json["voucher"]
    sent = {"sku": "S", "title": "Item 1 (Small)", "quantity": 2, "difference": "-4.00"}
    assert (told["difference"], told["lines"][0]["wanted"]) == ("-4.00", [sent])


def test_the_documented_check_accepts_the_signature(order, listener):
    voucher_for(order)
    run_jobs()
    example = {}
    exec(code_block("developers/api.md", "Voucher events", "python"), example)

    (call,) = listener.calls
    assert example["is_from_comptoir"](call.headers, call.body, SECRET)
    assert not example["is_from_comptoir"](call.headers, call.body + b" ", SECRET)


def test_a_retry_sends_the_same_event_and_follows_no_redirect(order, listener, caplog):
    caplog.set_level("INFO")
    listener.will(HANG_UP, Reply(404), Reply(307, headers={"Location": f"{listener.url}/elsewhere"}))
    voucher_for(order)
    for _attempt in range(5):
        run_jobs_later()

    assert len(listener.calls) == 4
    assert len({(call.path, call.body) for call in listener.calls}) == 1
    assert "private" not in caplog.text


def test_a_change_that_is_rolled_back_sends_nothing(order):
    with transaction.atomic():
        voucher_for(order)
        assert ShopEvent.objects.count() == 1
        transaction.set_rollback(True)

    assert not (ShopEvent.objects.exists() or Job.objects.filter(kind="sync.event").exists())


def test_a_trial_sends_nothing(order, listener):
    make_trial(order.customer)
    voucher_for(order)
    run_jobs()

    assert listener.calls == []


def test_staff_see_a_failed_event_and_send_it_again(order, listener, admin):
    voucher = voucher_for(order)
    listener.will(Reply(500))
    Job.objects.update(attempts=29)
    run_jobs()
    page = admin.get(PAGE).text
    assert all(part in page for part in (voucher.code, "HTTP 500", "No further attempt"))

    admin.post(PAGE, {"connection": stored_connection().pk, "action": "resend"})
    run_jobs()
    assert listener.calls[0].body == listener.calls[1].body
    assert voucher.code not in admin.get(PAGE).text
    assert Entry.objects.get(event="connection.events_resent").data["events"] == 1
