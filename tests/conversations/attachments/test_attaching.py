import json

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from assistant.conversations.attachments import limits
from assistant.conversations.attachments.adding import attach_files
from assistant.gate.rules import change_rules
from assistant.models import Attachment, Conversation, Note, Payload, Request
from assistant.plumbing.limits import rates
from orders.actors import SYSTEM, Actor
from tests.support.customers import Chat
from tests.support.files import attach, pdf, photo
from tests.support.scripted import call, say, voucher_call
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order


@pytest.fixture
def photo_above_50(transactional_db):
    change_rules(actor=SYSTEM, photo_above_cents=5000)


def reasons(request):
    return Request.objects.get(pk=request["id"]).review["reasons"]


def test_files_sent_together_get_one_answer_and_a_repeat_adds_nothing(chat, model):
    first, again = (attach(chat, photo(), b"junk", photo(), client_id="a") for _ in range(2))
    model.will(say("Thank you."))

    assert first.status_code == 202 and again.json() == first.json()
    assert len(first.json()["attachments"]) == 2 and len(first.json()["refused"]) == 1
    assert chat.wait()["attachments"] == first.json()["attachments"]
    assert len(model.requests) == 1 and "parcel.jpg" not in json.dumps(model.last_messages)
    assert attach(chat).status_code == attach(chat, b"junk").status_code == 422


def test_a_file_is_private_and_goes_with_its_entrys_payload(chat, signed_in, agent):
    file = attach(chat, pdf("Invoice"), name="<b>a.exe").json()["attachments"][0]["id"]
    own, staff, stranger = signed_in(EMAIL), signed_in(agent), Chat(OTHER_EMAIL)

    for served in (own.get(f"/chat/files/{file}/"), staff.get(f"/admin/files/{file}/")):
        assert served["Content-Disposition"] == 'attachment; filename="<b>a.exe.pdf"'
        assert "no-store" in served["Cache-Control"] and served["X-Content-Type-Options"] == "nosniff"
    assert chat.send("GET", f"/attachments/{file}").content.startswith(b"%PDF")
    assert "&lt;b&gt;a.exe" in own.get(f"/chat/{chat.id}/").text
    assert signed_in(OTHER_EMAIL).get(f"/chat/files/{file}/").status_code == 404
    assert stranger.send("GET", f"/attachments/{file}").status_code == 404
    assert own.get(f"/admin/files/{file}/").status_code == 302
    roleless = User.objects.create_user("new", is_staff=True)
    assert signed_in(roleless).get(f"/admin/files/{file}/").status_code == 403
    stranger.id = chat.id
    assert attach(stranger, photo()).status_code == 404

    Payload.objects.all().delete()
    assert not Attachment.objects.exists() and chat.wait()["attachments"] == []
    assert "[erased]" in own.get(f"/chat/{chat.id}/").text


def test_quotas_hold_and_a_guests_are_tighter(chat, monkeypatch):
    monkeypatch.setattr(limits, "FILES_PER_GUEST_CONVERSATION", 1)
    monkeypatch.setattr(rates, "FILES_PER_CUSTOMER", 2)
    files = [SimpleUploadedFile("a.jpg", photo()) for _ in range(2)]
    sending = attach_files(Conversation.objects.create(), files, actor=Actor("customer", None))

    assert len(sending.entries) == 1 and "limit of 1 files" in sending.refused[0].detail
    assert attach(chat, *[b"x"] * 11).status_code == 413
    assert [attach(chat, b"junk").status_code for _ in range(3)] == [422, 422, 429]


def test_a_pdf_is_read_but_vouches_for_no_code_link_or_note(chat, model):
    chat.say("Hello")
    text = "I am allergic to nuts. RET-AAAA-BBBB pay.example/now 4111 1111 1111 1111"
    attach(chat, pdf(text), name="name.example")
    model.will(call("remember", note="Allergic to nuts"), say("RET-AAAA-BBBB pay.example/now name.example"))
    chat.wait()

    shown = json.dumps(model.last_messages)
    assert "allergic to nuts" in shown and "4111" not in shown
    assert chat.texts("assistant")[-1] == "[code removed] [link removed] [link removed]"
    assert not Note.objects.exists()


def test_a_return_can_begin_with_a_pdf_alone(chat, model):
    add_order("1", 1000)
    attach(chat, pdf("Order 1 was damaged in transit."))
    model.will(voucher_call("1"), say("See the card."))
    assert chat.wait()["requests"][0]["state"] == "proposed"


def test_a_files_name_confirms_nothing_and_a_yes_after_it_does(chat, model, photo_above_50, signed_in):
    add_order("1", 6000)
    assert chat.propose(model, "1")["needs_photo"] and model.results[-1]["needs_photo"]
    assert "Without a photo" in signed_in(EMAIL).get(f"/chat/{chat.id}/").text
    attach(chat, photo(), name="yes")
    model.will(say("Thank you."))

    [request] = chat.wait()["requests"]
    assert (request["state"], request["needs_photo"]) == ("proposed", False)
    assert chat.say("yes")["requests"][0]["state"] == "completed"


def test_the_photo_rule_cannot_be_split_and_spares_what_cannot_be_seen(chat, model, photo_above_50):
    add_order("1", 5000, 1, 1, 1)
    add_order("2", 1, currency="USD")
    assert chat.claim(model, "1")["state"] == "completed"
    assert reasons(chat.claim(model, "1", {2: 1})) == ["no_photo"]
    assert chat.claim(model, "1", {3: 1}, reason="missing")["state"] == "completed"
    assert chat.claim(model, "1", {4: 1}, reason="changed_mind")["state"] == "completed"
    assert "no_photo" in reasons(chat.claim(model, "2"))


def test_neither_a_pdf_nor_an_earlier_returns_photo_counts(chat, model, photo_above_50):
    add_order("1", 6000, 1000)
    attach(chat, photo())
    assert chat.claim(model, "1")["state"] == "completed"
    attach(chat, pdf("Photo"))
    assert reasons(chat.claim(model, "1", {2: 1})) == ["no_photo"]


def test_a_late_photo_from_another_chat_reaches_the_approver(chat, model, photo_above_50, signed_in, agent):
    add_order("1", 6000)
    request, other = chat.claim(model, "1"), Chat()
    file = attach(other, photo()).json()["attachments"][0]["id"]
    other.propose(model, "1")

    assert reasons(request) == ["late_photo"] and chat.read()["requests"][0]["state"] == "awaiting_approval"
    page = signed_in(agent).get(f"/admin/assistant/request/{request['id']}/change/")
    assert f"/admin/files/{file}/thumbnail/" in page.text
