"""A typed correction withdraws its card, and is read back before anything is priced."""

import pytest

from tests.language.guided.shop import Chat, order
from tests.language.guided.test_messy_returns import HOME, MODE, THE, cards
from tests.language.guided.test_unclear_corrections import ticks


def corrected(orders, *texts):
    chat = Chat(orders)
    return chat, [chat.say(text) for text in texts][-1]


@pytest.mark.parametrize(
    ("orders", "texts", "words", "expected"),
    [
        (THE, ["3 verres cassés", "non 2 pardon"], "2 × Verre à vin", ({2: 2}, "damaged")),
        (THE, ["la carafe est cassée", "la théière, pas la carafe"], "1 × Théière", ({1: 1}, "damaged")),
        (MODE, ["le jean est trop petit", "non pardon trop grand"], "1 × Jean", ({1: 1}, "too_big")),
    ],
)
def test_a_correction_is_read_back_and_makes_no_card(orders, texts, words, expected):
    chat, reply = corrected(orders, *texts)
    assert not chat.open_cards
    assert words in " ".join(reply.text.split())
    assert ticks(reply) == expected


@pytest.mark.parametrize("answer", ["oui", "oui c'est ça", "exactement", "yes"])
def test_a_yes_prices_what_was_read_back(answer):
    chat, _ = corrected(THE, "3 verres cassés", "non 2 pardon", answer)
    assert cards(chat) == [({2: 2}, "damaged")]


@pytest.mark.parametrize("answer", ["non", "hmm", "pas du tout", "vous ne comprenez rien", "merci"])
def test_nothing_else_passes_for_a_yes(answer):
    chat, _ = corrected(THE, "3 verres cassés", "non 2 pardon", answer)
    assert not chat.open_cards


def test_a_correction_can_be_corrected():
    chat, _ = corrected(THE, "3 verres cassés", "non 2 pardon", "4 verres")
    assert cards(chat) == [({2: 4}, "damaged")]


def test_a_new_claim_beside_a_card_corrects_nothing():
    chat, _ = corrected(MODE, "le jean est trop petit", "le casque est cassé")
    assert cards(chat) == [({1: 1}, "too_small"), ({3: 1}, "damaged")]


def test_another_reason_with_no_goods_is_about_the_card():
    chat, reply = corrected(
        (*MODE, *THE), "I want to send the jean back", "i didnt change my mind, its too big"
    )
    assert not chat.open_cards
    assert ticks(reply) == ({1: 1}, "too_big")


@pytest.mark.parametrize(("answer", "expected"), [("oui c'est ça", [({4: 1}, "defective")]), ("ok", [])])
def test_ticks_that_were_not_read_back_need_a_plain_yes(answer, expected):
    chat, _ = corrected(THE, "la carafe fuit, je l'ai depuis moins de 2 mois", answer)
    assert cards(chat) == expected


def test_a_count_that_names_no_goods_is_in_doubt_on_every_line():
    _, reply = corrected(THE, "3 verres cassés", "pardon 2 pas 3, et la carafe est fêlée aussi")
    assert ticks(reply) == ({4: 1}, "damaged")


@pytest.mark.parametrize("wish", ["envoyez-moi la carafe qui manque", "renvoyez-la moi"])
def test_asking_to_be_sent_what_is_missing_corrects_nothing(wish):
    chat, reply = corrected(THE, "il manque la carafe", wish)
    assert cards(chat) == [({4: 1}, "missing")]
    assert "Remplacement" in reply.text


def test_a_count_beside_other_goods_is_not_passed_over():
    _, reply = corrected(THE, "3 verres cassés", "c'est 4 en fait, et la carafe est fêlée aussi")
    assert 2 not in ticks(reply)[0]


@pytest.mark.parametrize(
    ("text", "stands"),
    [
        ("ah mdr c bon il marche fallait appuyer longtemps", False),
        ("oh it works, I had to hold the button", False),
        ("il marche une fois sur deux", True),
        ("it works but only on one side", True),
        ("il marche pas je vous dis", True),
        ("ça marche", True),
    ],
)
def test_goods_that_work_after_all_need_no_card(text, stands):
    chat, reply = corrected(MODE, "le casque ne marche pas", text)
    assert bool(chat.open_cards or reply.picker) == stands


def test_giving_up_may_name_goods_that_were_never_ordered():
    shoes = (order("4176", ("Running Shoes", 1)),)
    chat, reply = corrected(shoes, "the shoes are too small", "actually forget it, ill wear thinner socks")
    assert not chat.open_cards and not reply.picker


def test_a_remedy_for_one_card_survives_the_dropping_of_another():
    garden = (order("4176", ("Clay Pot", 1), ("Garden Gloves", 1)),)
    claim = "the pot is smashed and the gloves are too small"
    chat, _ = corrected(garden, claim, "replacement for the pot please, and ill keep the gloves")
    assert cards(chat) == [({1: 1}, "damaged")]


def test_smoke_is_warned_of_whatever_follows_the_word():
    assert "For your safety" in Chat().say("desk lamp started smoking this morning").text


def test_a_defect_and_damage_each_get_their_card():
    chat, _ = corrected(THE, "la théière fuit et la carafe est arrivée cassée")
    assert cards(chat) == [({1: 1}, "defective"), ({4: 1}, "damaged")]


def test_the_reason_completes_ticks_that_lacked_only_that():
    wish = "je veux tout retourner sauf la carafe, finalement j'en ai pas l'utilité"
    chat, reply = corrected(THE, wish)
    assert "Quel est le motif" in reply.text
    chat.say("j'ai changé d'avis")
    assert cards(chat) == [({1: 1, 2: 6, 3: 1}, "changed_mind")]


@pytest.mark.parametrize("answer", ["yes thats right", "yep that's it"])
def test_ticks_are_approved_in_everyday_words(answer):
    chat, _ = corrected(HOME, "the kettle leaks, had it less than 2 months", answer)
    assert cards(chat) == [({3: 1}, "defective")]


def test_a_cancelled_plan_cancels_no_order():
    chat, reply = corrected(THE, "notre rando est annulée, je veux tout renvoyer de la 2735 sauf la carafe")
    assert "handoff" not in chat.called
    assert "motif" in reply.text


def test_dropping_one_claim_and_naming_the_other_does_not_drop_both():
    garden = (order("4176", ("Clay Pot", 1), ("Pruning Shears", 1)),)
    claim = "the pot is chipped and the shears are missing"
    chat, reply = corrected(garden, claim, "dont bother about the pot its only tiny, just the shears")
    assert not chat.open_cards
    assert ticks(reply) == ({2: 1}, "missing")
