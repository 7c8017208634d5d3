"""A card only for what is plain, the picker for the rest, and no card left behind. Written by a model."""

import pytest

from assistant.language.guided.wording import recognise
from tests.language.guided.shop import Chat, order

HOME = (
    order("1045", ("Bouilloire", 1), status="pending"),
    order("1044", ("Plaid en laine", 1), status="shipped"),
    order("1043", ("Tasse en grès", 2), ("Lampe de bureau", 1), ("Tapis berbère", 1)),
    order("1042", ("Vase en céramique", 1), ("Miroir rond", 1), ("Verre à eau", 4)),
)
VASE, MIRROR, GLASSES = 1, 2, 3
LAMP, RUG = 2, 3


def talk(*texts, orders=HOME):
    chat = Chat(orders)
    return chat, [chat.say_and_approve(text) for text in texts][-1]


@pytest.mark.parametrize(
    ("text", "card"),
    [
        ("the vase arrived broken", ("1042", {VASE: 1}, "damaged")),
        ("2 des verres sont cassés", ("1042", {GLASSES: 2}, "damaged")),
        ("I want to send the lamp back", ("1043", {LAMP: 1}, "changed_mind")),
        ("this bloody lamp doesn't work, you useless idiots", ("1043", {LAMP: 1}, "defective")),
        ("je veux renvoyer le vase, le miroir je le garde", ("1042", {VASE: 1}, "changed_mind")),
        ("une de mes deux tasses est fêlée", ("1043", {1: 1}, "damaged")),
        ("vase broken. mirror fine.", ("1042", {VASE: 1}, "damaged")),
        ("je ne veux pas garder le tapis", ("1043", {RUG: 1}, "changed_mind")),
        ("the vase is broken, I don't want a refund I want a replacement", ("1042", {VASE: 1}, "damaged")),
        ("je veux le remboursement, il manque le vase", ("1042", {VASE: 1}, "missing")),
    ],
)
def test_a_plain_message_gets_its_card_at_once(text, card):
    assert talk(text)[0].open_cards == [card]


@pytest.mark.parametrize(
    "text",
    [
        "all but one of the glasses arrived smashed",
        "every glass but one is broken",
        "one glass is broken so I want to return all of them",
        "les verres reçus le 3 sont cassés",
        "le vase est cassé enfin non le miroir",
        "ce n'est pas le vase qui est cassé mais le miroir",
        "I thought the vase was broken but it's just dirt",
        "le tapis est un peu taché mais c'est pas grave",
        "thanks for the vase, the mirror is cracked",
        "the vase's box was crushed",
        "the lamp is missing a screw",
        "the lamp went to the wrong house",
        "I got a mirror instead of the lamp in order 1043",
        "Je n'ai pas reçu le miroir",
        "le vase est cassé, le miroir et les verres sont nickel",
        "j'ai bien reçu les verres mais pas le vase",
    ],
)
def test_what_is_not_wholly_accounted_for_gets_the_picker(text):
    chat, reply = talk(text)
    assert reply.picker and len(reply.choices) == 1 and not chat.open_cards


@pytest.mark.parametrize(
    ("answers", "items"),
    [
        (["3"], {GLASSES: 3}),
        (["I told you, all but one", "three"], {GLASSES: 3}),
        (["1 miroir, 3 verres"], {MIRROR: 1, GLASSES: 3}),
        (["The mirror and the glasses. 1 mirror and 3 glasses."], {MIRROR: 1, GLASSES: 3}),
        (["the glasses", "3"], {GLASSES: 3}),
    ],
)
def test_the_picker_can_be_answered_in_words(answers, items):
    chat, _ = talk("all but one of the glasses arrived smashed", *answers)
    assert chat.open_cards == [("1042", items, "damaged")]


@pytest.mark.parametrize(
    ("texts", "cards"),
    [
        (["la lampe est cassée", "le tapis, pas la lampe"], [("1043", {RUG: 1})]),
        (["le vase est cassé", "en fait c'est le verre pas le vase"], []),
        (["le vase est cassé", "en fait c'est le verre pas le vase", "1"], [("1042", {GLASSES: 1})]),
        (["le vase est cassé", "non c'est la lampe"], [("1043", {LAMP: 1})]),
        (["le vase est cassé", "la lampe aussi"], [("1042", {VASE: 1}), ("1043", {LAMP: 1})]),
        (["le vase est cassé", "le miroir aussi", "finalement je garde le vase"], [("1042", {MIRROR: 1})]),
        (["the vase is broken", "thanks", "sorry I meant the mirror"], [("1042", {MIRROR: 1})]),
        (["the vase is broken", "no that's the wrong thing"], []),
        (["2 glasses are broken", "no 3"], [("1042", {GLASSES: 3})]),
        (["2 glasses are broken", "+1"], []),
        (["2 glasses are broken", "can you change it to 3"], [("1042", {GLASSES: 3})]),
        (["the lamp is broken", "the lamp was a gift"], [("1043", {LAMP: 1})]),
        (["2 glasses are broken", "one is chipped"], []),
        (["le vase et 2 verres sont cassés", "non 3 verres"], [("1042", {VASE: 1, GLASSES: 3})]),
        (["le vase est cassé", "je garde la lampe"], [("1042", {VASE: 1})]),
        (["2 glasses are broken", "2 more are cracked"], []),
    ],
)
def test_a_correction_leaves_no_stale_card(texts, cards):
    assert [card[:2] for card in talk(*texts)[0].open_cards] == cards


@pytest.mark.parametrize(
    "texts",
    [
        ["I don't like the vase much but I'll keep it"],
        ["je ne veux pas renvoyer le tapis"],
        ["je veux renvoyer la lampe", "laissez tomber"],
        ["the lamp is broken", "never mind, I'll keep it"],
        ["le vase est cassé", "finalement je garde le vase"],
        ["je veux faire un retour", "non en fait je ne veux rien retourner"],
        ["les verres sont cassés", "I never asked for a return"],
        ["the vase's box was crushed", "nothing"],
    ],
)
def test_a_return_can_be_left_at_any_step(texts):
    chat, reply = talk(*texts)
    assert recognise(reply.text) & {"left_the_return", "no_return_opened"} and not chat.open_cards


@pytest.mark.parametrize("answer", ["I got 3", "I ordered 4", "j'en ai reçu 3"])
def test_what_came_is_not_taken_for_what_is_missing(answer):
    chat, reply = talk("il manque des verres", answer)
    assert reply.picker and not chat.open_cards


def test_second_thoughts_that_are_not_understood_are_told_that_the_card_stands():
    chat, reply = talk("I want to return the rug", "hmm actually let me think about it")
    assert "how_to_change" in recognise(reply.text) and chat.open_cards


def test_a_card_that_the_customer_ticked_is_the_one_that_words_correct():
    chat, _ = talk("all but one of the glasses arrived smashed")
    chat.tick("1042", {GLASSES: 3}, "defective")
    assert not chat.say("thanks").picker
    chat.say_and_approve("oh and the vase too")
    assert chat.open_cards == [("1042", {VASE: 1, GLASSES: 3}, "defective")]


@pytest.mark.parametrize(
    ("text", "fit"),
    [("tapis trop petit pour mon salon", "too_small"), ("the rug is too big for us", "too_big")],
)
def test_a_bad_fit_is_a_change_of_mind(text, fit):
    chat, _ = talk(text)
    assert chat.proposals == [("1043", {RUG: 1}, "changed_mind")] and chat.calls[-1][1]["fit"] == fit


def test_a_wish_beside_unknown_words_may_hide_a_fault():
    assert "ask_reason" in recognise(talk("I want to return the lamp, it makes a weird noise")[1].text)


@pytest.mark.parametrize(
    "texts",
    [
        ["vous m'avez remboursé 74,10 au lieu de 79"],
        ["il manque 4,90"],
        ["il manque 5 euros sur le remboursement de la lampe"],
        ["I was only refunded 74 for the lamp"],
    ],
)
def test_a_short_refund_is_explained_and_claims_no_goods(texts):
    progress = {"stage": "settled", "amount": "74.10", "without_delivery": True}
    voucher = {"state": "completed", "voucher_code": "RV-7", "items": [], "progress": progress}
    chat, reply = talk(*texts, orders=[order("1043", ("Lampe", 2, 1), returns=[voucher])])
    assert {"voucher_worth", "without_delivery", "offer_person"} <= recognise(reply.text)
    assert not chat.say("il manque 5").picker and not chat.open_cards


def test_asking_when_goods_arrive_claims_nothing():
    chat, reply = talk("I dont want to cancel, just tell me when my throw arrives")
    assert "TRACK1044" in reply.text and not reply.picker and not chat.open_cards


@pytest.mark.parametrize(
    "text", ["I'm scared the mirror will arrive broken", "when does the missing glass arrive"]
)
def test_what_is_yet_to_come_is_not_claimed(text):
    chat, reply = talk(text)
    assert not chat.open_cards and "ask_quantity" not in recognise(reply.text)


def test_goods_that_never_shipped_are_not_to_be_sent_back():
    chat, reply = talk("je veux renvoyer la bouilloire")
    assert {"nothing_to_send_back", "offer_person"} <= recognise(reply.text) and not chat.open_cards
