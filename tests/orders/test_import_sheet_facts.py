"""What a spreadsheet tells of an order besides its prices, and what it leaves as it was."""

from datetime import date

import pytest

from orders.models import Customer, Line, Order
from tests.orders.importing import paid
from tests.orders.sheets import flaws, sheet

pytestmark = [pytest.mark.django_db, pytest.mark.slow_so_only_on("sqlite")]


@pytest.mark.parametrize(
    ("headers", "cells", "refunded", "unpaid", "flaw"),
    [
        ("Payment status", "Paid", 0, 0, None),
        ("Payment status", "Refunded", 8000, 0, None),
        ("Statut du paiement;Remboursé", "Remboursée;", 8000, 0, None),
        ("Payment status", "PARTIALLY_REFUNDED", 0, 0, "refund_unsure"),
        ("Payment status;Refunded amount", "Partly refunded;-15.00", 1500, 0, None),
        ("Payment status;Quantity refunded", "Partly refunded;1", 4000, 0, None),
        ("Refunded;refunded_quantity", ";-1", 4000, 0, None),
        ("Refunded", "no", 0, 0, None),
        ("Remboursé", "oui", 0, 0, "refund_unsure"),
        ("Payment status", "Unpaid", 0, 8000, None),
        ("Payment status", "Partially paid", 0, 0, "payment_unsure"),
        ("Payment status;Reste à payer", "Partially paid;30", 0, 3000, None),
        ("Balance due", "-30", 0, 0, None),
        ("Gift card", "GC-ABCD", 0, 0, "gift_card_unsure"),
    ],
)
def test_refunds_and_payments_are_read(run, headers, cells, refunded, unpaid, flaw):
    run(sheet(f"Qty;Price;{headers}", f"2;40;{cells}"))
    order = Order.objects.get()
    assert (order.shop_refunds_cents, order.unpaid_cents, list(flaws())) == (
        refunded,
        unpaid,
        [flaw] * bool(flaw),
    )


@pytest.mark.parametrize(
    ("rows", "cents"),
    [(("15;", "15;"), 1500), (("15;", "5;"), 2000), (("40;1", "40;1"), 8000), (("40;1", "40;0"), 4000)],
)
def test_refund_may_be_the_orders_or_each_rows(run, rows, cents):
    run(sheet("Qty;Price;refunded;refunded_quantity", *(f"2;40;{row}" for row in rows)))
    assert Order.objects.get().shop_refunds_cents == cents


def test_only_a_file_with_the_column_tells_of_refunds(run):
    run(sheet("Qty;Price", "1;40"))
    assert not Order.objects.get().knows_refunds
    run(sheet("Qty;Price;refunded", "1;40;"))
    assert Order.objects.get().knows_refunds


def test_lines_keep_their_id_options_and_units(run):
    headers = "Qty;Price;Line item ID;Variant;Qty shipped;Gift card amount"
    run(sheet(headers, "3;40;901;Blue;2;30", "1;5;9.01E+13;;;30"))
    assert list(Line.objects.values_list("shop_id", "options", "shipped_quantity")) == [
        ("901", "Blue", 2),
        ("", "", None),
    ]
    assert Order.objects.get().gift_card_cents == 3000


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("Prénom;Nom", "Zoé;Martin"),
        ("Last name;First name", "Martin;Zoé"),
        ("Prénom;Nom", "Zoé;Zoé Martin"),
        ("Prénom;Client", "Z.;Zoé Martin"),
    ],
)
def test_name_may_be_in_two_columns(run, headers, cells):
    run(sheet(f"Qty;Price;{headers}", f"1;40;{cells}"))
    assert Customer.objects.get().name == "Zoé Martin"


FULL = sheet(
    "Qty;Price;status;delivered_at;tracking_number;line_discount;shipping;order_total;refunded;options",
    *("1;60;delivered;2025-03-17;6A1;10;5;95;4;Blue", "1;40;;;;;;;;"),
    currency="CHF",
)


@pytest.mark.parametrize(("header", "cell"), [("sku", ""), ("status", ""), ("options", ""), ("Tax", "")])
def test_absent_column_changes_nothing(run, announced, header, cell):
    run(FULL)
    announced.clear()
    result = run(sheet(f"Qty;Price;{header}", f"1;60;{cell}", f"1;40;{cell}", currency=""))
    assert (result["unchanged"], result["totals"], result["warnings"]) == (1, {"CHF": "95.00"}, [])
    order = Order.objects.get()
    assert (order.status, order.delivered_on, paid()) == ("delivered", date(2025, 3, 17), ([5000, 4000], 500))
    assert not announced


@pytest.mark.parametrize(("shipping", "total"), [(5, 95), (15, 105)])
def test_total_without_the_discount_column_keeps_the_stored_discount(run, shipping, total):
    run(sheet("Qty;Price;discount;shipping;order_total", f"1;100;10;{shipping};{total}"))
    result = run(sheet("Qty;Price;order_total", f"1;100;{total}"))
    assert (result["unchanged"], result["doubtful"], paid()) == (1, [], ([9000], shipping * 100))


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("Product options", "x" * 700),
        ("Line item id", "9" * 150),
        ("Prénom;Prénom;Option;Option;Coupon;Coupon", "Ana;Léa;M;Blue;;"),
        ("Qty refunded;Line total;Grand total;Item discount;Discount %", "N/A;n/a;#N/A;None;aucune"),
        ("Line VAT;Tax", "20%;-0.00"),
    ],
    ids=["long options", "long id", "labels twice", "words for none", "taxes that are no amounts"],
)
def test_further_columns_that_tell_nothing_of_money_cost_no_order(run, headers, cells):
    result = run(sheet(f"Qty;Price;{headers}", f"2;12;{cells}"))
    assert (result["skipped"], result["doubtful"], paid()) == ([], [], ([2400], 0))


@pytest.mark.parametrize("header", ["Qty refunded", "Line total", "Grand total", "Item discount"])
def test_unreadable_further_column_makes_the_order_doubtful(run, header):
    assert run(sheet(f"Qty;Price;{header}", "2;12;#REF!"))["skipped"] == []
    assert flaws() == {"column_unsure": [header]}


def test_unreadable_line_total_is_skipped_if_it_is_the_only_price(run):
    assert "line_total" in run(sheet("Qty;Line total", "2;N/A"))["skipped"][0]["reason"]


def test_blank_cell_under_a_column_that_is_there_does_change_it(run):
    run(sheet("Qty;Price;discount;shipping;tracking_number", "1;60;10;5;6A1"))
    assert run(sheet("Qty;Price;discount;shipping;tracking_number", "1;60;;;"))["changed"] == 1
    assert (paid(), Order.objects.get().shipments.count()) == (([6000], 0), 0)


@pytest.mark.parametrize(
    ("headers", "cells", "status", "is_in_transit"),
    [
        ("status", "shipped", "shipped", False),
        ("status;delivered_at", "shipped;", "shipped", True),
        ("status;delivered_at", "shipped;2025-03-17", "shipped", False),
        ("status;delivered_at", "pending;", "pending", False),
        ("delivered_at", "", "shipped", True),
        ("status", "En cours de livraison", "shipped", True),
        ("status", "wc-lpc_transit", "shipped", True),
        ("status", "lpc_anomaly", "shipped", True),
        ("status", "Colissimo Livré", "delivered", False),
        ("status", "lpc_ready_to_ship", "pending", False),
    ],
)
def test_parcel_is_in_transit_if_the_file_follows_it(run, headers, cells, status, is_in_transit):
    assert run(sheet(f"Qty;Price;{headers}", f"1;40;{cells}"))["doubtful"] == []
    assert Order.objects.values_list("status", "is_in_transit").get() == (status, is_in_transit)


def test_partly_shipped_order_is_doubtful_until_it_has_all_left(run):
    run(sheet("Qty;Price;status", "2;40;lpc_partial_exp"))
    assert flaws() == {"partly_shipped": []}
    assert run(sheet("Qty;Price;status", "2;40;lpc_delivered"))["doubtful"] == []
