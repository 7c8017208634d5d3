"""The guided model's corrections, through the real gate and log."""

import pytest

from assistant.models import Request
from orders.actions.settlements import cancel_voucher
from orders.actors import SYSTEM
from tests.support.customers import Chat
from tests.support.shop import add_order


@pytest.fixture
def chat(transactional_db):
    add_order("1042", 80_00, (4, 12_00), 30_00, titles=["Vase", "Verre à eau", "Miroir"])
    return Chat()


def open_cards():
    cards = Request.objects.filter(state=Request.State.PROPOSED)
    return [(card.quantities, card.arguments["reason"]) for card in cards]


def test_a_correction_leaves_one_card_and_giving_up_none(chat):
    chat.say("le vase est cassé")
    chat.say("en fait c'est le verre pas le vase")
    assert open_cards() == []
    chat.say("1")
    assert open_cards() == [({2: 1}, "damaged")]
    assert "retiré la demande" in chat.say("laissez tomber")["messages"][-1]["text"]
    assert open_cards() == []


def test_words_add_to_the_card_that_the_picker_made(chat):
    picker = chat.say("all but one of the glasses arrived smashed")["messages"][-1]["picker"]
    assert (picker["order_number"], picker["reason"]) == ("1042", "damaged")
    chat.start_return("1042", {2: 3}, reason="damaged")
    chat.say("the mirror too")
    assert open_cards() == []
    chat.say("yes")
    assert open_cards() == [({2: 3, 3: 1}, "damaged")]


def test_words_add_to_the_card_as_the_customer_changed_it(chat):
    chat.correct(chat.say("2 glasses are broken")["requests"][-1], {2: 1}, reason="defective")
    chat.say("and the vase too")
    chat.say("yes")
    assert open_cards() == [({1: 1, 2: 1}, "defective")]


def test_a_correction_after_confirming_pays_for_nothing_more(chat):
    chat.confirm(chat.say("le vase est cassé")["requests"][-1])
    reply = chat.say("en fait c'est le miroir qui est cassé, pas le vase")["messages"][-1]["text"]
    assert Request.objects.get().voucher_code in reply and open_cards() == []


def test_a_short_refund_is_told_from_the_voucher(chat):
    chat.confirm(chat.say("il manque le vase")["requests"][-1])
    reply = chat.say("vous m'avez remboursé 74,10 au lieu de 80")["messages"][-1]["text"]
    assert Request.objects.get().voucher_code in reply and "80,00" in reply
    chat.say("il manque 5,90")
    assert open_cards() == []


def test_a_voucher_that_staff_cancelled_covers_no_new_claim(chat):
    chat.confirm(chat.say("2 glasses are broken")["requests"][-1])
    cancel_voucher(Request.objects.get().voucher, "Issued by mistake.", actor=SYSTEM)
    chat.say("2 glasses are broken")
    assert open_cards() == [({2: 2}, "damaged")]
