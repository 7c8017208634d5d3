from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from assistant.models import Entry, Event, Job, Mail, Request, Withdrawal
from orders.models import Voucher
from tests.support.clock import later
from tests.support.customers import run_due_turns
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.scripted import say, voucher_call
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order, add_staff

pytestmark = pytest.mark.django_db(transaction=True)


def state(language="en", **typed):
    form = {"name": "Ana", "email": EMAIL, "order_number": "n° 1042", "visit": "1"} | typed
    return Client().post("/withdrawal/", form, follow=True, headers={"Accept-Language": language})


def staff_page():
    return f"/admin/assistant/withdrawal/{Withdrawal.objects.latest('stated_at').pk}/change/"


def test_the_page_bears_the_laws_labels_and_mails_a_dated_receipt(client, mailbox):
    order = add_order("1042", 80_00)
    page = client.get("/withdrawal/", headers={"Accept-Language": "fr"}).text
    assert "Renoncer au contrat ici" in page and "Confirmer la rétractation" in page

    shown = state("fr", email=EMAIL.upper(), name="Ana\r\nBcc: x@example.com", items="Le <b>vase</b>").text
    run_jobs()
    withdrawal = Withdrawal.objects.get()
    time = f"{timezone.localtime(withdrawal.stated_at):%Y, %H:%M:%S}"
    assert withdrawal.order == order
    assert time in shown and "<b>vase" not in shown
    [message], [text] = mailbox.messages, mailbox.texts
    assert (message["To"], message["Bcc"]) == (EMAIL, None)
    assert "rétractation" in message["Subject"]
    assert time in text and "Le <b>vase</b>" in text and "n° 1042" in text


def test_the_page_does_not_tell_whose_order_exists(mailbox):
    add_order("1042", 80_00, email=OTHER_EMAIL)
    add_order("1043", 80_00)
    pages = [state(order_number=number).text.partition("<dt>Order")[2] for number in ("1042", "1043", "1044")]
    assert len({page.partition("</dd>")[2] for page in pages}) == 1
    assert [each.order_id is None for each in Withdrawal.objects.order_by("order_number")] == [
        True,
        False,
        True,
    ]


def test_a_double_click_is_one_statement_and_going_back_for_another_order_is_two():
    state(), state(), state(order_number="1043")
    assert Withdrawal.objects.count() == Mail.objects.count() == 2


@pytest.mark.parametrize("typed", [{"name": " "}, {"email": "ana"}, {"items": "x" * 2001}, {"name": "\x00"}])
def test_a_faulty_form_comes_back_with_what_was_typed(typed):
    page = state(**typed).text
    assert "errorlist" in page and "n° 1042" in page
    assert not Withdrawal.objects.exists()


def test_the_page_is_no_way_to_flood_an_inbox_or_the_staff(settings):
    settings.WITHDRAWALS_PER_ADDRESS = 7
    statuses = [state(order_number=str(number)).status_code for number in range(8)]
    assert statuses == [200] * 7 + [429]
    assert (Withdrawal.objects.count(), Mail.objects.count()) == (7, 5)


def test_staff_make_the_return_weeks_later_and_the_statements_day_counts(agent, signed_in, mailbox):
    state("fr")
    add_order("1042", 80_00, shipping_cents=5_00, days_ago=13)  # Imported after the statement.
    with later(days=20):
        client = signed_in(agent)
        assert "stated in time" in client.get(staff_page()).text
        for _click in range(2):
            client.post(staff_page(), {"step": "return", "line_1": 1})
    voucher, withdrawal = Voucher.objects.get(), Withdrawal.objects.get()
    assert (voucher.remedy, voucher.amount_cents, voucher.language) == ("refund", 85_00, "fr")
    assert (voucher.asked_at, withdrawal.handled_by) == (withdrawal.stated_at, agent)
    run_jobs_later()
    assert voucher.code in "".join(mailbox.texts)


def test_a_large_withdrawal_still_needs_approval_and_an_operator_cannot_make_it(agent, signed_in):
    add_order("1042", 240_00)
    state()
    form = {"step": "return", "line_1": 1}
    assert signed_in(add_staff("operator", "Operators")).post(staff_page(), form).status_code == 403
    signed_in(agent).post(staff_page(), form)
    assert Request.objects.get().state == "awaiting_approval"


@pytest.mark.parametrize(("items", "outcome"), [("", "completed"), ("One of them", "awaiting_approval")])
def test_a_statement_for_the_whole_order_counts_in_a_later_chat(chat, model, items, outcome):
    add_order("1042", 80_00, days_ago=13)
    state(items=items)
    with later(days=10):
        assert chat.claim(model, "1042", reason="changed_mind")["state"] == outcome


def test_in_the_chat_the_message_counts_however_late_the_turn_and_the_receipt_bears_it(chat, model, mailbox):
    add_order("1042", 80_00, days_ago=13)
    chat.post("I withdraw from my order.")
    chat.post("It is 1042.")
    stated_at = Entry.objects.filter(event=Event.MESSAGE_RECEIVED).earliest("pk").at
    with later(days=10):
        model.will(voucher_call("1042", reason="changed_mind"), say("See the card."))
        run_due_turns()
        card = chat.read()["requests"][0]
        assert [chat.confirm(card).json()["state"] for _click in range(2)] == ["completed"] * 2
        run_jobs()
    assert Withdrawal.objects.get().stated_at == stated_at
    assert sum(f"{timezone.localtime(stated_at):%Y, %H:%M:%S}" in text for text in mailbox.texts) == 1


def test_an_earlier_talk_about_something_else_is_no_statement(chat, model):
    add_order("1042", 80_00, days_ago=13)
    model.will(say("Hello."))
    chat.say("Hello")
    with later(days=10):
        assert chat.claim(model, "1042", reason="changed_mind")["state"] == "awaiting_approval"
    assert Withdrawal.objects.get().stated_at > timezone.now() + timedelta(days=9)


def test_a_card_left_to_expire_keeps_the_day_of_its_statement(chat, model):
    add_order("1042", 80_00, days_ago=13)
    chat.propose(model, "1042", reason="changed_mind")
    with later(days=10):
        assert chat.claim(model, "1042", reason="changed_mind")["state"] == "completed"


def test_a_receipt_waits_for_a_mail_server_and_then_for_it_to_accept(mailbox, settings, signed_in):
    settings.EMAIL_URL = ""
    assert "print or save" in state().text
    run_jobs()
    admin = signed_in(add_staff("admin"))
    with later(hours=1):
        assert "receipts are not going out" in admin.get("/admin/").text

    settings.EMAIL_URL, mailbox.refusal = mailbox.url, "451 Later"
    run_jobs_later()
    assert "refused the recipient (451)" in admin.get("/admin/assistant/mail/").text
    mailbox.refusal = "550 No such user"
    run_jobs_later()
    assert Job.objects.get().due_at is None
    mailbox.refusal = ""
    admin.post("/admin/assistant/mail/", {"again": 1})
    run_jobs(), run_jobs_later()
    assert len(mailbox.messages) == 1
