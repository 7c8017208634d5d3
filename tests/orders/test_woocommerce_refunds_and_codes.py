import json

import pytest

from orders.actions.orders import LineRecord, OrderRecord, save_order
from orders.actors import SYSTEM
from orders.models import Line, Order, Remainder
from tests.orders.exports import DAY, rest, webtoffee, woocommerce_items
from tests.orders.importing import paid
from tests.orders.test_woocommerce_orders import BOWLS, LAMP, item_rows, lines, stored
from tests.support.connections import settling, voucher_for
from tests.support.environment import outside_data

pytestmark = [pytest.mark.django_db, pytest.mark.slow_so_only_on("sqlite")]

UNSURE = {"refund_unsure": []}


def of_line(line_id, quantity, total, tax="0"):
    meta = [{"key": "_refunded_item_id", "value": str(line_id)}]
    return {"quantity": -quantity, "total": f"-{total}", "total_tax": f"-{tax}", "meta_data": meta}


def refund(amount, *items, **others):
    return {"amount": amount, "line_items": list(items), **others}


# The refunds, then the cents by line (0 for delivery, -1 for none), the units by line, and the flaws.
REFUNDS = {
    "a line": ([refund("72.00", of_line(1, 1, 60, 12))], {1: 7200}, [1, 0], None),
    "a unit twice": ([refund("12.00", of_line(2, 1, 10, 2))] * 2, {2: 2400}, [0, 2], None),
    "no unit": ([refund("4.00", of_line(2, 0, 4))], {2: 400}, [0, 0], None),
    "less than its lines": ([refund("1.00", of_line(1, 1, 60, 12))], {1: 100}, [1, 0], None),
    "more than its lines": ([refund("80.00", of_line(1, 1, 60, 12))], {1: 7200, -1: 800}, [1, 0], None),
    "a cent more": ([refund("72.01", of_line(1, 1, 60, 12))], {1: 7201}, [1, 0], None),
    "by amount": ([refund("5.00")], {-1: 500}, [0, 0], None),
    "a removed line": ([refund("5.00", of_line(9, 1, 5))], {-1: 500}, [0, 0], None),
    "delivery and a fee": (
        [refund("6.00", shipping_lines=[{"total": "-4", "total_tax": "-1"}], fee_lines=[{"total": "-1"}])],
        *({0: 600}, [0, 0], None),
    ),
    "units for nothing": ([refund("0.00", of_line(2, 1, 0))], {}, [0, 1], None),
    "half a unit": ([refund("6.00", of_line(2, 0.5, 5, 1))], {2: 600}, [0, 1], None),
    "units with no amount": ([refund("", of_line(2, 1, 0))], {}, [0, 1], UNSURE),
    "an unreadable line": ([refund("5.00", of_line(1, 1, "x"))], {-1: 500}, [0, 0], UNSURE),
    "two amounts": ([refund("5.00", total="-6.00")], {}, [0, 0], UNSURE),
    "only a total": ([{"total": "-72.00"}], {-1: 7200}, [0, 0], None),
    "a total of -0.00": ([{"total": "-0.00"}], {}, [0, 0], None),
    "a total of -": ([{"total": "-"}, {"total": "-5.00"}], {-1: 500}, [0, 0], UNSURE),
    "a blank total": ([{"total": ""}], {}, [0, 0], UNSURE),
}


@pytest.mark.parametrize("case", REFUNDS)
def test_refunds_in_json(run, case):
    refunds, cents, units, flaws = REFUNDS[case]
    run(rest(line_items=[LAMP, BOWLS], refunds=refunds))

    order = Order.objects.get()
    assert (dict(order.refund_parts), lines("refunded_quantity"), order.flaws) == (cents, units, flaws)


def test_a_real_shops_refund_by_line(run):
    reply = json.loads(
        outside_data("woocommerce/34-tax-included-percent-coupon-refund-by-line.json").read_text()
    )
    run(json.dumps(reply["order"] | {"refunds": reply["refunds"]}))

    assert lines("paid_cents", "refunded_quantity") == [(3590, 1), (2339, 0), (1521, 0)]
    assert stored("named_refunds", "flaws") == ([[1, 3590]], None)


def test_webtoffee_names_the_refunded_line(run):
    run(webtoffee(refund_items="amount:12.00|reason:cassé").replace("tax:4.00", "tax:4.00|refunded:10.00"))
    assert (stored("named_refunds", "flaws"), lines("refunded_quantity")) == (([[2, 1200]], None), [0, 1])


@pytest.mark.parametrize(
    "content",
    [
        *(webtoffee(refund_items="amount:|reason:x"), webtoffee(refund_items="reason:x")),
        woocommerce_items({"Order Refund Amount": "oui"}),
    ],
)
def test_a_tables_refund_with_no_amount_is_doubtful(run, content):
    run(content)
    assert stored("flaws") == UNSURE


def test_a_quantity_that_refunds_brought_to_nothing_is_a_refunded_unit(run):
    run(woocommerce_items({"Order Refund Amount": "72"}).replace("Lampe,1,", "Lampe,0,"))
    assert (lines("quantity", "refunded_quantity"), stored("named_refunds")) == (
        [(1, 1), (2, 0)],
        [[1, 7200]],
    )


@pytest.fixture
def code():
    """Store credit of 36.00, in the shop's lower case."""
    record = OrderRecord("1", "zoe@example.com", DAY, [LineRecord("Tapis", 1, 3600)])
    return settling(voucher_for(save_order(record, source="other", actor=SYSTEM))).credit_code.lower()


def credited():
    order = Order.objects.get(number="1042")
    return paid(number="1042")[0], order.credit_cents, order.flaws


def test_our_credit_in_json_is_part_of_what_was_paid(run, code):
    lamp = LAMP | {"subtotal": "60", "subtotal_tax": "12", "total": "50", "total_tax": "10"}
    bowls = BOWLS | {"subtotal": "20", "subtotal_tax": "4", "total": "0", "total_tax": "0"}
    coupon = {"code": code, "discount": "30", "discount_tax": "6"}
    run(rest(line_items=[lamp, bowls], coupon_lines=[coupon], total="66"))
    assert (credited(), Remainder.objects.count()) == (([7200, 2400], 3600, None), 0)


@pytest.mark.parametrize("tax_data", ["", '|tax_data:{"total":{"1":"6"},"subtotal":{"1":"12"}}'])
def test_our_credit_in_webtoffee_comes_back_with_its_tax(run, code, tax_data):
    lamp = f"name:Lampe|quantity:1|total:30.00|sub_total:60.00|tax:6.00{tax_data}"
    bowls = "name:Bol|quantity:2|total:20.00|sub_total:20.00|tax:4.00"
    figures = {"order_total": "66", "tax_total": "11", "coupon_items": f"code:{code}|amount:30.00"}
    run(webtoffee(line_item_1=lamp, line_item_2=bowls, **figures))
    assert credited() == ([7200, 2400], 3600, None)


def test_a_line_whose_tax_our_credit_hid_is_doubtful_and_leaves_no_remainder(run, code):
    figures = {"order_total": "6", "tax_total": "1", "coupon_items": f"code:{code}|amount:30.00"}
    run(webtoffee(line_item_1="name:Vase|quantity:1|total:0.00|sub_total:30.00", line_item_2="", **figures))
    assert (credited()[2], Remainder.objects.count()) == ({"credit_unsure": []}, 0)


def test_our_credit_in_rows_of_items_is_sure_only_for_a_single_item(run, code):
    item = {"Item Cost": "30", "Coupon Code": code, "Discount Amount": "30", "Discount Amount Tax": "6"}
    run(item_rows(item, Order_Total_Tax_Amount=6, Order_Total_Amount=36))
    assert credited() == ([7200], 3600, None)

    run(
        item_rows(
            item, item | {"Item #": 2, "Item Name": "Bol"}, Order_Total_Tax_Amount=12, Order_Total_Amount=72
        )
    )
    assert credited()[2] == {"credit_unsure": []}


def test_the_shops_own_code_is_only_a_discount(run):
    run(rest(coupon_lines=[{"code": "dix", "discount": "10", "discount_tax": "2"}]))
    assert (credited(), Line.objects.count()) == (([7200, 2400], 0, None), 2)
