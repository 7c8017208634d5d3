import pytest
from django.db import transaction

from assistant import gate
from assistant.conversations.handover import reply_as_staff
from assistant.conversations.log import append, lock_conversation, mark_seen
from assistant.gate.rules import change_rules
from assistant.language.llm.types import ToolCall
from assistant.models import Conversation, Event, Job, Mail, Request, Rules
from assistant.plumbing.outbox import queue_mail
from assistant.tools import Caller
from orders.actors import SYSTEM
from orders.models import Customer
from tests.support.customers import Chat
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.shop import EMAIL, add_order


@pytest.fixture
def waiting(chat, model, mailbox):
    add_order("1", 240_00)
    chat.claim(model, "1")
    return Request.objects.get()


@pytest.fixture
def conversation(chat, mailbox):
    return Conversation.objects.get()


def test_a_reduction_is_one_mail_with_its_reason_the_voucher_and_a_link(waiting, agent, mailbox, public):
    voucher = gate.reduce(waiting, 180_00, "One was used.", staff=agent).voucher
    run_jobs_later()
    [message], [text] = mailbox.messages, mailbox.texts
    assert (message["To"], len(list(message.iter_attachments()))) == (EMAIL, 1)
    for part in ("€180.00 of the €240.00", "> One was used.", voucher.code, "personal", "are not read"):
        assert part in text
    [link] = [line for line in text.splitlines() if line.startswith(public)]
    assert link.endswith(f"&request={waiting.pk}")


def test_a_refusal_gives_its_reason_and_no_broken_link(waiting, agent, mailbox):
    change_rules(actor=SYSTEM, team_email="team@example.com")
    gate.refuse(waiting, "It was worn.\nAmount: 999", staff=agent)
    run_jobs_later()
    [message], [text] = mailbox.messages, mailbox.texts
    assert "refused" in text and "> Amount: 999" in text and "1 × Item 1" in text
    assert "/chat/" not in text and "link" not in text
    assert message["Reply-To"] == "team@example.com" and "not read" not in text


def test_a_decision_is_in_the_conversations_language(transactional_db, model, agent, mailbox):
    add_order("1", 240_00)
    Chat(lang="fr").claim(model, "1")
    gate.refuse(Request.objects.get(), "Non.", staff=agent)
    run_jobs()
    assert mailbox.texts[0].startswith("Bonjour")


def test_missed_replies_come_together_after_a_grace_once_and_without_notes(conversation, staff, mailbox):
    reply_as_staff(conversation, "First", actor=staff)
    with transaction.atomic():
        append(lock_conversation(conversation), Event.STAFF_NOTED, actor=staff, content={"text": "Secret"})
    reply_as_staff(conversation, "Second", actor=staff)
    run_jobs()
    assert mailbox.texts == []
    run_jobs_later()
    reply_as_staff(conversation, "Third", actor=staff)
    run_jobs_later()
    said = [
        [word for word in ("First", "Secret", "Second", "Third") if word in text] for text in mailbox.texts
    ]
    assert said == [["First", "Second"], ["Third"]]


@pytest.mark.parametrize("is_queued_already", [False, True])
def test_a_reply_that_was_read_meanwhile_is_not_mailed(conversation, staff, mailbox, is_queued_already):
    reply_as_staff(conversation, "Hello", actor=staff)
    if is_queued_already:
        mailbox.refusal = "451 Later"
        run_jobs_later()
        assert Mail.objects.count() == 1
    mark_seen(conversation, conversation.entries.last().position)
    mailbox.refusal = ""
    run_jobs_later()
    assert (mailbox.texts, Mail.objects.count(), Job.objects.count()) == ([], 0, 0)


def test_a_guest_is_mailed_only_what_follows_the_proof_of_their_address(staff, mailbox):
    conversation = Conversation.objects.create(language="en")
    reply_as_staff(conversation, "Before", actor=staff)
    run_jobs_later()
    conversation.refresh_from_db()
    conversation.customer = Customer.objects.create(email=EMAIL)
    conversation.save()
    reply_as_staff(conversation, "After", actor=staff)
    run_jobs_later()
    assert [("Before" in text, "After" in text) for text in mailbox.texts] == [(False, True)]


def test_a_card_that_staff_propose_is_mailed_with_a_link_to_it(conversation, staff, mailbox, public):
    add_order("1", 40_00)
    arguments = '{"order_number": "1", "items": [{"line": 1, "quantity": 1}], "reason": "damaged"}'
    caller = Caller(conversation.customer, staff, Rules.current(), conversation)
    gate.call_tool(caller, ToolCall("desk", "create_return_voucher", arguments))
    run_jobs_later()
    [text] = mailbox.texts
    assert "€40.00" in text and f"&request={Request.objects.get().pk}" in text


@pytest.mark.parametrize("name", ['A "B" <c@example.com>,\r\nBcc: x@example.com\x07', "Épicerie, " * 10])
def test_no_shop_name_breaks_a_header(transactional_db, mailbox, name):
    change_rules(actor=SYSTEM, shop_name=name)
    queue_mail(Mail.Kind.TEST, EMAIL, language="en")
    run_jobs()
    [message] = mailbox.messages
    assert [each.addr_spec for each in message["From"].addresses] == ["no-reply@localhost"]
    assert message["Bcc"] is None


def test_a_mail_that_cannot_be_worded_holds_up_no_other(transactional_db, mailbox):
    queue_mail(Mail.Kind.DECISION, EMAIL, language="en")
    queue_mail(Mail.Kind.TEST, EMAIL, language="en")
    run_jobs()
    assert [message["Subject"] for message in mailbox.messages] == ["Test mail"]
    assert Job.objects.get().due_at


def test_the_demo_shows_its_latest_mail_as_text_with_links_to_itself(
    chat, model, agent, client, settings, tmp_path, monkeypatch
):
    assert client.get("/demo/mail/").status_code == 404
    settings.DEMO, settings.DATA_DIR = True, tmp_path
    settings.EMAIL_BACKEND = "assistant.demo.mailbox.Backend"
    monkeypatch.setattr("assistant.demo.mailbox.KEPT_MAILS", 2)
    for address in ("first@example.com", "second@example.com"):
        queue_mail(Mail.Kind.TEST, address, language="en")
        run_jobs()
    add_order("1", 240_00)
    chat.claim(model, "1")
    gate.reduce(Request.objects.get(), 180_00, "<b>Used</b>\nhttps://elsewhere.example/", staff=agent)
    run_jobs()

    page = client.get("/demo/mail/", headers={"Host": "localhost:8713"})
    assert [mail["to"] for mail in page.context["mails"]] == [EMAIL, "second@example.com"]
    [link] = [link for _text, link in page.context["mails"][0]["lines"] if link]
    assert link.startswith("http://localhost:8713/") and "&lt;b&gt;Used" in page.text
    newest = page.context["newest"]
    assert client.get(f"/demo/mail/{newest}.pdf").content.startswith(b"%PDF")
    assert client.get("/demo/mail/1.pdf").status_code == 404
    assert client.get("/demo/mail/", {"newest": newest}, headers={"HX-Request": "true"}).status_code == 204
    settings.DEMO = False
    assert client.get(f"/demo/mail/{newest}.pdf").status_code == 404
