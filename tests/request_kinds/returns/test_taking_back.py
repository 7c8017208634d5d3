"""Slips at the returns desk, and what the customer and the shop hear once they are put right."""

from datetime import timedelta

import pytest
from django.utils import timezone

from assistant.gate.rules import change_rules
from assistant.models import Entry, Request, SettlementStep
from assistant.request_kinds.returns import undoing
from assistant.tools.request_facts import standing_of
from orders.actions.settlements import VoucherConflict
from orders.actors import SYSTEM
from orders.dues import due_on
from orders.models import Voucher
from tests.support.forms import open_form
from tests.support.jobs import run_jobs
from tests.support.shop import add_order
from tests.support.staff_requests import make_gesture

SLIP = {"reason": "The wrong voucher, 100%.", "is_checked": "on"}


@pytest.fixture
def voucher(chat, model):
    add_order("1", (2, 40_00), shipping_cents=5_00)
    chat.claim(model, "1", {1: 2})
    return Voucher.objects.get()


def figures(voucher):
    voucher.refresh_from_db()
    return voucher.state, voucher.amount_cents, voucher.lines.get().quantity


def test_counts_edited_before_settling_are_saved_and_nothing_is_paid_at_the_old_amount(voucher, desk):
    assert "Mark as refunded: €85.00" in (page := desk("receive", line_1=2))
    assert page.index('value="receive"') < page.index('value="settle"')  # Enter presses the first.
    address = f"/admin/orders/voucher/{voucher.pk}/change/"
    open_form(desk.client, address, "[value=settle]").send(step="settle", line_1=1)
    assert figures(voucher) == ("received", 85_00, 2)
    assert "nothing is settled yet" in (page := desk(None)) and "Mark as refunded: €40.00" in page
    open_form(desk.client, address, "[value=settle]").send(step="settle")
    assert figures(voucher) == ("settled", 40_00, 1)


def test_a_wrong_refund_and_a_wrong_receipt_are_taken_back_and_the_real_ones_are_told(
    chat, voucher, desk, mailbox
):
    desk("receive", line_1=1)
    desk("settle", seen_cents=40_00, is_paid_elsewhere="on")
    desk("take_back_settlement", reason="Unchecked.")
    assert figures(voucher) == ("settled", 40_00, 1)

    assert "told in the chat and by mail" in desk("take_back_settlement", **SLIP)
    run_jobs()
    assert figures(voucher) == ("received", 85_00, 2) and not voucher.paid_elsewhere_cents
    for told in (chat.texts("notice")[-1], mailbox.texts[-1]):
        assert "marked your refund as paid by mistake" in told and SLIP["reason"] in told
    desk("take_back_receipt")
    assert "received by mistake" in chat.texts("notice")[-1] and figures(voucher)[0] == "issued"

    desk("receive", line_1=2)
    desk("settle", seen_cents=85_00)
    run_jobs()
    for told in (chat.texts("notice")[-1], mailbox.texts[-1]):
        assert "We refunded €85.00" in told and "Correction" not in told
    assert "Settlement taken back" in desk.client.get(f"/admin/orders/voucher/{voucher.pk}/receipt/").text


def test_a_receipt_taken_back_gives_the_customer_their_days_again(voucher, desk):
    desk("receive", line_1=2)
    Voucher.objects.update(received_at=timezone.now() - timedelta(days=40))
    desk("take_back_receipt")
    assert Voucher.objects.get().send_by == voucher.send_by + timedelta(days=40)


@pytest.mark.parametrize("is_from_the_first_release", [False, True])
def test_units_that_were_freed_and_claimed_again_stay_with_their_new_voucher(
    chat, model, voucher, desk, is_from_the_first_release
):
    desk("receive", line_1=1)
    desk("settle", seen_cents=40_00)
    chat.claim(model, "1", {1: 1})
    if is_from_the_first_release:
        Voucher.objects.update(terms_before_settlement=None)
    desk("take_back_settlement", voucher, **SLIP)
    assert figures(voucher) == ("received", 40_00, 1) and due_on(voucher).amount_cents == 40_00


def test_a_refund_that_the_shop_shows_cannot_be_taken_back(voucher, desk):
    desk("receive", line_1=2)
    desk("settle", seen_cents=85_00)
    add_order("1", (2, 40_00), shipping_cents=5_00, shop_refunds_cents=85_00)
    assert "the money has left" in desk("take_back_settlement", **SLIP)
    assert figures(voucher)[0] == "settled"


def test_a_credit_can_be_taken_back_only_until_the_customer_has_its_code(chat, model, desk):
    add_order("1", 80_00, 5_00)
    chat.confirm(chat.propose(model, "1", reason="missing"), "store_credit")
    told = chat.texts("notice")
    desk("settle", seen_cents=80_00)
    desk("take_back_settlement", is_checked="on")
    assert Voucher.objects.values_list("state", "credit_code").get() == ("issued", "")
    assert chat.texts("notice") == told
    desk("settle", seen_cents=80_00)
    desk("made_by_hand")
    assert "may have spent it" in desk("take_back_settlement", **SLIP)
    assert Voucher.objects.get().state == "settled"


def test_a_connectors_step_stands_if_it_did_it_and_stops_again_if_staff_only_said_so(voucher, desk):
    desk("receive", line_1=2)
    desk("settle", seen_cents=85_00)
    step = voucher.steps.create(write="refund", state="done", cents=85_00, details={}, may_be_done=True)
    with pytest.raises(VoucherConflict, match="Comptoir did this in your shop"):
        undoing.take_back_settlement(voucher, "A slip.", actor=SYSTEM)
    SettlementStep.objects.update(state="done_by_hand")
    undoing.take_back_settlement(voucher, "A slip.", actor=SYSTEM)
    step.refresh_from_db()
    assert (figures(voucher)[0], step.state, step.may_be_done) == ("settling", "stopped", True)


def test_a_cancelled_vouchers_request_is_not_granted_until_it_is_restored(chat, voucher, desk):
    assert "Cancelled by mistake?" in desk("cancel", reason="Nothing came.")
    request = Request.objects.get()
    assert chat.read()["requests"][-1]["state_label"] == "Voucher cancelled"
    assert "no_longer_granted" in standing_of(request)
    for address in (f"request/{request.pk}/change/", "request/?state=all", f"conversation/{chat.id}/change/"):
        page = desk.client.get(f"/admin/assistant/{address}").text
        assert ">Voucher cancelled</span>" in page and ">Granted</span>" not in page, address

    desk("restore")
    assert figures(voucher) == ("issued", 85_00, 2) and not voucher.cancel_reason
    assert "valid again" in chat.texts("notice")[-1]
    assert chat.read()["requests"][-1]["state_label"] == "Granted"
    assert Entry.objects.get(event="voucher.reinstated").data["was"] == "cancelled"


def test_no_voucher_is_restored_over_a_waiting_request_or_the_supervisors_threshold(
    chat, model, voucher, desk
):
    desk("cancel", reason="Nothing came.")
    change_rules(actor=SYSTEM, supervisor_above_cents=50_00)
    assert "Only a supervisor" in desk("restore")
    change_rules(actor=SYSTEM, supervisor_above_cents=None)
    chat.claim(model, "1", {1: 1})
    assert "on another voucher by now" in desk("restore")
    assert figures(voucher)[0] == "cancelled"


def test_room_that_a_settlement_freed_is_not_used_twice_without_a_supervisor(agent, voucher, desk):
    change_rules(actor=SYSTEM, supervisor_above_cents=100_00)
    desk("receive", line_1=1)
    desk("settle", seen_cents=40_00)
    make_gesture(add_order("2", 60_00), 60_00, "refund", "Sorry.", staff=agent)
    assert "Only a supervisor" in desk("take_back_settlement", voucher, **SLIP)
    assert figures(voucher) == ("settled", 40_00, 1)
    undoing.take_back_settlement(voucher, "A slip.", actor=SYSTEM, is_supervisor=True)
    assert figures(voucher) == ("received", 85_00, 2)


def test_a_reason_typed_before_approving_reaches_the_customer(chat, model, desk, mailbox):
    add_order("1", 300_00)
    chat.claim(model, "1")
    address = f"/admin/assistant/request/{Request.objects.get().pk}/change/"
    open_form(desk.client, address, "[value=approve]").send(decision="approve", reason="Sorry for the lamp.")
    run_jobs()
    receipt = desk.client.get(f"/admin/orders/voucher/{Voucher.objects.get().pk}/receipt/").text
    for told in (chat.texts("notice")[-1], mailbox.texts[-1], desk.client.get(address).text, receipt):
        assert "Sorry for the lamp." in told


def test_staff_are_not_promised_a_mail_or_a_chat_that_does_not_exist(voucher, desk, settings):
    settings.EMAIL_URL = ""
    assert "in the chat only" in desk("receive", line_1=2)
    Request.objects.update(conversation=None)
    assert "The customer is not told" in desk("take_back_receipt")
