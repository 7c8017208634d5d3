import pytest

from assistant.harness.card_answers import read_answer
from orders.models import Voucher
from tests.support.customers import Chat
from tests.support.scripted import say, voucher_call
from tests.support.shop import add_order


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("oui", "yes"),
        (" OUI ! ", "yes"),
        ("Oui, merci", "yes"),
        ("D’accord.", None),
        ("ok merci", None),
        ("Yes please", "yes"),
        ("Un remboursement, s'il vous plaît", "refund"),
        ("I'd like a refund", "refund"),
        ("échange", "replacement"),
        ("Oui, un avoir", "store_credit"),
        ("store_credit", "store_credit"),
        ("Annuler", "cancel"),
        ("oui ?", None),
        ("Refund?", None),
        ("oui mais pas le vase", None),
        ("pas de remboursement", None),
        ("not store credit", None),
        ("refund or replacement", None),
        ("je voudrais avoir", None),
        ("je voudrais avoir un conseiller", None),
        ("non", None),
        ("store credit is fine", "store_credit"),
        ("Un avoir me va", "store_credit"),
        ("Un avoir, ça me convient très bien, merci", "store_credit"),
        ("OK, I'll take the replacement, thanks", "replacement"),
        ("A refund works for me", "refund"),
        ("Va pour le remboursement", "refund"),
        ("store credit is fine?", None),
        ("is store credit fine", None),
        ("store credit isn't fine", None),
        ("store credit would be fine", None),
        ("store credit is fine if it never expires", None),
        ("I won't take store credit", None),
        ("un avoir me va pas", None),
        ("un avoir ne me va pas", None),
        ("un avoir m'irait", None),
        ("un avoir c'est bon", None),
        ("un avoir me va si je garde le vase", None),
        ("est-ce qu'un avoir me va", None),
        ("I have store credit", None),
        ("my credit is fine", None),
        ("the replacement works", None),
        ("cancel is fine", None),
    ],
)
def test_only_a_whole_answer_is_an_answer(text, answer):
    assert read_answer(text) == answer


@pytest.fixture
def card(chat, model):
    add_order("1", 80_00, 10_00)
    return chat.propose(model, "1")


@pytest.mark.parametrize(("text", "remedy"), [("oui", "refund"), ("Un avoir", "store_credit")])
def test_a_typed_answer_is_accepted_by_code(chat, model, card, text, remedy):
    conversation = chat.say(text)
    assert Voucher.objects.get().remedy == remedy
    assert conversation["state"] == "idle"
    assert Voucher.objects.get().code in conversation["messages"][-1]["text"]
    assert len(model.requests) == 2


def test_a_typed_answer_meets_the_threshold_too(chat, model):
    add_order("1", 240_00)
    chat.propose(model, "1")
    assert chat.say("oui")["requests"][0]["state"] == "awaiting_approval"


def test_a_card_can_be_cancelled_by_typing(chat, card):
    assert chat.say("annuler")["requests"][0]["state"] == "cancelled"


def test_yes_after_another_exchange_is_not_for_the_card(chat, card):
    chat.say("Do you deliver on Sundays?")
    chat.say("oui")
    assert not Voucher.objects.exists()


def test_showing_the_card_again_asks_its_question_again(chat, model, card):
    chat.say("Do you deliver on Sundays?")
    chat.propose(model, "1")
    chat.say("oui")
    assert Voucher.objects.exists()


@pytest.mark.parametrize(("text", "vouchers"), [("oui", 0), ("remboursement", 1)])
def test_yes_may_be_for_the_models_own_question(chat, model, text, vouchers):
    add_order("1", 80_00)
    model.will(voucher_call("1"), say("Was the box damaged too?"))
    chat.say("It is broken.")
    chat.say(text)
    assert Voucher.objects.count() == vouchers


@pytest.mark.parametrize("wish", ["Je veux un échange.", "Do not refund me.", "What if I pick store credit?"])
def test_yes_is_no_refund_once_the_customer_has_spoken_of_another_remedy(chat, model, wish):
    add_order("1", 80_00)
    model.will(voucher_call("1"), say("See the card."))
    chat.say(f"It is broken. {wish}")
    assert chat.say("oui")["requests"][0]["state"] == "proposed"


def test_with_two_open_cards_nothing_is_guessed(chat, model, card):
    chat.propose(model, "1", {2: 1})
    chat.say("refund")
    assert not Voucher.objects.exists()


@pytest.mark.parametrize("burst", [("Wait, not that one.", "oui"), ("oui", "Wait, not that one.")])
def test_an_answer_inside_a_burst_is_not_the_whole_reply(chat, card, burst):
    for text in burst:
        chat.post(text)
    chat.wait()
    assert not Voucher.objects.exists()


def test_yes_in_another_conversation_is_not_for_the_card(card):
    Chat().say("oui")
    assert not Voucher.objects.exists()


def test_yes_typed_before_the_card_was_there_is_not_for_it(chat, model):
    add_order("1", 80_00)
    model.will([lambda: chat.post("oui"), *voucher_call("1")], say("See the card."))
    chat.say("It is broken.")
    assert chat.wait()["requests"][0]["state"] == "proposed"
