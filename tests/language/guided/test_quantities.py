"""Money follows the count, so it is either right or asked for."""

import pytest

from tests.language.guided.shop import Chat, order

PANTRY = (order("8200", ("Pot de miel", 6), ("Wine glass", 4), ("Vase", 1)),)
HONEY, GLASSES, VASE = 1, 2, 3


@pytest.mark.parametrize(
    ("message", "items"),
    [
        ("J'ai payé 6 pots de miel et il n'y en a que 5 dans le colis, commande 8200", {HONEY: 1}),
        ("paid for 6 honey, only got 5", {HONEY: 1}),
        ("I ordered four glasses and got three", {GLASSES: 1}),
        ("I received 2 jars of honey instead of 6", {HONEY: 4}),
        ("j'ai reçu 4 pots de miel au lieu de 6", {HONEY: 2}),
        ("only 3 of the 4 glasses arrived", {GLASSES: 1}),
        ("6 pots de miel commandés, 4 reçus", {HONEY: 2}),
        ("le colis ne contenait que trois verres", {GLASSES: 1}),
        ("je n'ai eu qu'un verre sur les 4", {GLASSES: 3}),
        ("I'm two glasses short", {GLASSES: 2}),
        ("sur 6 pots de miel il en manque 2", {HONEY: 2}),
        ("I waited 3 weeks, paid 40 euros and only received 1 glass", {GLASSES: 3}),
    ],
)
def test_shortfall_is_what_did_not_come(message, items):
    chat = Chat(PANTRY)
    reply = chat.say(message)
    assert chat.proposals == [("8200", items, "missing")], reply


@pytest.mark.parametrize(
    ("message", "items"),
    [
        ("there were only 3 broken glasses", {GLASSES: 3}),
        ("4 glasses, 1 of them cracked", {GLASSES: 1}),
        ("I paid for 4 glasses and 1 is smashed", {GLASSES: 1}),
        ("3 pots de miel et 2 verres sont cassés", {HONEY: 3, GLASSES: 2}),
        ("two glasses, the vase and one honey arrived broken", {GLASSES: 2, VASE: 1, HONEY: 1}),
        ("I only got it yesterday and the vase is cracked", {VASE: 1}),
    ],
)
def test_count_of_damage_is_no_shortfall(message, items):
    chat = Chat(PANTRY)
    reply = chat.say(message)
    assert chat.proposals == [("8200", items, "damaged")], reply


@pytest.mark.parametrize(
    "message",
    [
        "two or three glasses are chipped",
        "au moins 2 verres sont fêlés",
        "4 glasses, some are broken",
        "all the glasses are broken except one",
        "tous les verres sont cassés sauf un",
        "not all the glasses are broken",
        "one glass is broken and another is chipped",
        "2 verres sont cassés et il en manque 1",
        "2 verres sont cassés et il manque un verre",
        "I ordered 3 glasses and only got 1",
        "je n'ai reçu que 5 verres",
        "I only got 3 glasses, 2 are missing",
        "j'ai commandé 4 verres, j'en ai reçu 3 dont un cassé",
        "j'ai reçu 5 verres au lieu de 4",
        "of the 3 glasses I unpacked 2 were cracked and 1 chipped",
        "3 glasses are fine, the rest are broken",
    ],
)
def test_doubtful_count_is_asked_for(message):
    chat = Chat(PANTRY)
    reply = chat.say(message)
    assert not chat.proposals and reply.picker, reply
    chat.say("2 glasses are broken")
    assert [items for _, items, _ in chat.proposals] == [{GLASSES: 2}]


@pytest.mark.parametrize("message", ["I only got the vase", "je n'ai reçu que le vase"])
def test_the_one_item_that_came_is_not_claimed(message):
    chat = Chat(PANTRY)
    assert chat.say(message).picker == {"order_number": "8200", "reason": "missing"} and not chat.proposals


@pytest.mark.parametrize(
    ("messages", "quantity"),
    [
        (["paid for 6, only got 5"], 1),
        (["j'en ai commandé 6 et reçu 4"], 2),
        (["some honey is missing", "I only got 4"], 2),
        (["il manque du miel", "seulement 2"], 2),
        (["2 jars are missing", "sorry, actually I only got 5"], 1),
    ],
)
def test_shortfall_needs_no_name_when_the_item_is_known(messages, quantity):
    chat = Chat([order("8200", ("Honey jar", 6))])
    replies = [chat.say_and_approve(message) for message in messages]
    assert chat.proposals == [("8200", {1: quantity}, "missing")], replies
