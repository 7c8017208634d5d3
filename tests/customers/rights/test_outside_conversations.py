"""What was said of a request outside its conversation goes with that conversation, or after its period."""

import pytest

from assistant import gate
from assistant.api.mcp import calls as mcp
from assistant.customers.identity.access_tokens import make_token
from assistant.customers.rights.conversations import erase_with_copies
from assistant.models import Conversation, Request
from assistant.request_kinds.returns.stated_returns import return_for_withdrawal
from orders.actors import SYSTEM, Actor
from tests.customers.rights.test_erasure import erase, is_stored
from tests.customers.rights.test_retention import applied
from tests.customers.rights.test_what_is_owed import change_of_mind, erase_the_conversation, state
from tests.support.scripted import voucher_arguments
from tests.support.shop import add_order, add_staff


@pytest.fixture
def admin(transactional_db):
    return add_staff("admin")


def token_of(holder, maker):
    return make_token(f"App of {type(holder).__name__}", holder, maker=maker)[0].pk


def test_erasing_a_cards_conversation_takes_the_mcp_call_that_made_it(admin):
    token = token_of(add_order("1", 20_00).customer, admin)
    mcp.call(token, "create_return_voucher", voucher_arguments("1") | {"comment": "My secret"})
    mcp.call(token, "lookup_order", {"order_number": "Another matter"})

    erase_with_copies(Conversation.objects.get(), actor=SYSTEM)

    assert not is_stored("My secret") and is_stored("Another matter")


def test_retention_takes_mcp_calls(admin):
    mcp.call(token_of(add_order("1", 20_00).customer, admin), "lookup_order", {"order_number": "Theirs"})
    mcp.call(token_of(admin, admin), "lookup_order", {"customer_email": "x@y.fr", "order_number": "1"})

    early, late = applied(29, conversations=30), applied(31)

    assert "Theirs" in early and "x@y.fr" in early
    assert "Theirs" not in late and "x@y.fr" not in late


def test_retention_takes_the_texts_of_a_request_that_has_no_conversation(transactional_db, agent):
    order = add_order("1", 240_00)
    request = return_for_withdrawal(state("1"), order, {1: 1}, actor=Actor("staff", agent.pk))
    applied(31, conversations=30)
    assert Request.objects.get().fingerprint  # It is still open.
    gate.refuse(request, "She phoned from hospital", staff=agent)

    assert "hospital" not in applied(31, conversations=29)
    assert (Request.objects.get().fingerprint, Request.objects.get().amount) == ("", "240.00")


def refused_after(erasing, chat, model, agent):
    add_order("1", 240_00)
    chat.confirm(change_of_mind(chat, model))
    erasing()
    gate.refuse(Request.objects.get(), "She phoned from hospital", staff=agent)


def test_a_reason_given_after_a_customers_erasure_is_not_kept(chat, model, agent):
    refused_after(erase, chat, model, agent)

    assert not is_stored("hospital")


def test_a_reason_given_after_a_conversations_erasure_stays_for_its_period(chat, model, agent):
    refused_after(erase_the_conversation, chat, model, agent)

    assert "hospital" in applied(29, conversations=30)
    assert "hospital" not in applied(31)
