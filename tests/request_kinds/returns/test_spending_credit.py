"""The shop takes our store credit for a discount. It was the customer's money all the same."""

import pytest

from assistant import gate
from assistant.models import Request
from orders.actions.orders import LineRecord
from orders.models import Remainder, Voucher
from tests.support.jobs import run_jobs
from tests.support.shop import add_order


@pytest.fixture
def code(chat, model, desk):
    """Worth 35.90."""
    add_order("1", 35_90, 5_00)
    chat.confirm(chat.propose(model, "1", reason="missing"), "store_credit")
    desk("settle", seen_cents=35_90)
    desk("made_by_hand")
    return Voucher.objects.get().credit_code


def buy(codes, *prices_and_payments, number="2", **fields):
    lines = [
        LineRecord(f"Item {n}", 1, price, paid_cents=paid)
        for n, (price, paid) in enumerate(prices_and_payments)
    ]
    paid = sum(line.paid_cents for line in lines)
    discount = sum(line.unit_price_cents for line in lines) - paid
    return add_order(
        number, lines=lines, codes=codes, discount_cents=discount, shop_total_cents=paid, **fields
    )


def worth(order):
    return [line.paid_cents for line in order.lines.all()], order.credit_cents, list(order.flaws or ())


@pytest.mark.parametrize("stated", [35_90, 35_89, None])
def test_goods_bought_with_credit_have_their_full_worth(code, stated):
    order = buy({code: stated}, (39_90, 12_99), (8_99, 0))
    assert worth(order) == ([39_90, 8_99], 35_90, [])
    assert not Remainder.objects.exists()


def test_any_other_code_is_a_discount(code):
    assert worth(buy({"A" * 16: 35_90}, (39_90, 4_00))) == ([4_00], 0, [])


def test_the_tax_that_a_code_saved_was_never_paid(code):
    assert worth(buy({code: 43_08}, (60_00, 16_92))) == ([52_82], 35_90, [])


def test_beside_a_promotion_credit_is_exact_on_one_line_and_doubtful_on_several(code):
    codes = {code: 35_90, "SALE": 10_00}
    assert worth(buy(codes, (60_00, 14_10))) == ([50_00], 35_90, [])
    assert worth(buy(codes, (30_00, 2_05), (30_00, 12_05), number="3"))[2] == ["credit_unsure"]


def test_a_source_that_gives_each_codes_share_is_exact(code):
    lines = [
        LineRecord("Vase", 1, 30_00, paid_cents=4_10, code_cents={code: 15_90, "SALE": 10_00}),
        LineRecord("Lamp", 1, 30_00, paid_cents=10_00, code_cents={code: 20_00}),
    ]
    order = add_order("2", lines=lines, codes={code: None, "SALE": None}, discount_cents=45_90)
    assert worth(order) == ([20_00, 30_00], 35_90, [])


def test_a_file_that_names_no_codes_keeps_the_credit(code):
    buy({code: 35_90}, (39_90, 4_00))
    assert worth(buy(None, (39_90, 4_00))) == ([39_90], 35_90, [])


def test_what_a_small_basket_leaves_is_issued_again_once(code, chat, desk, mailbox):
    for _import in range(2):
        buy({code: 12_50}, (12_50, 0))
    remainder = Remainder.objects.get()
    assert "Rest of the credit to issue" in desk.client.get("/admin/orders/voucher/?stage=to_settle").text
    assert "for €23.40, usable once" in desk(None)
    assert chat.read()["requests"][0]["voucher"]["credit_code"] == code

    desk("remainder_made_by_hand", remainder=remainder.pk)
    run_jobs()
    assert chat.read()["requests"][0]["voucher"]["credit_code"] == remainder.code
    assert "the other €23.40" in chat.texts("notice")[-1]
    assert remainder.code in mailbox.texts[-1]
    assert not Voucher.objects.to_settle().exists()

    assert worth(buy({remainder.code: 20_00}, (20_00, 0), number="3")) == ([20_00], 20_00, [])
    assert [each.cents for each in Remainder.objects.all()] == [23_40, 3_40]


@pytest.mark.parametrize(
    "fields", [{"status": "cancelled"}, {"unpaid_cents": 4_90}, {"flaws": {"discount_unsure": ()}}]
)
def test_a_checkout_that_is_not_proved_leaves_no_remainder(code, fields):
    buy({code: 12_50}, (12_50, 0), **fields)
    assert not Remainder.objects.exists()


def made(desk):
    desk("remainder_made_by_hand", Voucher.objects.first(), remainder=Remainder.objects.last().pk)


def test_a_code_that_the_shop_revives_does_not_give_its_rest_twice(code, desk):
    buy({code: 12_50}, (12_50, 0))
    made(desk)
    buy({code: 12_50}, (12_50, 0), status="cancelled")
    buy({code: 10_00}, (10_00, 0), number="3")
    assert [each.cents for each in Remainder.objects.all()] == [23_40, 2_50]


@pytest.mark.parametrize(
    ("news", "left"), [({"spent": 20_00}, [15_90]), ({"spent": 35_90}, []), ({"status": "cancelled"}, [])]
)
def test_a_remainder_that_is_not_made_yet_follows_its_order(code, news, left):
    buy({code: 12_50}, (12_50, 0))
    spent = news.get("spent", 12_50)
    buy({code: spent}, (spent, 0), status=news.get("status", "delivered"))
    assert [each.cents for each in Remainder.objects.all()] == left


def test_credit_that_was_issued_again_is_not_counted_as_spent_too(code, desk):
    buy({code: 12_50}, (12_50, 0))
    made(desk)
    assert buy({code: 35_90}, (35_90, 0)).credit_cents == 12_50


def test_a_cancelled_orders_credit_is_not_paid_back_once_another_order_has_spent_it(
    code, chat, model, agent, desk
):
    cancelled = {"status": "cancelled", "delivered_on": None}
    buy({code: 35_90}, (39_90, 4_00), **cancelled)
    chat.claim(model, "2", reason="changed_mind")
    gate.approve(Request.objects.get(state="awaiting_approval"), seen_cents=39_90, staff=agent)
    buy({code: 35_90}, (50_00, 14_10), number="3")
    buy({code: 35_90}, (39_90, 4_00), **cancelled)

    page = desk(None)
    assert "Refund €4.00 in your shop" in page and "goes back as a code" not in page


def test_a_file_that_gives_only_what_was_paid_in_money_keeps_the_credit(code):
    buy({code: 35_90}, (39_90, 4_00))
    assert worth(buy(None, (4_00, 4_00))) == ([39_90], 35_90, [])


def test_a_code_with_no_discount_beside_it_proves_nothing(code):
    assert worth(buy({code: None}, (12_50, 12_50)))[2] == ["credit_unsure"]
    assert not Remainder.objects.exists()


def test_the_built_in_model_gives_what_is_left_of_a_credit(code, chat, desk, settings):
    buy({code: 12_50}, (12_50, 0))
    made(desk)
    settings.MODEL = "guided"
    chat.say("Where is my refund for order 1?")
    assert "The other €23.40 has a new code" in chat.texts("assistant")[-1]
