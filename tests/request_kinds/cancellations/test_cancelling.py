import uuid
from copy import copy
from datetime import timedelta
from functools import partial

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from assistant import gate
from assistant.customers.rights.erasure import erase_on_request
from assistant.customers.rights.holdings import Holdings
from assistant.gate.tasks import finish_task
from assistant.models import Entry, Event, Request, Withdrawal
from orders.actions.orders import LineRecord
from orders.actions.settlements import VoucherConflict, receive_goods
from orders.actors import SYSTEM
from orders.balances import balance_of
from orders.dues import due_on
from orders.models import Customer, Order, Voucher
from tests.support.connections import voucher_for
from tests.support.customers import Chat
from tests.support.jobs import run_jobs
from tests.support.scripted import call, say
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order
from tests.support.unshipped import NANTES, SHIPPED, add_unshipped, confirm, decide, page_of, row_of
from tests.support.waiting import at_once

A_RETURN = {"items": [{"line": 1, "quantity": 1}]}


def test_it_is_done_only_once_staff_have_done_it(chat, ask, admin, mailbox):
    add_unshipped()
    card = confirm(chat, ask("cancel_order", "1"))
    run_jobs()

    assert (card["kind"], card["state"], card["amount"]) == ("cancel_order", "under_way", "65.00")
    assert (card["voucher"], card["can_cancel"], Order.objects.get().status) == (None, False, "pending")
    assert "not done yet" in chat.texts("notice")[-1]
    assert "not_done_yet" in ask("lookup_order", "1")["requests"][0]
    stated = Withdrawal.objects.get()
    assert stated.stated_at == Entry.objects.filter(event=Event.MESSAGE_RECEIVED).earliest("pk").at
    assert [stated.reference in text for text in mailbox.texts] == [True]
    assert "Refund €65.00 to the original means of payment" in admin.get(page_of(card)).text

    decide(admin, card, "done")
    run_jobs()
    assert (row_of(card).state, Order.objects.get().status) == ("completed", "cancelled")
    assert "Your order is cancelled, and €65.00 goes back" in mailbox.texts[-1]
    assert ask("lookup_order", "1")["refund"] == {"state": "refunded", "amount": "65.00"}
    assert "no longer waiting" in decide(admin, card, "impossible", reason="Too late")


def test_a_task_marked_as_done_by_mistake_is_to_do_again(chat, ask, admin, mailbox):
    add_unshipped()
    card = confirm(chat, ask("cancel_order", "1"))
    decide(admin, card, "done", reason="Stopped in time.")
    assert "Stopped in time." in chat.texts("notice")[-1]

    decide(admin, card, "reopen")
    run_jobs()
    order = Order.objects.get()
    assert row_of(card).is_task and (order.status, order.cancellation) == ("pending", None)
    assert "by mistake" in chat.texts("notice")[-1] and "by mistake" in mailbox.texts[-1]

    decide(admin, card, "done")
    add_unshipped(status="cancelled", shop_refunds_cents=65_00)
    decide(admin, card, "reopen")
    assert row_of(card).state == "completed"


def test_a_model_cannot_say_that_it_is_done_before_it_is(chat, model, ask, admin):
    add_unshipped()
    card, claim = confirm(chat, ask("cancel_order", "1")), "Your order has been cancelled."
    model.will(say(claim), say("The shop has yet to do it."))
    chat.say("Is it done?")
    assert claim not in chat.texts("assistant")

    decide(admin, card, "done")
    model.will(say(claim))
    chat.say("And now?")
    assert chat.texts("assistant")[-1] == claim


@pytest.mark.parametrize(
    ("fields", "amount", "reason"),
    [
        ({"lines": [LineRecord("Sofa", 1, 195_01)]}, "200.01", "over_threshold"),
        ({"shop_total_cents": 70_00}, "65.00", "doubtful_order"),
        ({"shop_refunds_cents": 10_00}, "55.00", "unexplained_refund"),
        ({"unpaid_cents": 65_00}, "0.00", "unpaid"),
        ({"unpaid_cents": 25_00}, "40.00", "unpaid"),
        ({"gift_card_cents": 20_00}, "65.00", "paid_with_credit"),
        ({"lines": [LineRecord("Cup", 2, 30_00, shipped_quantity=1)]}, "65.00", "may_have_shipped"),
        ({"tracking_numbers": ["6A1"]}, "65.00", "may_have_shipped"),
        ({"flaws": {"unknown_status": ["packed"]}}, "65.00", "may_have_shipped"),
    ],
)
def test_what_the_records_do_not_prove_goes_to_staff(chat, ask, fields, amount, reason):
    add_unshipped(**fields)
    card = confirm(chat, ask("cancel_order", "1"))
    assert (card["state"], card["amount"]) == ("awaiting_approval", amount)
    assert reason in row_of(card).review_reasons


def test_a_free_gift_is_no_doubt_and_a_task_counts_towards_the_threshold(chat, ask):
    add_unshipped("1", 150_00, 0)
    add_unshipped("2", 40_01)
    states = [confirm(chat, ask("cancel_order", number))["state"] for number in "12"]
    assert states == ["under_way", "awaiting_approval"]


@pytest.mark.parametrize(
    ("fields", "error", "refund"),
    [
        (SHIPPED, "already_shipped", None),
        ({"status": "cancelled"}, "already_cancelled", "unknown"),
        ({"status": "cancelled", "shop_refunds_cents": 0}, "already_cancelled", "not_refunded"),
        ({"status": "cancelled", "shop_refunds_cents": 5_00}, "already_cancelled", "partly_refunded"),
        ({"status": "cancelled", "unpaid_cents": 65_00}, "already_cancelled", "nothing_paid"),
    ],
)
def test_only_the_impossible_is_declined(ask, fields, error, refund):
    add_unshipped(**fields)
    assert ask("cancel_order", "1")["error"] == error
    assert ask("lookup_order", "1").get("refund", {}).get("state") == refund


@pytest.mark.parametrize("is_done", [False, True])
def test_nothing_follows_it_whatever_a_stale_file_says(chat, ask, admin, is_done):
    add_unshipped()
    card = confirm(chat, ask("cancel_order", "1"))
    if is_done:
        decide(admin, card, "done")
    error = "already_cancelled" if is_done else "conflicting_request"

    assert add_unshipped().status == ("cancelled" if is_done else "pending")
    assert ask("change_address", "1", address=NANTES)["error"] == error
    add_unshipped(**SHIPPED)
    assert ask("create_return_voucher", "1", **A_RETURN)["error"] == error
    assert ask("lookup_order", "1")["lines"][0]["returnable_quantity"] == 0
    assert chat.start_return("1", {1: 1}).status_code == 409
    assert Entry.objects.filter(event=Event.TOOL_CALLED).latest("pk").data["rule"] == error


def test_a_voucher_is_left_out_and_the_refund_is_not_taken_for_its_own(chat, ask, admin):
    voucher = voucher_for(add_unshipped(), "refund")
    card = confirm(chat, ask("cancel_order", "1"))
    assert (card["amount"], row_of(card).review_reasons) == ("35.00", ["has_vouchers"])
    decide(admin, card, "approve", seen_cents=35_00)
    decide(admin, card, "done")

    balance = balance_of(add_unshipped(status="cancelled", shop_refunds_cents=35_00))
    assert (balance.unexplained_cents, balance.remaining_cents) == (0, 0)
    assert due_on(Voucher.objects.get(pk=voucher.pk)).money_cents == 30_00


def test_an_order_that_ships_before_the_click_can_be_returned_from_the_same_day(chat, ask, signed_in):
    add_unshipped()
    card = ask("cancel_order", "1")
    add_unshipped(**SHIPPED)

    assert "You can return it instead" in confirm(chat, card)["detail"]
    assert "Return items from this order" in signed_in("ana@example.com").get(f"/chat/{chat.id}/").text
    Request.objects.update(asked_at=(asked_at := timezone.now() - timedelta(days=1)))
    assert row_of(chat.confirm(chat.start_return("1", {1: 2}).json()).json()).asked_at == asked_at
    assert not Withdrawal.objects.waiting().exists()


@pytest.mark.parametrize(("cents", "decision"), [(60_00, "impossible"), (300_00, "refuse")])
def test_the_withdrawal_outlives_a_parcel_that_leaves_meanwhile(chat, ask, admin, cents, decision):
    add_unshipped("1", cents)
    card = confirm(chat, ask("cancel_order", "1"))
    add_unshipped("1", cents, **SHIPPED)
    if decision == "impossible":
        assert "has changed since you opened this page" in decide(admin, card, "done")
        assert "refund nothing" in admin.get(page_of(card)).text
    decide(admin, card, decision, reason="It has left.", seen_doubts="shipped")

    assert chat.texts("notice")[-1].endswith("It has left.")
    assert Withdrawal.objects.waiting().get().stated_at == row_of(card).asked_at
    returned = row_of(chat.confirm(chat.start_return("1", {1: 1}).json()).json())
    assert "decided_before" not in returned.review_reasons
    assert not Withdrawal.objects.waiting().exists()


def test_staff_are_not_led_to_refund_twice(chat, ask, admin):
    add_unshipped()
    card = confirm(chat, ask("cancel_order", "1"))
    add_unshipped(status="cancelled", shop_refunds_cents=65_00)
    page = admin.get(page_of(card)).text

    assert "Do not pay that again" in page and "Refund no money" in page
    decide(admin, card, "done")
    assert row_of(card).state == "completed"


def test_an_erasure_forgives_no_refund(chat, ask, admin):
    add_unshipped()
    card = confirm(chat, ask("cancel_order", "1"))
    erase_on_request(Holdings.of(Customer.objects.get()), actor=SYSTEM)

    assert "Refund €65.00" in admin.get(page_of(card)).text
    decide(admin, card, "done")
    assert row_of(card).state == "completed"
    assert admin.get(page_of(card)).status_code == 200


def test_a_former_owners_cancellation_holds_and_stays_unseen(chat, model, ask):
    add_unshipped()
    confirm(chat, ask("cancel_order", "1"))
    add_unshipped(email=OTHER_EMAIL)
    model.will(call("cancel_order", order_number="1"), say("Sorry."))

    assert Chat(OTHER_EMAIL).say("Cancel it.")["requests"] == []
    assert model.results[-1].keys() == {"error", "message"}


def test_an_expired_voucher_is_not_revived_over_a_cancellation(chat, model, ask):
    add_order("1", 60_00)
    chat.claim(model, "1", {1: 1})
    Voucher.objects.update(state="expired")
    Order.objects.update(status="pending")
    Order.objects.get().shipments.all().delete()
    assert confirm(chat, ask("cancel_order", "1"))["state"] == "under_way"

    with pytest.raises(VoucherConflict, match="excludes"):
        receive_goods(Voucher.objects.get(), {1: 1}, actor=SYSTEM)
    assert Voucher.objects.get().state == "expired"


@pytest.mark.parametrize("rival", ["cancellation", "return"])
def test_of_two_rivals_confirmed_together_one_stands(chat, ask, rival):
    add_unshipped()
    first = row_of(ask("cancel_order", "1"))
    second = row_of(ask("create_return_voucher", "1", **A_RETURN)) if rival == "return" else copy(first)
    if rival == "cancellation":
        second.pk, second._state.adding = uuid.uuid4(), True
        second.save()
    Request.objects.update(state="proposed")  # The second card had replaced the first.
    at_once(*(partial(gate.confirm, each, "refund", actor=first.customer.actor) for each in (first, second)))

    assert sorted(each.is_open for each in Request.objects.all()) == [False, True]


def test_of_two_staff_who_close_a_task_together_one_wins(chat, ask, agent):
    add_unshipped()
    task = row_of(confirm(chat, ask("cancel_order", "1")))
    ends = at_once(
        partial(gate.finish_task, task, staff=agent), partial(gate.give_up_task, task, "No.", staff=agent)
    )

    assert sorted(type(each).__name__ for each in ends) == ["Conflict", "Request"]
    assert bool(Order.objects.get().cancellation) == (Request.objects.get().state == "completed")


def test_its_receipt_says_who_did_what(chat, ask, admin, signed_in):
    add_unshipped("1", 300_00)
    card = ask("cancel_order", "1")
    path = f"/requests/{card['id']}/receipt"
    assert chat.send("GET", path).status_code == 404
    confirm(chat, card)
    decide(admin, card, "approve", seen_cents=305_00)
    decide(admin, card, "done")

    receipt = chat.send("GET", path).json()
    assert [(step["name"], step["by"]) for step in receipt["steps"]] == [
        ("proposed", "assistant"),
        ("confirmed", "customer"),
        ("approved", "staff"),
        ("done", "staff"),
    ]
    assert (receipt["amount"], receipt["threshold"]["is_within"]) == ("305.00", False)
    assert admin.get(f"/admin/assistant/request/{card['id']}/receipt/").text.count("admin, account") == 2
    own = signed_in("ana@example.com").get(f"/chat{path}/").text
    assert "Marked as done by our team." in own and "admin, account" not in own


@pytest.mark.parametrize(
    ("cups", "shown", "went_back"),
    [
        (1, {}, "35.00"),
        (1, {"status": "cancelled", "shop_refunds_cents": 35_00}, "35.00"),
        (3, {}, "65.00"),
        (3, {"status": "cancelled", "shop_refunds_cents": 95_00}, "95.00"),
    ],
)
def test_the_customer_is_told_what_went_back_of_a_repriced_order(
    chat, ask, admin, mailbox, cups, shown, went_back
):
    add_unshipped(lines=[LineRecord("Cup", 2, 30_00)])
    card = confirm(chat, ask("cancel_order", "1"))
    add_unshipped(lines=[LineRecord("Cup", cups, 30_00)], **shown)
    staff = User.objects.filter(is_staff=True).first()
    finish_task(row_of(card), staff=staff, seen_warnings=["repriced"])
    run_jobs()
    assert f"Your order is cancelled, and €{went_back} goes back" in mailbox.texts[-1]
    assert ask("lookup_order", "1")["refund"]["amount"] == row_of(card).amount == went_back


def test_its_buttons_say_what_they_do(chat, ask, signed_in):
    add_unshipped()
    ask("cancel_order", "1")
    page = signed_in(EMAIL).get(f"/chat/{chat.id}/").text
    assert "Confirm the cancellation" in page and "Keep my order" in page
    assert "Cancel this request" not in page
