"""A card that is corrected after a question about a parcel, and wishes that sound like complaints."""

import pytest

from tests.language.guided.shop import Chat, order

ORDERS = (
    order("5203", ("Coffret", 1), status="pending"),
    order("5202", ("Bouilloire", 1), status="shipped"),
    order("5201", ("Théière", 1), ("Tasse bleue", 4), ("Tasse blanche", 2)),
)


def after_tracking():
    chat = Chat(ORDERS)
    chat.say("3 tasses bleues sont cassées")
    assert "TRACK5202" in chat.say("attendez, où est ma commande 5202 ?").text
    return chat


@pytest.mark.parametrize(
    ("text", "lines"),
    [("bon pour les tasses c'est 2 en fait", {2: 2}), ("et la théière aussi", {1: 1, 2: 3})],
)
def test_a_card_is_corrected_after_tracking_a_parcel(text, lines):
    chat = after_tracking()
    chat.say_and_approve(text)
    assert chat.proposals == [("5201", lines, "damaged")]


def test_another_number_after_tracking_is_tracked_too():
    chat = after_tracking()
    assert "5203" in chat.say("et la 5203 ?").text and not chat.proposals


def test_requests_in_the_same_state_are_told_once():
    returns = [{"state": "proposed", "items": [{"line": line}]} for line in (1, 2)]
    chat = Chat([order("7401", ("Bowl", 1), ("Lead", 1), returns=returns)])
    assert chat.say("where is my refund?").text.count("waiting for you") == 1


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        (
            "actually phone me instead of emailing from now on",
            ["actually phone me instead of emailing from now on"],
        ),
        (
            "Désormais contactez-moi par SMS au lieu du mail",
            ["Désormais contactez-moi par SMS au lieu du mail"],
        ),
        ("Actually, deliver to my home from now on", ["Actually, deliver to my home from now on"]),
        ("livrez-moi en point relais dorénavant svp", ["livrez-moi en point relais dorénavant svp"]),
        ("your delivery is terrible, I'll shop elsewhere from now on", []),
        ("please note that I received a mug instead of the lamp", []),
    ],
)
def test_a_lasting_wish_is_noted_whatever_its_word_order(text, notes):
    chat = Chat()
    chat.say(text)
    assert list(chat.notes.values()) == notes


def test_accents_show_french_when_the_words_do_not():
    assert "préparé" in Chat(ORDERS, language="en").say("3 tasses bleues cassées").text
    assert "prepared" in Chat(ORDERS, language="fr").say("théière arrived broken").text


def test_no_longer_wanting_delivered_goods_is_a_return_and_no_handoff():
    chat = Chat([order("5101", ("Casque", 1), ("Pompe", 1))])
    chat.say("je ne veux plus de la pompe")
    assert chat.proposals == [("5101", {2: 1}, "changed_mind")]
    assert "retourner toute la commande 5101" in chat.say("annulez ma commande 5101").choices[0]
