"""The link in a mail, which may have been forwarded."""

import time

import pytest
from django.test import Client

from assistant.conversations.handover import hand_back, reply_as_staff
from assistant.customers.identity.links import link_back
from assistant.models import Conversation, Visit
from orders.actors import Actor
from tests.support.customers import Chat, token
from tests.support.guests import code_in
from tests.support.jobs import run_jobs
from tests.support.links import open_link
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order


@pytest.fixture
def link(chat):
    chat.say("Hello")
    return link_back(Conversation.objects.get(pk=chat.id))


def test_a_link_opens_its_conversation_and_its_voucher_and_nothing_else(client, chat, model, link):
    add_order("1", 10_00, 20_00)
    other = Chat()
    ours, theirs = chat.claim(model, "1", {1: 1}), other.claim(model, "1", {2: 1})
    assert open_link(client, link).url == f"/chat/{chat.id}/"
    paths = [
        f"/chat/{chat.id}/",
        f"/vouchers/{ours['voucher_code']}/",
        f"/vouchers/{theirs['voucher_code']}/",
    ]
    paths += [f"/chat/{other.id}/", "/chat/notes/"]
    assert [client.get(path).status_code for path in paths] == [200, 200, 404, 404, 401]
    assert client.post("/chat/new/").status_code == 401
    assert client.post(f"/chat/requests/{theirs['id']}/cancel/").status_code == 404


def test_a_link_is_enough_to_answer_a_person_but_not_to_ask_the_assistant(client, chat, link, agent):
    open_link(client, link)
    assert client.post(f"/chat/{chat.id}/messages/", {"text": "My orders?"}).status_code == 403
    reply_as_staff(Conversation.objects.get(), "Which one?", actor=Actor("staff", agent.pk))
    assert client.post(f"/chat/{chat.id}/messages/", {"text": "The blue one"}).status_code == 202
    assert Conversation.objects.get().waiting_since
    hand_back(Conversation.objects.get(), actor=Actor("staff", agent.pk))
    assert chat.read()["state"] == "idle"


def test_its_code_goes_to_the_customer_whatever_is_typed(client, chat, model, link, mailbox):
    open_link(client, link)
    client.post(f"/chat/{chat.id}/address/", {"email": OTHER_EMAIL})
    run_jobs()
    assert [message["To"] for message in mailbox.messages] == [EMAIL]
    client.post(f"/chat/{chat.id}/code/", {"code": code_in(mailbox.texts[0])})
    assert client.get("/chat/notes/").status_code == 200
    assert chat.read()["state"] == "idle"  # Nothing is answered again.


def test_a_link_keeps_its_own_customer_signed_in_and_signs_another_out(signed_in, link):
    own, another = signed_in(EMAIL), signed_in(OTHER_EMAIL)
    for client in (own, another):
        open_link(client, link)
    assert (own.get("/chat/notes/").status_code, another.get("/chat/notes/").status_code) == (200, 401)


def test_an_altered_or_old_link_opens_nothing(link, monkeypatch):
    assert open_link(Client(), link.replace("key=", "key=0")).status_code == 401
    next_week = time.time() + 7 * 24 * 3600 + 60
    monkeypatch.setattr(time, "time", lambda: next_week)
    assert "link has expired" in open_link(Client(), link).text


def test_a_link_has_its_key_in_the_fragment_and_one_mailed_earlier_still_opens(client, chat, link):
    address, key = link.split("#key=")
    assert address.endswith("/chat/sign-in/")
    assert client.get(f"/chat/back/{key}/").url == f"/chat/{chat.id}/"


def test_another_site_cannot_post_a_sign_in_and_the_page_begins_no_visit(db):
    browser = Client(enforce_csrf_checks=True)
    link = f"/chat/sign-in/#token={token()}"
    assert browser.post("/chat/enter/", {"token": token()}).status_code == 403
    assert open_link(browser, link, headers={"Origin": "https://elsewhere.example"}).status_code == 403
    assert not Visit.objects.exists() and not Conversation.objects.exists()
    assert open_link(browser, link).url == "/chat/"
    assert browser.get("/chat/notes/").status_code == 200
