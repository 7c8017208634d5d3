from unittest.mock import patch

import pytest

from assistant.conversations.handover import hand_back
from assistant.models import Conversation, Permission, Request
from assistant.tools import REGISTRY, tool
from assistant.tools.faults import InvalidTool
from orders.actors import Actor
from orders.models import Voucher
from tests.support.customers import Chat
from tests.support.scripted import call, say, voucher_arguments
from tests.support.shop import add_order
from tests.support.staff_requests import staff_return


def use(chat, model, name, **arguments):
    model.will(call(name, **arguments), say("Very well."))
    chat.say("Please do.")
    return model.results[-1]


def states(chat):
    return [request["state"] for request in chat.read()["requests"]]


def test_only_this_conversations_unconfirmed_cards_are_withdrawn(chat, model):
    for number in "1234":
        add_order(number, 10_00)
    elsewhere = Chat()
    elsewhere.propose(model, "4")
    chat.claim(model, "1")
    second = chat.propose(model, "2")
    chat.propose(model, "3")

    assert use(chat, model, "withdraw_proposal", order_number="9")["error"] == "order_not_found"
    assert use(chat, model, "withdraw_proposal", order_number="2") == {"withdrawn": ["2"], "kept": []}
    assert chat.confirm(second).status_code == 409
    assert use(chat, model, "withdraw_proposal") == {"withdrawn": ["3"], "kept": []}
    assert (states(chat), states(elsewhere)) == (["completed", "cancelled", "cancelled"], ["proposed"])


def test_the_assistant_neither_replaces_nor_withdraws_a_card_from_staff(chat, model, agent):
    order, staff = add_order("1", (2, 10_00)), Actor("staff", agent.pk)
    chat.say("Hello")
    conversation = Conversation.objects.get()
    staff_return(order, {1: 2}, "damaged", agent, conversation).send_card()
    hand_back(conversation, actor=staff)

    assert use(chat, model, "withdraw_proposal") == {"withdrawn": [], "kept": ["1"]}
    other = use(chat, model, "create_return_voucher", **voucher_arguments("1"))
    assert (other["error"], other["amount"]) == ("staff_card_stands", "20.00")
    same = use(chat, model, "create_return_voucher", **voucher_arguments("1", {1: 2}))
    assert same["already_open"] and same["made_by_staff"]
    assert states(chat) == ["proposed"]


def test_a_shops_own_tool_takes_its_place_once():
    def withdraw_proposal(caller):
        return {}

    with patch.dict(REGISTRY):
        own = tool("Ours.", permission=Permission.READ)(withdraw_proposal)
        assert REGISTRY["withdraw_proposal"] is own
        with pytest.raises(InvalidTool):
            tool("Ours again.", permission=Permission.READ)(withdraw_proposal)


@pytest.mark.parametrize(
    ("given", "reason", "fit"),
    [
        ({}, "changed_mind", None),
        ({"fit": "too_small"}, "changed_mind", "too_small"),
        ({"reason": "damaged", "fit": "too_big"}, "damaged", None),
    ],
)
def test_a_return_with_no_reason_is_a_change_of_mind(chat, model, given, reason, fit):
    add_order("1", 10_00)
    use(chat, model, "create_return_voucher", order_number="1", items=[{"line": 1, "quantity": 1}], **given)
    chat.confirm(chat.read()["requests"][0])
    assert (Voucher.objects.get().reason, Request.objects.get().arguments.get("fit")) == (reason, fit)


@pytest.mark.parametrize("since", ["nothing", "corrected", "repriced"])
def test_a_card_stays_its_makers(chat, model, since):
    for number in "12":
        add_order(number, (2, 10_00))
    for card in (chat.start_return("1", {1: 1}).json(), chat.propose(model, "2")):
        if since == "corrected":
            chat.correct(card, {1: 2})
        elif since == "repriced":
            add_order(card["order_number"], (2, 9_00))
            assert chat.confirm(card).status_code == 409
    result = use(chat, model, "withdraw_proposal")
    assert (result["withdrawn"], result["kept"], result["started_by_customer"]) == (["2"], ["1"], ["1"])
    assert Request.objects.get(state="proposed").order.number == "1"
    assert use(chat, model, "withdraw_proposal", order_number="1")["withdrawn"] == ["1"]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("text", "told"), [("laissez tomber", "retiré"), ("never mind", "withdrawn")])
def test_the_guided_model_withdraws_a_card_that_the_customer_ticked_and_dropped(text, told):
    add_order("1", 10_00)
    chat = Chat(lang="en" if text == "never mind" else "fr")
    chat.start_return("1", {1: 1})
    chat.say(text)
    assert told in chat.texts("assistant")[-1] and states(chat) == ["cancelled"]
