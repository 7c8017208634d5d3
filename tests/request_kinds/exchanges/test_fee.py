from assistant.gate.rules import change_rules
from orders.actors import SYSTEM
from orders.models import Voucher
from tests.support.exchanges import order_of


def test_the_fee_is_stated_once_shipped_and_a_new_one_gives_a_new_card(shirts, exchange, confirm, chat):
    change_rules(actor=SYSTEM, replacement_fee_cents=2_00, refund_fee_cents=9_00)
    order_of(number="2", status="pending")
    assert "fee_to_pay" not in exchange("L", number="2")

    order_of()
    card = exchange("L")
    assert (card["fee_to_pay"], "return fee of €2.00" in card["question"]) == ("2.00", True)
    change_rules(actor=SYSTEM, replacement_fee_cents=3_00)
    assert "detail" in confirm(card)
    assert confirm(chat.read()["requests"][-1])["voucher"]["fee"] == "3.00"
    assert Voucher.objects.get().amount_cents == 50_00
