from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from assistant.models import Entry, Event, Job, Mail, Request, Withdrawal
from assistant.request_kinds.returns.reasons import is_withdrawal
from orders.models import Voucher
from tests.support.clock import later
from tests.support.customers import Chat, run_due_turns
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.scripted import call, say, voucher_call
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order

pytestmark = pytest.mark.django_db(transaction=True)


def state(language="en", **typed):
    form = {"name": "Ana", "email": EMAIL, "order_number": "n° 1042", "visit": "1"} | typed
    return Client(enforce_csrf_checks=True).post(
        "/withdrawal/", form, follow=True, headers={"Accept-Language": language}
    )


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


def test_a_large_withdrawal_still_needs_approval_and_an_operator_cannot_make_it(agent, signed_in, operator):
    add_order("1042", 240_00)
    state()
    form = {"step": "return", "line_1": 1}
    assert operator.post(staff_page(), form).status_code == 403
    signed_in(agent).post(staff_page(), form)
    assert Request.objects.get().state == "awaiting_approval"


@pytest.mark.parametrize(("items", "outcome"), [("", "completed"), ("One of them", "awaiting_approval")])
def test_a_statement_for_the_whole_order_counts_in_a_later_chat(chat, model, items, outcome):
    state(items=items)
    add_order("1042", 80_00, days_ago=13)
    model.will(call("lookup_order", order_number="1042"), say("It is with our team."))
    chat.say("Where is my refund?")
    assert model.results[-1]["withdrawal_with_staff_since"] == str(timezone.localdate())
    with later(days=10):
        assert chat.claim(model, "1042", reason="changed_mind")["state"] == outcome
    assert not Withdrawal.objects.waiting().exists()


def test_staff_find_the_order_of_a_statement_made_from_another_address(agent, signed_in):
    order = add_order("#1042", 80_00, email=OTHER_EMAIL)
    state(order_number="1042")
    client = signed_in(agent)
    assert OTHER_EMAIL in client.get(staff_page()).text
    client.post(staff_page(), {"step": "link", "order": order.pk})
    client.post(staff_page(), {"step": "return", "line_1": 1})
    assert Voucher.objects.get().customer.email == OTHER_EMAIL


def test_a_trial_cannot_withdraw_for_the_real_customer(mailbox, admin):
    add_order("1042", 80_00)
    admin.post("/admin/trial/", {"email": EMAIL})
    admin.post("/withdrawal/", {"name": "Ana", "email": EMAIL, "order_number": "1042"})
    assert Withdrawal.objects.get().customer.is_trial
    assert not Mail.objects.exists()
    assert admin.get("/admin/").context["waiting_withdrawals"] == 0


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


@pytest.mark.parametrize(
    ("text", "is_statement"),
    [
        ("I hereby withdraw from the contract", True),
        ("I withdraw from my order 1042", True),
        ("Je renonce au contrat", True),
        ("Je renonce à ma commande 1042", True),
        ("Je vous notifie par la présente ma rétractation du contrat", True),
        ("What if I withdraw from the contract?", False),
        ("Je ne renonce pas à ma commande 1042", False),
    ],
)
def test_the_built_in_model_knows_a_statement_in_the_laws_words(text, is_statement):
    add_order("1042", 80_00)
    Chat().say(text)
    assert any(is_withdrawal(card) for card in Request.objects.all()) is is_statement


def test_the_built_in_model_knows_of_a_statement_made_on_the_page():
    add_order("1042", 80_00)
    state()
    chat = Chat(lang="fr")
    chat.say("Où en est ma rétractation ?")
    assert "Nous avons enregistré votre rétractation" in chat.texts("assistant")[-1]


def test_an_earlier_talk_about_something_else_is_no_statement(chat, model):
    add_order("1042", 80_00, days_ago=13)
    model.will(say("Hello."))
    chat.say("Hello")
    with later(days=10):
        assert chat.claim(model, "1042", reason="changed_mind")["state"] == "awaiting_approval"
    assert Withdrawal.objects.get().stated_at > timezone.now() + timedelta(days=9)


def test_a_card_left_open_reaches_staff_with_no_receipt_and_keeps_its_day(chat, model, agent, signed_in):
    add_order("1042", 80_00, days_ago=13)
    chat.propose(model, "1042", reason="changed_mind")
    assert not Withdrawal.objects.exists()
    with later(days=10):
        run_due_turns()
        possible = Withdrawal.objects.waiting().get()
        assert possible.is_possible and not Mail.objects.exists()
        assert "Possible withdrawal" in signed_in(agent).get(staff_page()).text
        assert Client().get(f"/withdrawal/{possible.pk}/").status_code == 404
        assert chat.claim(model, "1042", reason="changed_mind")["state"] == "completed"
    stated = Withdrawal.objects.get()
    assert (stated.stated_at, stated.is_possible, stated.is_waiting) == (possible.stated_at, False, False)
    assert Mail.objects.get().withdrawal == stated


def test_staff_make_the_return_of_a_possible_withdrawal_and_no_receipt_goes(chat, model, agent, signed_in):
    add_order("1042", 80_00, days_ago=13)
    chat.propose(model, "1042", reason="changed_mind")
    with later(days=10):
        run_due_turns()
        signed_in(agent).post(staff_page(), {"step": "return", "line_1": 1})
    assert Voucher.objects.get().asked_at == Withdrawal.objects.get().stated_at
    assert not Withdrawal.objects.waiting().exists() and not Mail.objects.exists()


def test_a_later_return_of_the_same_units_closes_a_possible_withdrawal(chat, model):
    add_order("1042", 80_00, 10_00)
    chat.propose(model, "1042", reason="changed_mind")
    with later(days=2):
        run_due_turns()
        chat.claim(model, "1042", reason="damaged")
    assert Withdrawal.objects.get().handled_at and not Mail.objects.exists()


@pytest.mark.parametrize("ending", ["declined", "withdrawn", "replaced", "corrected"])
def test_a_card_that_was_not_left_open_is_no_withdrawal(chat, model, ending):
    add_order("1042", 80_00)
    card = chat.propose(model, "1042", reason="changed_mind")
    if ending == "declined":
        chat.cancel(card)
    elif ending == "withdrawn":
        model.will(call("withdraw_proposal"), say("Very well."))
        chat.say("I will keep it.")
    elif ending == "replaced":
        chat.propose(model, "1042", reason="damaged")
    else:
        chat.correct(card, {1: 1}, reason="damaged")
    with later(days=2):
        run_due_turns()
    assert not Request.objects.filter(state="proposed").exists()
    assert not Withdrawal.objects.exists() and not Mail.objects.exists()


@pytest.mark.parametrize(("first", "last"), [("damaged", "changed_mind"), ("changed_mind", "damaged")])
def test_the_reason_at_confirmation_decides_and_the_message_dates_it(chat, model, first, last):
    add_order("1042", 80_00, 10_00, days_ago=14)
    card = chat.propose(model, "1042", reason=first)
    with later(hours=23, minutes=59):
        corrected = chat.correct(card, {2: 1}, reason=last).json()
        assert chat.confirm(corrected).json()["state"] == "completed"
    sent_at = Entry.objects.get(event=Event.MESSAGE_RECEIVED).at
    expected = [(sent_at, "1 × Item 2")] if last == "changed_mind" else []
    assert list(Withdrawal.objects.values_list("stated_at", "items")) == expected
    assert Mail.objects.count() == len(expected)


def test_a_new_price_is_no_possible_withdrawal(chat, model):
    add_order("1042", 80_00)
    card = chat.propose(model, "1042", reason="changed_mind")
    add_order("1042", 70_00)
    assert chat.confirm(card).status_code == 409
    assert not Withdrawal.objects.exists()


@pytest.mark.parametrize("is_confirmed", [True, False])
def test_a_statement_that_has_its_receipt_stays_one_and_gets_no_second(chat, model, is_confirmed):
    add_order("1042", 80_00)
    card = chat.propose(model, "1042", reason="changed_mind")
    request = Request.objects.get()
    about = {"customer": request.customer, "order": request.order, "request": request}
    Withdrawal.objects.create(stated_at=request.asked_at, email=EMAIL, items="1 × Item 1", **about)
    if is_confirmed:
        chat.confirm(card)
    with later(days=2):
        run_due_turns()
    stored = Withdrawal.objects.get()
    assert (stored.is_possible, stored.is_waiting, Mail.objects.count()) == (False, not is_confirmed, 0)


def test_a_receipt_waits_for_a_mail_server_and_then_for_it_to_accept(mailbox, settings, admin):
    settings.EMAIL_URL = ""
    assert "print or save" in state().text
    run_jobs()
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
