"""The guided model answers "where is my label?" and "why 74.10?" from the records, in a new conversation."""

import pytest

from assistant.gate.rules import change_rules
from orders.actions.labels import attach_label
from orders.actors import SYSTEM
from orders.models import Voucher
from tests.support.customers import Chat
from tests.support.shop import add_order


@pytest.fixture
def answer_to(settings):
    def answer(text, language="en"):
        settings.MODEL = "guided"
        asking = Chat(lang=language)
        assert not asking.say(text)["requests"]
        return asking.texts("assistant")[-1].replace("\xa0", " ")

    return answer


@pytest.fixture
def voucher(chat, model):
    change_rules(actor=SYSTEM, refund_fee_cents=4_90, return_address="1 rue du Port, Brest")
    add_order("1041", 20_00)
    add_order("1042", 89_00, discount_cents=10_00)
    chat.claim(model, "1042", {1: 1}, reason="changed_mind")
    return Voucher.objects.get()


def test_why_this_amount(voucher, answer_to):
    sum_ = "€89.00 at the list price, less €10.00 of discount when you ordered, less the return fee of €4.90"
    for question in ("why 74.10?", "Why did I only get 74.10 back?", "how was my refund calculated?"):
        assert sum_ in answer_to(question), question
    for question in ("pourquoi 74,10 ?", "Pourquoi seulement 74,10 € ?", "pourquoi vous avez retenu 4,90 ?"):
        assert "moins les frais de retour de 4,90 €" in answer_to(question, "fr"), question


@pytest.mark.parametrize(
    ("refunded", "words"), [(74_10, "less €4.90 of delivery"), (70_00, "don’t show how the shop worked")]
)
def test_of_the_shops_own_refund_it_says_what_is_known(transactional_db, answer_to, refunded, words):
    order = add_order("1042", 50_00, 24_10, shipping_cents=4_90)
    order.shop_refunds_cents = refunded
    order.save()
    answer = answer_to("My refund is short, I paid 79")
    assert words in answer and "pass you to a person" in answer


def test_where_the_label_is(voucher, answer_to):
    answer = answer_to("where is my label?")
    assert all(words in answer for words in ("comes with no label", "yours to pay", "1 rue du Port"))

    change_rules(actor=SYSTEM, label_link="https://labels.example/{order_number}")
    assert "https://labels.example/1042 " in answer_to("Je n'ai pas reçu l'étiquette de retour", "fr")

    attach_label(voucher, ending="pdf", data=b"%PDF", actor=SYSTEM)
    assert f"attached the label to voucher {voucher.code}" in answer_to("I can't find my return label")


def test_with_nothing_to_send_no_label_is_needed(chat, model, answer_to):
    add_order("1042", 20_00, 10_00)
    chat.claim(model, "1042", {1: 1}, reason="missing")
    assert "nothing to send back" in answer_to("where is my return label?")
