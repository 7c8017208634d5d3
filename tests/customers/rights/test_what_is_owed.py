"""An erasure forgives no withdrawal, and takes nobody else's orders out of an upload."""

import uuid

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from assistant import gate
from assistant.audit.verification import verify
from assistant.conversations.withdrawals import state_withdrawal
from assistant.customers.rights.conversations import erase_with_copies
from assistant.integrations.uploads import actions as uploads
from assistant.models import ERASED, Conversation, Request, Upload, Withdrawal
from orders.actors import SYSTEM, Actor
from orders.models import Order, Voucher
from tests.customers.rights.test_erasure import erase, is_stored
from tests.customers.rights.test_retention import applied
from tests.support.jobs import run_jobs
from tests.support.scripted import call, say, voucher_arguments
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order


def state(number, items=""):
    typed = {"name": "Ana Roy", "email": EMAIL, "order_number": number, "items": items}
    return state_withdrawal(uuid.uuid4(), **typed, language="en", address="")


def change_of_mind(chat, model):
    arguments = voucher_arguments("1") | {"reason": "changed_mind", "comment": "My secret"}
    model.will(call("create_return_voucher", **arguments), say("See the card."))
    return chat.say("I withdraw from order 1.")["requests"][-1]


def erase_the_conversation():
    erase_with_copies(Conversation.objects.get(), actor=SYSTEM)


@pytest.mark.parametrize("typed", ["#1", "mistyped"])
def test_a_waiting_withdrawal_is_paid_after_the_erasure(transactional_db, agent, signed_in, typed):
    withdrawal = state(typed, "The bowl, for Ana Roy")  # Before its order is imported.
    order = add_order("1", 20_00)
    desk, page = signed_in(agent), reverse("admin:assistant_withdrawal_change", args=[withdrawal.pk])

    assert "Withdrawals still owed: 1" in erase()

    assert not is_stored(EMAIL) and not is_stored("Ana Roy")
    assert page in desk.get(reverse("admin:assistant_withdrawal_changelist")).text
    if typed == "mistyped":
        assert list(desk.get(page).context["candidates"]) == [order]
        desk.post(page, {"step": "link", "order": order.pk})
    shown = desk.get(page)
    assert "The bowl" in shown.text
    desk.post(page, {"step": "return", **dict.fromkeys(shown.context["units"].fields, 1)})
    assert Voucher.objects.get().amount_cents == 20_00
    assert not Withdrawal.objects.waiting().exists() and not is_stored("The bowl")
    verify()


@pytest.mark.parametrize("erasing", [erase, erase_the_conversation])
def test_a_confirmed_withdrawal_still_awaits_its_approval(chat, model, agent, erasing):
    add_order("1", 240_00)
    chat.confirm(change_of_mind(chat, model))

    erasing()

    assert not is_stored("My secret")
    gate.approve(Request.objects.get(), seen_cents=240_00, staff=agent)
    assert (Voucher.objects.get().amount_cents, Request.objects.get().fingerprint) == (240_00, "")


@pytest.mark.parametrize("erasing", [erase, erase_the_conversation])
def test_an_open_card_for_a_change_of_mind_goes_to_staff(chat, model, erasing):
    order = add_order("1", 20_00)
    change_of_mind(chat, model)

    erasing()

    withdrawal = Withdrawal.objects.waiting().get()
    assert (withdrawal.is_possible, withdrawal.order, withdrawal.request.state) == (True, order, "cancelled")
    assert withdrawal.items != ERASED


def test_retention_spares_someone_whose_withdrawal_waits(transactional_db):
    state("1")
    add_order("1", 20_00, days_ago=1200)

    assert EMAIL in applied(800, customers=365)
    assert Withdrawal.objects.waiting().exists()


@pytest.mark.parametrize("is_previewed", [True, False])
def test_a_pending_upload_is_imported_without_them(transactional_db, agent, is_previewed):
    add_order("1", 20_00, name="Ana Roy")
    actor, today = Actor("staff", agent.pk), timezone.localdate()
    rows = [
        "order_number,email,name,ordered_at,title,quantity,unit_price,phone",
        f"2,{EMAIL},Ana Roy,{today},Bowl,1,10,ana-phone",
        f"3,{OTHER_EMAIL},Ben Ito,{today},Bowl,1,10,ben-phone",
        f"4,{EMAIL};x,Ana Roy,{today},Bowl,1,10,",
    ]
    uploads.receive(
        SimpleUploadedFile("orders.csv", "\n".join(rows[: 3 + is_previewed]).encode()), actor=actor
    )
    if is_previewed:
        run_jobs()

    erase()

    run_jobs()
    report = str(Upload.objects.get().findings)
    assert OTHER_EMAIL in report and not any(each in report for each in (EMAIL, "Ana Roy", "ana-phone"))
    uploads.start_import(Upload.objects.get(), actor=actor)
    run_jobs()
    assert sorted(Order.objects.values_list("number", flat=True)) == ["1", "3"]
    assert not is_stored("ana-phone") and not is_stored("Ana Roy")
