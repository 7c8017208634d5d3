"""Files from staff, writing first, and taking either back."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from assistant.conversations.attachments import limits
from assistant.conversations.handover import hand_back, reply_as_staff, take_over
from assistant.conversations.log import mark_seen
from assistant.conversations.taking_back import take_back
from assistant.conversations.triage.updating import bring_up_to_date
from assistant.conversations.writing_first import write_first
from assistant.customers.presentation.attachments import files_about
from assistant.customers.presentation.unread import unread_in
from assistant.customers.rights.conversations import erase_with_copies
from assistant.customers.rights.export import Export
from assistant.customers.rights.holdings import Holdings
from assistant.harness.replay import Fidelity, rebuild, was_sent
from assistant.knowledge.memory.past import earlier_messages
from assistant.models import Attachment, Conversation, Event, Tally
from orders.actors import SYSTEM, Actor
from orders.models import Customer
from tests.support.customers import Chat, run_due_turns
from tests.support.files import attach, pdf, photo
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.links import open_link
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order

WRITE = "/admin/assistant/conversation/write/"
INVOICE = pdf("Invoice for Sam")


@pytest.fixture
def staff(agent):
    return Actor("staff", agent.pk)


def send(desk, page, text="", **files):
    uploads = [SimpleUploadedFile(name, data) for name, data in files.items()]
    return desk.post(page, {"text": text, "file": uploads, "client_id": "once"})


def exported(actor=None):
    customer = Customer.objects.get(email=EMAIL)
    return json.loads("".join(Export(Holdings.of(customer), actor or customer.actor).as_json()))


def test_a_file_alone_reaches_its_customer_once_and_can_be_taken_back(
    handed_off, chat, desk, page, mailbox, signed_in, staff
):
    large = INVOICE + b"\n%" + b"." * 300_000 + INVOICE[INVOICE.rindex(b"\nstartxref") :]
    for _click in range(2):
        assert send(desk, page, invoice=large).status_code == 302
    conversation, [file] = Conversation.objects.get(), chat.read()["attachments"]
    address, own = f"/attachments/{file['id']}", signed_in(EMAIL)
    assert (file["sender"], conversation.waiting_since) == ("staff", None)
    assert chat.send("GET", address).content == large
    assert Chat(OTHER_EMAIL).send("GET", address).status_code == 404
    assert file["id"] in own.get(f"/chat/{chat.id}/").text
    assert [each["sender"] for each in exported()["files"]] == ["staff"]
    run_jobs_later()
    assert "A file waits for you in the conversation: invoice" in mailbox.texts[0]

    position = conversation.entries.get(event=Event.FILE_SENT).position
    taking = page.replace("change/", f"take-back/{position}/")
    assert "An e-mail has already given its name" in desk.get(taking).text
    desk.post(taking), desk.post(taking)
    assert conversation.entries.filter(event=Event.TAKEN_BACK).count() == 1
    assert chat.send("GET", address).status_code == 404
    assert own.get(f"/chat/files/{file['id']}/").status_code == 404
    assert chat.read()["attachments"] == exported()["files"] == []
    assert [each["is_taken_back"] for each in exported(SYSTEM)["files"]] == [True]
    assert f"#sent-{position}" in own.get(f"/chat/{chat.id}/updates/", {"after": position}).text
    assert desk.get(f"/admin/files/{file['id']}/").content == large
    erase_with_copies(conversation, actor=SYSTEM)
    assert not Attachment.objects.exists()


def test_a_refused_file_sends_nothing_and_keeps_the_text(handed_off, chat, desk, page):
    shown = send(desk, page, "Here it is.", program=b"MZ").text
    assert "program: Only photos" in shown
    assert "Here it is.</textarea>" in shown
    assert chat.texts("staff") == []


def test_a_photo_from_staff_is_not_the_customers(handed_off, chat, model, desk, page, staff, monkeypatch):
    add_order("1", 10_00)
    monkeypatch.setattr(limits, "FILES_PER_CONVERSATION", 1)
    send(desk, page, "Like this?", example=photo())
    conversation = Conversation.objects.get()
    assert files_about(conversation, None) == []
    assert "limit of 1 files" in send(desk, page, "Or this?", example=photo()).text
    assert chat.texts("staff") == ["Like this?"]
    hand_back(conversation, actor=staff)
    chat.say("Yes")
    assert '"files_sent":["photo"]' in str(model.last_messages)
    assert 'kind="attachment"' not in str(model.last_messages)
    assert attach(chat, photo()).status_code == 202


def test_a_reply_taken_back_reaches_nobody_and_the_wait_resumes(
    handed_off, chat, model, desk, page, staff, mailbox
):
    conversation = Conversation.objects.get()
    reply_as_staff(conversation, "Sam lives in Lyon.", actor=staff)
    take_back(conversation, conversation.entries.get(event=Event.STAFF_REPLIED).position, actor=staff)
    assert Conversation.objects.get().reply_by == conversation.reply_by is not None
    run_jobs_later()
    assert not any("Lyon" in each for each in mailbox.texts)
    assert not unread_in(Conversation.objects.all())
    assert "Lyon" not in str([chat.read(), exported(), earlier_messages(conversation.customer, None)])
    assert "Lyon" in desk.get(page).text.partition("taken-back")[2]


def reply(conversation, text, staff):
    reply_as_staff(conversation, text, actor=staff)
    return conversation.entries.filter(event=Event.STAFF_REPLIED).last().position


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_wait_resumes_once_no_reply_stands_whichever_goes_first(handed_off, staff, order):
    conversation = Conversation.objects.get()
    sent = [reply(conversation, text, staff) for text in ("Hello Sam.", "It has shipped.")]
    take_back(conversation, sent[order[0]], actor=staff)
    assert Conversation.objects.get().reply_by is None
    take_back(conversation, sent[order[1]], actor=staff)
    assert Conversation.objects.get().reply_by == conversation.reply_by is not None


def test_a_reply_from_before_the_last_handoff_brings_back_no_old_wait(handed_off, staff):
    conversation = Conversation.objects.get()
    position = reply(conversation, "Hello Sam.", staff)
    hand_back(conversation, actor=staff)
    take_over(conversation, actor=staff)
    take_back(conversation, position, actor=staff)
    assert Conversation.objects.get().waiting_since is None


def test_a_message_whose_reply_was_taken_back_is_unanswered_again(handed_off, chat, model, staff):
    conversation = Conversation.objects.get()
    chat.post("Where is my parcel?"), chat.post("Hello?")
    take_back(conversation, reply(conversation, "Hello Sam.", staff), actor=staff)
    bring_up_to_date([conversation := Conversation.objects.get()])
    assert conversation.follow_up_position == conversation.last_message_position
    hand_back(conversation, actor=staff)
    run_due_turns()
    assert Conversation.objects.get().entries.last().event == Event.MODEL_REPLIED


def test_a_summary_loses_only_the_reply_that_was_taken_back(handed_off, chat, model, staff, settings):
    conversation, settings.CONTEXT_TOKENS = Conversation.objects.get(), 4000
    sent = [reply(conversation, f"Part {number}. {'word ' * 700}", staff) for number in range(4)]
    hand_back(conversation, actor=staff)
    chat.say("Who?")
    assert "Part 0" in conversation.entries.get(event=Event.CONTEXT_SUMMARISED).payload.text
    take_back(conversation, sent[0], actor=staff)
    chat.say("Well?")
    assert "Part 0" not in str(model.last_messages) and "Part 1" in str(model.last_messages)
    assert {rebuild(each).fidelity for each in conversation.entries if was_sent(each)} == {Fidelity.EXACT}


def test_what_the_model_has_read_leaves_its_later_context_and_old_calls_replay(
    handed_off, chat, model, staff
):
    conversation = Conversation.objects.get()
    reply_as_staff(conversation, "Sam lives in Lyon.", actor=staff)
    hand_back(conversation, actor=staff)
    chat.say("Who?")
    assert "Lyon" in str(model.last_messages)
    position = conversation.entries.get(event=Event.STAFF_REPLIED).position
    mark_seen(conversation, position)
    assert take_back(conversation, position, actor=staff).data["was_read"]
    chat.say("Well?")
    assert "Lyon" not in str(model.last_messages)
    assert "Please disregard it" in chat.texts("notice")[-1]
    assert {rebuild(each).fidelity for each in conversation.entries if was_sent(each)} == {Fidelity.EXACT}


def test_a_first_message_is_mailed_at_once_and_its_answer_comes_back(model, desk, agent, mailbox, settings):
    settings.PUBLIC_URL = "http://testserver"
    order, _other = add_order("1042", 10_00), add_order("1043", 10_00)
    assert f"?order={order.pk}" in desk.get(WRITE, {"q": "1042"}).text
    assert f"?customer={order.customer_id}" in desk.get(WRITE, {"q": EMAIL}).text
    assert f"{WRITE}?order={order.pk}" in desk.get(f"/admin/orders/order/{order.pk}/change/").text
    form = {"text": "Le vase est épuisé.", "about": order.pk, "language": "fr", "client_id": "once"}
    for _click in range(2):
        assert desk.post(f"{WRITE}?order={order.pk}", form).status_code == 302
    conversation = Conversation.objects.get()
    assert (conversation.assignee, conversation.order, conversation.waiting_since) == (agent, order, None)
    assert not Tally.objects.exists()
    assert str(conversation.pk) in desk.get("/admin/assistant/conversation/", {"q": "vase"}).text

    run_jobs()
    [mail] = mailbox.texts
    assert "Notre équipe vous a écrit" in mail
    assert mail.count("Le vase est épuisé.") == 1
    customer = Client()
    open_link(customer, next(line for line in mail.split() if "#key=" in line))
    assert "Le vase est épuisé." in customer.get(f"/chat/{conversation.pk}/").text
    assert customer.post(f"/chat/{conversation.pk}/messages/", {"text": "Dommage."}).status_code == 202
    conversation.refresh_from_db()
    bring_up_to_date([conversation])
    assert (conversation.assignee, conversation.order) == (agent, order)
    assert conversation.waiting_since


def test_only_the_agents_own_conversation_at_rest_on_the_same_order_is_reused(handed_off, chat, model, staff):
    order, waiting = add_order("1", 10_00), Conversation.objects.get()

    def write(about):
        return write_first(order.customer, "News.", actor=staff, language="en", order=about)

    first = write(order)
    assert write(order) == first
    assert write(None) not in (first, waiting)
    hand_back(first, actor=staff)
    chat.id = first.pk
    chat.say("What news?")
    assert '"about_order":"1"' in str(model.last_messages)


def test_the_conversation_says_that_its_first_mail_was_refused(desk, staff, mailbox):
    mailbox.refusal = "550 No such user"
    conversation = write_first(add_order("1", 10_00).customer, "News.", actor=staff, language="en")
    run_jobs()
    shown = desk.get(f"/admin/assistant/conversation/{conversation.pk}/change/").text
    assert "reach the customer another way. The mail server refused the recipient (550)." in shown


def test_the_page_says_who_cannot_be_reached(desk):
    customer = add_order("1", 10_00).customer
    address = f"{WRITE}?customer={customer.pk}"
    assert "Mail is not set up" in desk.get(address).text
    assert "write something" in desk.post(address, {"language": "en"}).text
    Customer.objects.update(erased_at=customer.created_at)
    assert "was erased" in desk.post(address, {"language": "en", "text": "Hello"}).text
    assert "No customer matches" in desk.get(WRITE, {"q": EMAIL}).text
    assert not Conversation.objects.exists()
