"""What Shopify's export proves of an order: the order of `exports.shopify` is a lamp, and two bowls."""

from pathlib import Path

import pytest

from orders.actions.settlements import begin_settlement
from orders.actions.vouchers import issue_voucher
from orders.actors import SYSTEM
from orders.models import Order, Voucher
from tests.orders.exports import shopify, shopify_item
from tests.orders.importing import paid, run_on
from tests.support.environment import outside_data

pytestmark = [pytest.mark.django_db, pytest.mark.slow_so_only_on("sqlite")]

HARD_ORDERS = Path(__file__).parent / "hard_orders"
DIGITAL = {"taxable": "false", "requires shipping": "false"}
TEN_OFF = {"Discount Amount": "14.60", "Subtotal": "131.40", "Total": "137.40"}  # With a third item at 50.00.


def of_lines(field):
    return [getattr(line, field) for line in Order.objects.get().lines.all()]


def flaws():
    return Order.objects.get().flaws or {}


def test_an_item_added_after_payment_is_neither_paid_nor_shipped():
    run_on(HARD_ORDERS / "shopify-unpaid-balance.csv")
    order = Order.objects.get()
    assert (order.status, order.shop_total_cents, order.unpaid_cents, flaws()) == ("shipped", 13500, 4500, {})
    assert of_lines("paid_quantity") == of_lines("shipped_quantity") == [1, 0]


def test_a_pending_line_of_a_fulfilled_order_has_not_shipped():
    run_on(HARD_ORDERS / "shopify-unshipped-refunded.csv")
    assert (of_lines("shipped_quantity"), Order.objects.get().shop_refunds_cents) == ([1, 0], 5000)


def test_a_gift_card_takes_none_of_the_orders_discount():
    run_on(HARD_ORDERS / "shopify-gift-card-discount.csv")
    assert (paid(), of_lines("is_worth_known"), flaws()) == (([4000, 10000], 0), [True, False], {})


def test_the_sample_export_has_no_doubtful_order():
    run_on(outside_data("exports/shopify_orders.csv"))
    assert [order.flaws for order in Order.objects.all()] == [None] * 8
    partial = Order.objects.get(number="#2005")
    assert (partial.status, [line.shipped_units for line in partial.lines.all()]) == ("shipped", [1, 0])


@pytest.mark.parametrize(
    ("title", "flags", "lines", "is_worth_known", "found"),
    [
        ("Carte-cadeau - 50,00 €", DIGITAL, [6105, 2035, 5000], False, {}),
        ("Chèque cadeau", {"taxable": "FAUX", "requires shipping": "FAUX"}, [6105, 2035, 5000], False, {}),
        ("Atelier e-Gift Card", DIGITAL, [6105, 2035, 5000], False, {}),
        ("Pattern (PDF)", DIGITAL, [6480, 2160, 4500], True, {}),
        ("Emballage cadeau", DIGITAL, [6480, 2160, 4500], True, {}),
        ("Gift card holder", {"taxable": "true", "requires shipping": "true"}, [6480, 2160, 4500], True, {}),
        (
            "Gift Card",
            DIGITAL | {"requires shipping": "true"},
            [6105, 2035, 5000],
            False,
            {"discount_unsure": []},
        ),
        ("Gift Card", {}, [6105, 2035, 5000], False, {"discount_unsure": []}),
    ],
)
def test_a_gift_card_shows_by_its_name_and_its_flags(run, title, flags, lines, is_worth_known, found):
    run(shopify(TEN_OFF, more=[shopify_item(title, 1, "50.00", **flags)]))
    assert (paid(), of_lines("is_worth_known")[2], flaws()) == ((lines, 600), is_worth_known, found)


def test_a_doubt_about_a_gift_card_does_not_matter_without_a_discount(run):
    run(shopify({"Subtotal": "146", "Total": "152"}, more=[shopify_item("Gift Card", 1, "50.00")]))
    assert (of_lines("is_worth_known"), flaws()) == ([True, True, False], {})


def test_a_discount_that_the_goods_cannot_hold_was_also_on_the_gift_card(run):
    figures = {"Discount Amount": "109.50", "Subtotal": "36.50", "Total": "42.50"}
    run(shopify(figures, more=[shopify_item("Gift Card", 1, "50.00", **DIGITAL)]))
    assert (paid(), flaws()) == (([1800, 600, 1250], 600), {"discount_unsure": []})


@pytest.mark.parametrize(
    ("changes", "status", "shipped"),
    [
        ({}, "shipped", [1, 2]),
        ({"Fulfillment Status": "partial"}, "shipped", [0, 0]),
        ({"Fulfillment Status": "partial", "Lineitem fulfillment status": "fulfilled"}, "shipped", [1, 0]),
        ({"Lineitem fulfillment status": "partial"}, "shipped", [0, 2]),
        (
            {"Lineitem fulfillment status": "partial", "Lineitem quantity": "2", "Lineitem price": "36.00"},
            "shipped",
            [1, 2],
        ),
        ({"Fulfillment Status": "unfulfilled"}, "pending", [0, 0]),
        ({"Fulfillment Status": "on_hold"}, "pending", [0, 0]),
        ({"Fulfillment Status": "restocked"}, "cancelled", [0, 0]),
        ({"Cancelled at": "2025-03-04 10:00:00 +0100"}, "cancelled", [0, 0]),
        ({"Financial Status": "pending"}, "shipped", [1, 2]),
    ],
)
def test_only_the_units_that_are_shown_to_have_left_count_as_shipped(run, changes, status, shipped):
    run(shopify(changes))
    assert (Order.objects.get().status, of_lines("shipped_units"), flaws()) == (status, shipped, {})


def test_an_unknown_status_is_a_doubt(run):
    run(shopify({"Fulfillment Status": "at the relay"}))
    assert flaws() == {"unknown_status": ["at the relay"]}


@pytest.mark.parametrize(
    ("status", "balance", "unpaid", "paid_units", "found"),
    [
        ("paid", "", 0, [1, 2], {}),
        ("paid", "20.00", 2000, [0, 0], {}),
        ("partially_paid", "72.00", 7200, [0, 2], {}),
        ("partially_paid", "71.99", 7199, [0, 0], {}),
        ("pending", "102.00", 10200, [0, 0], {}),
        ("authorized", "0.00", 10200, [0, 0], {}),
        ("pending", None, 10200, [0, 0], {}),
        ("partially_paid", None, 0, [1, 2], {"payment_unsure": []}),
        ("paid", "-72.00", 0, [1, 2], {"items_removed": []}),
    ],
)
def test_what_is_unpaid(run, status, balance, unpaid, paid_units, found):
    unshipped_lamp = {"Lineitem fulfillment status": "pending"}
    run(shopify({"Financial Status": status, "Outstanding Balance": balance, **unshipped_lamp}))
    assert (Order.objects.get().unpaid_cents, of_lines("paid_units"), flaws()) == (unpaid, paid_units, found)


@pytest.mark.parametrize(
    ("before", "unpaid"), [({"Financial Status": "pending"}, 0), ({"Outstanding Balance": "24.00"}, 2400)]
)
def test_a_file_with_no_balance_tells_of_a_payment_but_does_not_wipe_a_balance(run, before, unpaid):
    run(shopify(before))
    run(shopify())
    assert Order.objects.get().unpaid_cents == unpaid
    run(shopify({"Outstanding Balance": "0.00"}))
    assert Order.objects.get().unpaid_cents == 0


@pytest.mark.parametrize(
    ("method", "cents", "found"),
    [
        ("Shopify Payments", 0, {}),
        ("gift_card", 10200, {}),
        ("Gift Card + shopify_store_credit", 10200, {}),
        ("Carte-cadeau", 10200, {}),
        ("Shopify Payments + Gift card", 0, {"gift_card_unsure": []}),
    ],
)
def test_payment_by_gift_card_outlives_a_file_that_is_silent_on_it(run, method, cents, found):
    for content in (shopify({"Payment Method": method}), shopify()):
        run(content)
        assert (Order.objects.get().gift_card_cents, flaws()) == (cents, found)


@pytest.mark.parametrize(
    ("status", "amount", "cents", "is_known", "found"),
    [
        ("paid", "", 0, True, {}),
        ("paid", None, 0, False, {}),
        ("refunded", None, 10200, True, {}),
        ("partially_refunded", None, 0, False, {"refund_unsure": []}),
        ("partially_refunded", "", 0, False, {"refund_unsure": []}),
    ],
)
def test_what_is_refunded(run, status, amount, cents, is_known, found):
    run(shopify({"Financial Status": status, "Refunded Amount": amount}))
    order = Order.objects.get()
    assert (order.shop_refunds_cents, order.knows_refunds, flaws()) == (cents, is_known, found)


@pytest.mark.parametrize(
    ("names", "tax", "is_sure"),
    [
        (["TVA 20%"], "20.40", True),
        (["State Tax 6%", "City Tax 2.25%"], "7.92", True),
        (["TVA 20%", "TVA livraison 20%"], "20.40", True),
        ([], "5.61", True),
        (["TVA 20%", "TVA 5,5%"], "16.92", False),
        (["State Tax 6%"], "4.32", False),
        (["GST", "PST"], "10.20", False),
        ([], "16.92", False),
    ],
)
def test_added_tax_is_exact_only_at_one_rate(run, names, tax, is_sure):
    columns = {f"Tax {number} Name": name for number, name in enumerate(names, start=1)}
    run(shopify({"Taxes": tax, "Total": f"{102 + float(tax):.2f}", **columns}))
    assert flaws() == ({} if is_sure else {"tax_unsure": []})


def test_prices_that_include_tax_are_exact_at_any_rates(run):
    run(shopify({"Taxes": "14.25", "Tax 1 Name": "TVA 20%", "Tax 2 Name": "TVA 5.5%"}))
    assert (paid(), flaws()) == (([7200, 2400], 600), {})


def test_duties_that_prices_include_are_not_added(run):
    run(shopify({"Duties": "4.00"}))
    assert (paid(), flaws()) == (([7200, 2400], 600), {})


def test_a_total_that_the_figures_do_not_explain_is_a_doubt(run):
    run(shopify({"Total": "110.00"}))
    assert (paid(), flaws()) == (([7200, 2400], 600), {"total_differs": [11000, 10200]})


def test_a_lost_row_is_a_doubt_and_no_discount(run):
    run(shopify({"Subtotal": "120.00", "Total": "126.00", "Taxes": "0"}))
    assert paid() == ([7200, 2400], 600)
    assert flaws() == {"figures_differ": [12000, 9600], "total_differs": [12600, 10200]}


def test_a_surplus_row_is_a_doubt_and_adds_no_worth(run):
    run(shopify(more=[shopify_item("Vase", 1, "9.00")]))
    assert Order.objects.get().total_cents == 10200
    assert flaws() == {"figures_differ": [9600, 10500], "total_differs": [10200, 11100]}


def test_a_row_whose_units_were_all_removed_is_no_item(run):
    run(shopify(more=[shopify_item("Vase", 0, "9.00")]))
    assert (paid(), flaws()) == (([7200, 2400], 600), {})


@pytest.mark.parametrize(
    ("changes", "lines"),
    [
        ({"Discount Amount": "12.00", "Subtotal": "84.00", "Total": "90.00"}, [7200, 2400]),
        (
            {"Lineitem discount": "12.00", "Discount Amount": "24.00", "Subtotal": "72.00", "Total": "78.00"},
            [6000, 2400],
        ),
    ],
)
def test_goods_bought_with_our_credit_keep_their_worth(run, changes, lines):
    run(shopify().replace("#1042", "#1000"))
    terms = {"reason": "missing", "remedy": "store_credit", "idempotency_key": "1", "actor": SYSTEM}
    voucher = issue_voucher(Order.objects.get(), {2: 1}, **terms)
    begin_settlement(voucher, seen_cents=1200, actor=SYSTEM)
    run(shopify({"Discount Code": Voucher.objects.get().credit_code.lower(), **changes}))

    order = Order.objects.get(number="#1042")
    assert (paid(number="#1042"), order.credit_cents, order.flaws) == ((lines, 600), 1200, None)
