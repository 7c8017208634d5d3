"""A token proposes. The card goes to the customer, and nothing happens without them."""

import json
import re

import pytest
from django.test import Client

from assistant import gate
from assistant.customers.presentation.unread import unread_in
from assistant.gate.sent_cards import MAILS_A_DAY
from assistant.models import Conversation, Mail, Request, Withdrawal
from assistant.plumbing.limits import rates
from orders.models import Voucher
from tests.support.clock import later
from tests.support.customers import Chat
from tests.support.jobs import run_jobs
from tests.support.links import open_link
from tests.support.mcp_door import TokenClient
from tests.support.scripted import say, voucher_arguments
from tests.support.shop import EMAIL, add_order


@pytest.fixture(autouse=True)
def order(transactional_db):
    return add_order("1", 24_000, (40, 1_000))


def propose(client, *voucher, **options):
    whose = {"customer_email": EMAIL} if client.token.staff else {}
    return client.call("create_return_voucher", **whose, **voucher_arguments("1", *voucher, **options))


def go_to_the_card(chat):
    chat.id = Request.objects.latest("proposed_at").conversation_id
    return chat.read()["requests"][-1]


@pytest.mark.parametrize("is_staff", [True, False])
def test_a_voucher_over_the_threshold_waits_for_the_customer_and_then_for_staff(is_staff, agent, signed_in):
    result = propose(TokenClient(agent if is_staff else EMAIL))
    request, customer = Request.objects.get(), signed_in(EMAIL)

    assert (result["state"], result["amount"], result["needs_staff"]) == ("proposed", "240.00", True)
    assert not result["mail_queued"]
    assert unread_in(request.customer.conversations.all()) == {request.conversation: 1}
    page = customer.get("/chat/", follow=True).text
    assert f'id="request-{request.pk}"' in page and "Prepared for you" in page
    assert ("Our team has prepared" if is_staff else "An application prepared") in page
    staff_page = signed_in(agent).get(f"/admin/assistant/conversation/{request.conversation_id}/change/")
    assert f'id="request-{request.pk}"' in staff_page.text

    assert gate.confirm(request, "refund", actor=request.customer.actor).state == "awaiting_approval"
    assert not Voucher.objects.exists()


def test_the_mail_alone_has_the_link_that_leads_to_the_card(agent, mailbox, settings):
    settings.PUBLIC_URL = "http://testserver"
    client = TokenClient(agent)
    result, again = propose(client, {2: 1}), propose(client, {2: 1})
    run_jobs()

    assert (result["mail_queued"], again["mail_queued"], again["already_open"]) == (True, False, True)
    request = Request.objects.get()
    assert "http" not in json.dumps(result) and request.conversation_id.hex not in json.dumps(result)
    [text] = mailbox.texts
    assert "10.00" in text
    browser = Client()
    page = open_link(browser, re.search(r"http://\S+", text)[0], follow=True).text
    browser.post(re.search(r'hx-post="([^"]*confirm[^"]*)"', page)[1], {"remedy": "replacement"})
    assert (Voucher.objects.get().amount_cents, Voucher.objects.get().remedy) == (1_000, "replacement")
    assert client.call("lookup_order", customer_email=EMAIL, order_number="1")["returns"][0]["voucher_code"]


def test_a_token_is_no_pass_for_the_customers_routes(client):
    token = TokenClient()
    address = f"/api/v1/requests/{propose(token, {2: 1})['request_id']}/confirm"

    answer = client.post(address, {"remedy": "refund"}, "application/json", headers=token.headers)
    assert (answer.status_code, Request.objects.get().state) == (401, "proposed")


def test_a_token_can_flood_neither_a_mailbox_nor_a_list_of_conversations(mailbox, monkeypatch):
    monkeypatch.setattr(rates, "TOKEN_PROPOSALS", MAILS_A_DAY + 1)
    client = TokenClient()
    *proposed, last = (propose(client, {2: n}, reason="changed_mind") for n in range(1, MAILS_A_DAY + 3))

    assert [each["mail_queued"] for each in proposed] == [True] * MAILS_A_DAY + [False]
    assert last["error"] == "too_many_proposals"
    assert (Conversation.objects.count(), Mail.objects.count()) == (1, MAILS_A_DAY)
    run_jobs()
    assert not mailbox.messages  # Each was about a card that has been replaced since.


def test_a_typed_word_never_confirms_a_tokens_card(chat, model, agent):
    model.will(say("Is it the blue one?"), say("Noted."), say("A return."))
    chat.say("About my vase")
    propose(TokenClient(agent), {2: 1})
    assert chat.say("yes")["requests"] == []

    card = go_to_the_card(chat)
    for typed in ("yes", "refund"):
        conversation = chat.say(typed)
        assert (conversation["state"], conversation["requests"][0]["state"]) == ("idle", "proposed")
        assert "use the buttons" in conversation["messages"][-1]["text"]
    chat.say("What is this?")
    assert card["id"] in json.dumps(model.requests[-1])  # The model knows what the customer is looking at.
    assert chat.confirm(card).json()["state"] == "completed"


def test_a_yes_among_other_messages_is_left_to_the_model(chat, model):
    model.will(say("Use the card."))
    propose(TokenClient(), {2: 1})
    go_to_the_card(chat)
    chat.post("Where is my parcel?")

    assert chat.say("yes")["requests"][0]["state"] == "proposed"
    assert chat.texts("assistant") == ["Use the card."]


def test_a_card_that_the_customer_has_already_stays_where_it_is(chat, model):
    card = chat.propose(model, "1", {2: 1})
    length = Conversation.objects.get().entries.count()

    assert propose(TokenClient(), {2: 1})["request_id"] == card["id"]
    assert Conversation.objects.get().entries.count() == length


@pytest.mark.parametrize("taken_up_by", ["confirming", "asking"])
def test_only_the_customer_states_a_withdrawal(taken_up_by, chat, model, agent):
    propose(TokenClient(agent), {2: 1}, reason="changed_mind")
    assert not Withdrawal.objects.exists() and not Mail.objects.exists()

    if taken_up_by == "asking":
        chat.propose(model, "1", {2: 1}, reason="changed_mind")
        assert not Withdrawal.objects.exists()
    chat.confirm(go_to_the_card(chat))
    assert Withdrawal.objects.get().request == Request.objects.get()
    assert Mail.objects.get().kind == Mail.Kind.RECEIPT


def test_a_withdrawal_whose_card_a_token_replaces_goes_to_staff(chat, model, agent):
    chat.propose(model, "1", {2: 2}, reason="changed_mind")
    propose(TokenClient(agent), {2: 1})

    possible = Withdrawal.objects.waiting().get()
    assert (possible.items, possible.is_possible) == ("2 × Item 2", True)


def test_a_card_that_the_customer_ignored_does_not_extend_their_deadline(agent, model):
    propose(TokenClient(agent), {2: 1}, reason="changed_mind")
    with later(days=25):
        gate.expire_proposals()
        assert not Withdrawal.objects.exists()
        assert Chat().claim(model, "1", {2: 1}, reason="changed_mind")["state"] == "awaiting_approval"
