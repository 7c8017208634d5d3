"""What a message leaves unsaid: its order, the question that it repeats, or the return that it is about."""

import pytest

from assistant.language.guided.wording import recognise
from tests.language.guided.shop import Chat, article, order

pytestmark = pytest.mark.usefixtures("either_classifier")

GARDEN = (
    order("5701", ("Pruning Shears", 1), status="pending"),
    order("5702", ("Garden Hose", 1), status="shipped"),
    order("5703", ("Hand Blender", 1)),
    order("5704", ("Electric Kettle", 1)),
)


def talk(*messages, orders=GARDEN, **options):
    chat = Chat(orders, language="en", **options)
    return chat, [chat.say(message) for message in messages][-1]


@pytest.mark.parametrize(
    ("messages", "number", "phrase"),
    [
        (["where is my hose?", "and the shears?"], "5701", "status_pending"),
        (["when do the shears leave"], "5701", "status_pending"),
        (["where is my order?", "both", "the hose"], "5702", "status_shipped"),
        (["charged twice for the hose", "and where is it then"], "5702", "status_shipped"),
        (["how long have i got to return the kettle", "what about the blender"], "5703", "order_window"),
        (["I want to return something", "whens the hose due"], "5702", "status_shipped"),
    ],
)
def test_goods_identify_their_order(messages, number, phrase):
    _, reply = talk(*messages)
    assert number in reply.text and phrase in recognise(reply.text)


@pytest.mark.parametrize(
    "wish",
    [
        "for future orders please always leave parcels with my neighbour at number 12, im never home",
        "a l'avenir pouvez vous toujours livrer en point relais, je suis jamais chez moi",
        "can u put on my account that the buzzer is broken",
    ],
)
def test_wish_to_be_remembered_is_kept_once_confirmed(wish):
    chat, _ = talk(wish)
    assert not chat.calls
    chat.say("yes")
    assert list(chat.notes.values()) == [wish]


@pytest.mark.parametrize("words", ["ugh never mind", "actually nah dont worry", "none", "whatever forget it"])
def test_open_question_can_be_left(words):
    _, reply = talk("where is my refund?", words)
    assert "dropped" in recognise(reply.text)


def test_refund_made_in_the_shop_is_told():
    refunded = order("5703", ("Hand Blender", 1)) | {"refunded_by_shop": "64.00"}
    _, reply = talk("where is my refund?", orders=[refunded])
    assert "€64.00" in reply.text and "Talk to a person" in reply.choices


def test_cancellation_says_what_stands_and_answers_the_rest():
    chat, reply = talk("cancel the shears pls. also when is the hose coming")
    assert chat.called[-1] == "handoff"
    assert {"not_yet_cancel_order", "status_shipped"} <= recognise(reply.text)


def test_parcel_is_answered_beside_a_return():
    chat, reply = talk("the kettle is broken. also when do the shears ship")
    assert chat.proposals == [("5704", {1: 1}, "damaged")] and "status_pending" in recognise(reply.text)


def test_question_beside_a_card_goes_to_the_help():
    postage = article("Returns", "Return postage is on us.", "postage")
    _, reply = talk("the kettle is broken", "and who pays?", articles=[postage])
    assert "Return postage is on us." in reply.text


def test_goods_to_cancel_are_no_giving_up_of_the_open_question():
    chat, _ = talk("where is my order?", "cancel the shears")
    assert chat.called[-1] == "handoff"


def test_reproach_for_next_time_is_no_note():
    chat, reply = talk("the blender is broken, please pack things better next time")
    assert chat.proposals and recognise(reply.text).isdisjoint({"offer_note", "left_for_later"})


def test_complaint_gets_an_apology_and_a_person():
    chat, reply = talk("your driver was really rude to my mum")
    assert "complaint" in recognise(reply.text) and "Talk to a person" in reply.choices and not chat.calls
