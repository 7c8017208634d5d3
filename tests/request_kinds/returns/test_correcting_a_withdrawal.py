"""A statement that was linked to the wrong order or closed by mistake, or whose voucher came to nothing."""

import uuid
from datetime import timedelta

import pytest
from django.utils import timezone

from assistant.conversations.withdrawals import state_withdrawal
from assistant.customers.rights.holdings import Holdings
from assistant.models import Request, Withdrawal
from orders.actions.settlements import expire_vouchers
from orders.models import Voucher
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order


def stated(email=EMAIL, number="1"):
    said = {"name": "Ana", "email": email, "order_number": number, "items": "", "language": "en"}
    return state_withdrawal(uuid.uuid4(), address="192.0.2.1", **said)


@pytest.fixture
def handle(desk):
    def take_step(step=None, **form):
        page = f"/admin/assistant/withdrawal/{Withdrawal.objects.earliest('stated_at').pk}/change/"
        client = desk.client
        return (client.post(page, {"step": step, **form}, follow=True) if step else client.get(page)).text

    return take_step


def test_the_wrong_order_keeps_neither_the_statement_nor_its_date(chat, model, handle):
    wrong, right = add_order("1", 80_00), add_order("2", 80_00, email=OTHER_EMAIL)
    stated("ana.at.work@example.com", "two")
    Withdrawal.objects.update(stated_at=(stated_at := timezone.now() - timedelta(days=3)))
    handle("link", order=wrong.pk)
    chat.propose(model, "1", reason="changed_mind")
    assert Request.objects.get().asked_at == stated_at

    handle("unlink")
    assert Withdrawal.objects.values_list("order", "customer").get() == (None, None)
    assert not Withdrawal.about(wrong) and not Holdings.at(EMAIL).withdrawals.exists()
    assert Request.objects.get().asked_at > stated_at
    handle("link", order=wrong.pk), handle("link", order=right.pk)
    assert Withdrawal.objects.values_list("order", "customer").get() == (right.pk, right.customer_id)


def test_a_return_made_on_the_wrong_order_must_be_stopped_first(handle, desk):
    wrong, right = add_order("1", 80_00), add_order("2", 80_00, email=OTHER_EMAIL)
    stated()
    handle("return", line_1=1)
    assert "First cancel or refuse" in handle("link", order=right.pk)
    assert Withdrawal.objects.get().order == wrong
    desk("cancel", reason="Not yours.")
    handle("link", order=right.pk), handle("return", line_1=1)
    assert Voucher.objects.live().get().order == right


def test_one_marked_as_handled_can_be_reopened(handle):
    add_order("1", 80_00)
    stated()
    assert "If this was a mistake" in handle("handled")
    assert not Withdrawal.objects.waiting().exists()
    assert "Make the return" in handle("reopen")
    assert Withdrawal.objects.waiting().get().is_waiting


@pytest.mark.parametrize("refunded_cents", [0, 80_00])
def test_a_cancelled_voucher_leaves_it_to_handle_unless_the_shop_has_refunded(handle, desk, refunded_cents):
    add_order("1", 80_00)
    stated()
    handle("return", line_1=1)
    add_order("1", 80_00, shop_refunds_cents=refunded_cents)
    desk("cancel", reason="A slip.")
    assert "Granted" not in handle()
    assert (
        Withdrawal.objects.waiting().exists() == Withdrawal.objects.get().is_waiting == (not refunded_cents)
    )
    desk("restore")
    assert not Withdrawal.objects.waiting().exists()


def test_an_expired_voucher_reads_so_and_is_no_work(handle):
    add_order("1", 80_00)
    stated()
    handle("return", line_1=1)
    Voucher.objects.update(send_by=timezone.localdate() - timedelta(days=15))
    expire_vouchers()
    assert "Voucher expired" in (page := handle()) and "Granted" not in page
    assert not Withdrawal.objects.waiting().exists()
