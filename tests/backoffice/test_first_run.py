import pytest
from django.urls import reverse

from assistant.backoffice.rules import RulesForm
from assistant.config import environment
from assistant.gate.rules import change_rules
from assistant.models import AutomaticVouchers, Entry, Event, Job, Request, Rules
from orders.actors import SYSTEM
from orders.models import Customer, Voucher
from tests.support.customers import Chat
from tests.support.help import add_article
from tests.support.jobs import run_jobs
from tests.support.scripted import call, say
from tests.support.shop import EMAIL, add_order, add_staff


def done(admin):
    return [step.title for step in admin.get("/admin/").context["checklist"].steps if step.is_done]


def test_the_checklist_is_ticked_by_what_is_done_and_each_step_opens(admin, signed_in, mailbox):
    assert done(admin) == ["Model"]
    assert 'checklist" open' in admin.get("/admin/").text

    change_rules(
        actor=SYSTEM, shop_name="Shop", return_address="Here", opening_hours={"mon": [["09:00", "17:00"]]}
    )
    add_article("delivery", "Delivery", "We ship in a day.")
    add_order("1", 10_00)
    admin.post("/admin/assistant/mail/", {"recipient": "owner@example.com"})
    run_jobs()
    agent = signed_in(add_staff("agent", "Agents"))
    admin.post("/admin/trial/", {"email": EMAIL}, follow=True)
    Chat(Customer.objects.get(trial_of__email=EMAIL).email).post("Hello")
    change_rules(actor=SYSTEM, allowed_origins=["https://shop.example.com"])
    chat = Chat()
    assert "Widget" not in done(admin)
    chat.post("Hello")
    change_rules(actor=SYSTEM, allowed_origins=[])
    assert "Widget" not in done(admin)
    change_rules(actor=SYSTEM, allowed_origins=["https://shop.example.com"])
    assert len(done(admin)) == 9

    home = admin.get("/admin/")
    assert 'checklist" open' not in home.text
    for step in home.context["checklist"].steps:
        assert admin.get(reverse(step.url_name), follow=True).status_code == 200
    assert "Getting started" not in agent.get("/admin/").text
    assert agent.post("/admin/trial/", {"email": EMAIL}).status_code == 403


def test_a_trial_sees_what_the_customer_would_and_touches_nothing_of_theirs(admin, chat, model, mailbox):
    add_order("1", 50_00, 140_00, 30_00)
    chat.claim(model, "1", {1: 1})
    run_jobs()
    mails, cap = len(mailbox.messages), AutomaticVouchers.objects.get().count

    assert "This is a trial" in admin.post("/admin/trial/", {"email": EMAIL.upper()}, follow=True).text
    trial = Chat(Customer.objects.get(trial_of__email=EMAIL).email)
    assert trial.propose(model, "1", {1: 1}) is None
    granted = trial.confirm(trial.propose(model, "1", {2: 1}, "changed_mind"), "store_credit").json()
    assert granted["voucher_code"].startswith("TRY-")
    assert trial.claim(model, "1", {3: 1})["state"] == "awaiting_approval"
    page = f"/admin/orders/voucher/{Voucher.objects.get(code=granted['voucher_code']).pk}/change/"
    admin.post(page, {"step": "receive", "line_2": 1})
    admin.post(page, {"step": "settle", "seen_cents": 140_00})
    assert trial.read()["requests"][0]["voucher"]["stage"] == "settled"
    model.will(call("remember", note="Likes blue."), say("Noted."))
    trial.say("Remember that I like blue.")

    assert not Job.objects.exists()
    assert (len(mailbox.messages), AutomaticVouchers.objects.get().count) == (mails, cap)
    assert not Customer.objects.get(email=EMAIL).notes.exists()
    assert chat.claim(model, "1", {2: 1})["state"] == "completed"
    started = Entry.objects.get(event=Event.TRIAL_STARTED)
    assert (started.actor_kind, started.customer.email) == ("staff", EMAIL)
    assert "(trial)" in str(Request.objects.get(state="awaiting_approval"))
    for listed in ("customer", "order"):
        assert admin.get(f"/admin/orders/{listed}/").context["cl"].result_count == 1


def test_a_trial_needs_a_known_customer(admin):
    assert "No customer has this address" in admin.post("/admin/trial/", {"email": EMAIL}).text


@pytest.mark.parametrize(
    ("field", "value"),
    [("withdrawal_days", 13), ("guarantee_months", 23), ("sending_days", 13), ("excluded_other", "A\n*")],
)
def test_a_shop_cannot_set_less_than_the_law_gives(db, field, value):
    shown = {each.name: each.value() for each in RulesForm(None, Rules.current())}
    assert RulesForm(shown, Rules.current()).is_valid()
    assert list(RulesForm(shown | {field: value}, Rules.current()).errors) == [field]


@pytest.mark.parametrize(
    ("url", "port", "encryption"),
    [
        ("smtp://a%40b.example:p%2F@h.example", 25, []),
        ("smtp+tls://a%40b.example:p%2F@h.example", 587, ["EMAIL_USE_TLS"]),
        ("smtps://a%40b.example:p%2F@h.example:465", 465, ["EMAIL_USE_SSL"]),
    ],
)
def test_the_mail_servers_address_is_read(monkeypatch, url, port, encryption):
    monkeypatch.setenv("EMAIL_URL", url)
    read = environment.mail_server("EMAIL_URL")
    assert [read[f"EMAIL_{name}"] for name in ("HOST_USER", "HOST_PASSWORD", "PORT")] == [
        "a@b.example",
        "p/",
        port,
    ]
    assert [name for name, value in read.items() if value is True] == encryption
