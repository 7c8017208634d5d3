"""What Shopify's API proves of an order. Every expected amount is worked out by hand."""

from datetime import date

import pytest

from assistant.integrations.shop.credit import request_credit
from orders.connectors.errors import ShopError
from orders.connectors.platforms import connector_for
from orders.models import Order, SkippedOrder, Voucher
from orders.rules.refunds import DELIVERY, UNNAMED, cents_by_target
from tests.support.connections import settling, stored_connection, voucher_for
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shop import Reply
from tests.support.shopify_orders import (
    carriage,
    discount,
    line,
    money,
    parcel,
    shop_return,
    tax,
    transaction,
)

pytestmark = pytest.mark.slow_so_only_on("sqlite")


def synced(shopify):
    shopify.connect()
    run_jobs()
    assert list(SkippedOrder.objects.values_list("reason")) == []
    return Order.objects.get()


def of_lines(order, field):
    return [getattr(each, field) for each in order.lines.all()]


def worth(order):
    return of_lines(order, "paid_cents"), order.shipping_cents, order.flaws


def refunds(order):
    return dict(cents_by_target(order.refund_parts)), of_lines(order, "refunded_quantity"), order.flaws


OPTIONAL = [
    *(
        "returnStatus",
        "presentmentCurrencyCode",
        "dutiesIncluded",
        "discountCodes",
        "transactions",
        "refunds",
    ),
    *(
        "currentTotalPriceSet",
        "totalOutstandingSet",
        "shippingLines",
        "variantTitle",
        "isGiftCard",
        "taxLines",
    ),
    *("currentQuantity", "refundableQuantity", "unfulfilledQuantity", "lineItemGroup", "discountAllocations"),
    *("displayStatus", "requiresShipping", "taxesIncluded"),
]


@pytest.mark.parametrize("is_null", [True, False])
def test_a_plain_order_needs_none_of_the_further_fields(shopify, is_null):
    def bare(value):
        if isinstance(value, list):
            return list(map(bare, value))
        if not isinstance(value, dict):
            return value
        nulls = dict.fromkeys(value.keys() & OPTIONAL) if is_null else {}
        return {name: bare(each) for name, each in value.items() if name not in OPTIONAL} | nulls

    shopify.add_order("#1", ("Lamp", 2, "30.00"))
    shopify.meddle = lambda _call, reply: Reply(reply.status, bare(reply.body))
    order = synced(shopify)

    assert worth(order) == ([6000], 0, None)
    assert (of_lines(order, "shipped_quantity"), of_lines(order, "returning_quantity")) == ([2], [0])


def test_a_failed_look_at_the_latest_orders_blocks_neither_sync_nor_credit(shopify):
    shopify.add_order("#1")
    refusal = Reply(200, {"errors": [{"message": "Not now"}]})
    shopify.meddle = lambda call, _reply: refusal if b"LatestOrders" in call.body else None
    synced(shopify)

    facts = connector_for(stored_connection()).describe()
    assert (facts.credit_currency, stored_connection().credit_currency) == ("EUR", "EUR")
    assert "No order could be read. Shopify answered: Not now" in facts.warnings


def test_a_code_for_one_product_stays_on_its_line(shopify):
    vase = line("Vase - Blue", 1, "50.00", discounts=[discount("50.00", "FreeVase")], variantTitle="Blue")
    lamp = line("Lamp", 1, "150.00", variantTitle="Default Title")
    shopify.add_order("#1", vase, lamp, total="150.00", discountCodes=["FreeVase", "FREEPOST"])
    order = synced(shopify)

    assert worth(order) == ([0, 15000], 0, None)
    assert of_lines(order, "options") == ["Blue", ""]
    assert of_lines(order, "shop_id") == [each["id"].rpartition("/")[2] for each in (vase, lamp)]
    record = connector_for(stored_connection()).order(order.shop_id)
    assert record.codes == {"FREEVASE": 5000, "FREEPOST": 0}
    assert [each.code_cents for each in record.lines] == [{"FREEVASE": 5000}, {}]


@pytest.mark.parametrize(
    ("includes_tax", "total", "expected"),
    [(False, "141.10", ([10800, 2110], 1200, None)), (True, "120.00", ([9000, 2000], 1000, None))],
)
def test_each_line_and_delivery_bear_their_own_tax(shopify, includes_tax, total, expected):
    lamp = line("Lamp", 1, "100.00", discounts=[discount("10.00")], taxes=[tax("18.00")])
    books = line("Book", 2, "10.00", taxes=[tax("1.10", 5.5)])
    fields = {
        "taxesIncluded": includes_tax,
        "shippingLines": [carriage("4", tax("0.8")), carriage("6", tax("1.2"))],
    }
    shopify.add_order("#1", lamp, books, total=total, **fields)
    assert worth(synced(shopify)) == expected


DUTIES = {"originalTotalDutiesSet": money(5)}
TIP = {"totalTipReceivedSet": money(2)}


@pytest.mark.parametrize(
    ("more", "total", "fields", "delivery"),
    [
        ([], "65.00", DUTIES, 500),
        ([], "60.00", DUTIES | {"dutiesIncluded": True}, 0),
        ([], "66.00", DUTIES | {"totalTaxSet": money(1)}, 600),
        ([], "63.00", {"originalTotalAdditionalFeesSet": money(3)}, 300),
        ([], "62.00", TIP, 200),
        ([("Tip", 1, "2.00")], "62.00", TIP, 200),
        ([("Trinkgeld", 1, "2.00")], "62.00", TIP, 200),
        (
            [("Removed", 0, "9.00")],
            "60.00",
            {"shippingLines": [], "totalTaxSet": None, "transactions": []},
            0,
        ),
    ],
)
def test_tips_duties_and_fees_count_with_delivery(shopify, more, total, fields, delivery):
    shopify.add_order("#1", ("Lamp", 1, "60.00"), *more, total=total, **fields)
    assert worth(synced(shopify)) == ([6000], delivery, None)


@pytest.mark.parametrize(
    ("currency", "total", "expected"),
    [
        ("USD", "27.68", ([2768], 0, None)),
        ("USD", "27.00", ([2700], 0, {"total_differs": [2700, 2769]})),
        ("EUR", "27.68", ([2768], 0, {"total_differs": [2768, 2769]})),
    ],
)
def test_only_the_rounding_of_a_conversion_is_absorbed(shopify, currency, total, expected):
    shopify.add_order("#1", ("Cup", 3, "9.23"), total=total, presentmentCurrencyCode=currency)
    assert worth(synced(shopify)) == expected


def test_a_gift_card_and_a_bundles_part_have_no_known_worth(shopify):
    part = line("Shade", 1, "30.00", lineItemGroup={"id": "gid://shopify/LineItemGroup/1"})
    shopify.add_order("#1", line("Treat", 1, "50.00", isGiftCard=True), part, ("Gift card holder", 1, "5.00"))
    assert of_lines(synced(shopify), "is_worth_known") == [False, False, True]


def test_gift_cards_and_shopifys_store_credit_are_not_money(shopify):
    payments = [
        transaction("20.00", "gift_card"),
        transaction("15.00", "gift_card", status="FAILURE"),
        transaction("10.00", "shopify_store_credit", "AUTHORIZATION"),
        transaction("10.00", "shopify_store_credit", "CAPTURE"),
        transaction("30.00"),
        transaction("0", None),
    ]
    shopify.add_order("#1", transactions=payments)
    order = synced(shopify)
    assert (order.gift_card_cents, order.total_cents, order.flaws) == (3000, 6000, None)


def test_our_credit_gives_back_only_its_own_part_of_each_line(shopify):
    shopify.add_order("#1", ("Rug", 1, "30.00"))
    request_credit(settling(voucher_for(synced(shopify))))
    run_jobs()
    code = Voucher.objects.get().credit_code
    vase = line("Vase", 1, "50.00", discounts=[discount("10.00", "VASES"), discount("20.00", code)])
    cup = line("Cup", 1, "20.00", discounts=[discount("10.00", code)])
    shopify.add_order("#2", vase, cup, total="30.00", discountCodes=["VASES", code])
    run_jobs_later()

    order = Order.objects.get(number="#2")
    assert (worth(order), order.credit_cents) == (([4000, 2000], 0, None), 3000)


@pytest.mark.parametrize(
    ("status", "balance", "unpaid", "paid_units", "flaws"),
    [
        ("PARTIALLY_PAID", "15.00", 1500, [1, 2], None),
        ("PARTIALLY_PAID", "20.00", 2000, [0, 0], None),
        ("AUTHORIZED", "0", 10500, [0, 0], None),
        ("PARTIALLY_PAID", "0", 0, [1, 3], {"payment_unsure": []}),
        (None, "0", 0, [1, 3], None),
    ],
)
def test_what_is_unpaid_and_unshipped(shopify, status, balance, unpaid, paid_units, flaws):
    shopify.add_order(
        "#1",
        *[("Lamp", 1, "60.00"), line("Cup", 3, "15.00", unshipped=1)],
        displayFulfillmentStatus="PARTIALLY_FULFILLED",
        displayFinancialStatus=status,
        totalOutstandingSet=money(balance),
    )
    order = synced(shopify)
    assert (order.status, of_lines(order, "shipped_units")) == ("shipped", [1, 2])
    assert (order.unpaid_cents, of_lines(order, "paid_units"), order.flaws) == (unpaid, paid_units, flaws)


@pytest.fixture
def cups():
    return line("Cup", 2, "20.00", taxes=[tax("6.67")])


@pytest.fixture
def sale(shopify, cups):
    return shopify.add_order("#1", cups, ("Rug", 1, "90.00"), shipping="6.00")


@pytest.mark.parametrize(
    ("amount", "shipping", "parts"),
    [
        ("20.00", None, {1: 2000}),
        ("17.00", None, {1: 1700}),
        ("25.00", None, {1: 2000, UNNAMED: 500}),
        ("26.00", ("5.00", "1.00"), {1: 2000, DELIVERY: 600}),
        ("26.00", ("6.00", "1.00"), {1: 2000, DELIVERY: 600}),
    ],
)
def test_a_refund_counts_for_what_was_paid_out(shopify, sale, cups, amount, shipping, parts):
    shopify.refund(sale, amount, (cups, 1, "20.00", "3.33"), shipping=shipping)
    assert refunds(synced(shopify)) == (parts, [1, 0], None)


def test_refunds_add_up_with_the_tax_that_was_added(shopify):
    cups = line("Cup", 3, "10.00", taxes=[tax("6.00")])
    fields = {"taxesIncluded": False, "shippingLines": [carriage("5.00", tax("1.00"))]}
    order = shopify.add_order("#1", cups, total="42.00", **fields)
    shopify.refund(order, "12.00", (cups, 1, "10.00", "2.00"))
    shopify.refund(order, "18.00", (cups, 1, "10.00", "2.00"), shipping=("5.00", "1.00"))
    assert refunds(synced(shopify)) == ({1: 2400, DELIVERY: 600}, [2], None)


@pytest.mark.parametrize(("status", "flaw"), [("PENDING", "refund_pending"), ("FAILURE", "items_removed")])
def test_a_refund_that_is_not_paid_out_is_a_doubt_until_it_is(shopify, sale, cups, status, flaw):
    shopify.refund(sale, "20.00", (cups, 1, "20.00", "3.33"), status=status)
    assert refunds(synced(shopify)) == ({}, [1, 0], {flaw: []})

    sale["transactions"][-1]["status"] = "SUCCESS"
    shopify.change(sale, totalRefundedSet=money(20))
    run_jobs_later()
    assert refunds(Order.objects.get()) == ({1: 2000}, [1, 0], None)


def test_units_that_an_edit_removed_are_a_doubt_until_they_are_refunded(shopify, sale, cups):
    shopify.refund(sale, None, (cups, 1, "20.00", "3.33"))
    assert refunds(synced(shopify)) == ({}, [1, 0], {"items_removed": []})

    shopify.refund(sale, "20.00")
    run_jobs_later()
    assert refunds(Order.objects.get()) == ({1: 2000}, [1, 0], None)


@pytest.mark.parametrize("fields", [{"currentTotalPriceSet": money(40)}, {"totalOutstandingSet": money(-20)}])
def test_a_total_that_fell_with_no_refund_is_a_doubt(shopify, fields):
    shopify.add_order("#1", **fields)
    order = synced(shopify)
    assert (order.status, order.flaws) == ("shipped", {"items_removed": []})


@pytest.mark.parametrize("shipped", [1, 2])
def test_a_refunded_unit_counts_as_shipped_only_if_a_parcel_held_it(shopify, sale, cups, shipped):
    sale["fulfillments"] = [parcel(holds=[(cups, shipped)]), parcel(holds=[(cups, 1)], status="CANCELLED")]
    shopify.refund(sale, "20.00", (cups, 1, "20.00", "3.33"))
    assert of_lines(synced(shopify), "shipped_quantity") == [shipped, 1]


def test_a_refund_whose_lines_are_cut_short_is_a_doubt(shopify):
    order = shopify.add_order("#1", *((f"Pin {index}", 1, "1.00") for index in range(102)))
    shopify.refund(order, "101.00", *((each, 1, "1.00", "0") for each in order["lines"][:101]))
    order = synced(shopify)
    assert (of_lines(order, "refunded_quantity"), order.flaws) == ([1] * 101 + [0], {"refund_unsure": []})


def test_delivery_whose_lines_are_cut_short_is_a_doubt(shopify):
    shopify.add_order("#1", total="81.00", shippingLines=[carriage("1.00")] * 21)
    assert synced(shopify).flaws == {"total_differs": [8100, 8000]}


def test_refunds_from_another_version_of_the_order_are_never_mixed_in(shopify, sale):
    shopify.refund(sale, "5.00")
    connector = connector_for(shopify.connect())
    shopify.meddle = lambda _call, _reply: shopify.change(sale)
    with pytest.raises(ShopError, match="changed while"):
        connector.order(sale["legacyResourceId"])


@pytest.mark.parametrize(
    ("scopes", "summary", "states", "returning"),
    [
        ([], "IN_PROGRESS", ["OPEN"], [2, 1]),
        ([], "RETURN_REQUESTED", ["REQUESTED"], [2, 1]),
        ([], "RETURNED", ["CLOSED"], [2, 1]),
        (["read_returns"], "IN_PROGRESS", ["OPEN", "CANCELED"], [1, 0]),
        (["write_returns"], "RETURN_FAILED", ["DECLINED"], [0, 0]),
        (["read_returns"], "IN_PROGRESS", ["CANCELED"] * 10 + ["OPEN"], [2, 1]),
        (["read_returns"], "IN_PROGRESS", [], [2, 1]),
    ],
)
def test_a_return_in_the_shop_holds_its_units_or_else_all(
    shopify, sale, cups, scopes, summary, states, returning
):
    shopify.scopes.update(scopes)
    sale.update(returnStatus=summary, returns=[shop_return(cups, 1, state) for state in states])
    assert of_lines(synced(shopify), "returning_quantity") == returning


@pytest.mark.parametrize("scopes", [[], ["read_returns"]])
def test_a_return_that_is_refunded_holds_nothing_more(shopify, sale, cups, scopes):
    shopify.scopes.update(scopes)
    sale.update(returnStatus="IN_PROGRESS", returns=[shop_return(cups, 1)])
    synced(shopify)
    sale.update(returnStatus="RETURNED", returns=[shop_return(cups, 1, "CLOSED", refunded=1)])
    shopify.refund(sale, "20.00", (cups, 1, "20.00", "3.33"))
    run_jobs_later()
    assert of_lines(Order.objects.get(), "returning_quantity") == [0, 0]


ARRIVED = [parcel("6A1", "2026-03-07T10:00:00Z"), parcel("6A2", "2026-03-08T23:30:00Z")]


@pytest.mark.parametrize(
    ("other", "status", "delivered_on", "is_in_transit"),
    [
        (parcel("6A3", status="CANCELLED", displayStatus="CANCELED"), "delivered", date(2026, 3, 9), False),
        (parcel(requiresShipping=False), "delivered", date(2026, 3, 9), False),
        (parcel(), "shipped", None, False),
        (parcel(displayStatus=None), "shipped", None, False),
        (parcel(displayStatus="IN_TRANSIT"), "shipped", None, True),
        (parcel(displayStatus="READY_FOR_PICKUP"), "shipped", None, True),
    ],
)
def test_an_order_is_delivered_once_every_parcel_is(shopify, other, status, delivered_on, is_in_transit):
    shopify.add_order("#1", fulfillments=[*ARRIVED, other])
    order = synced(shopify)
    assert (order.status, order.delivered_on, order.is_in_transit) == (status, delivered_on, is_in_transit)
    assert list(filter(None, map(str, order.shipments.all()))) == ["6A1", "6A2"]


@pytest.mark.parametrize(
    ("parcels", "status", "shipped"), [([], "pending", [0]), (ARRIVED[:1], "shipped", [1])]
)
def test_an_order_on_hold_has_shipped_only_what_its_parcels_hold(shopify, parcels, status, shipped):
    cups = line("Cup", 2, "5.00", unshipped=2 - len(parcels))
    shopify.add_order("#1", cups, displayFulfillmentStatus="ON_HOLD", fulfillments=parcels)
    order = synced(shopify)
    assert (order.status, of_lines(order, "shipped_units")) == (status, shipped)


def test_the_test_reads_an_order_with_its_address(shopify):
    connector = connector_for(shopify.connect())
    (warning,) = connector.describe().warnings
    assert "no order yet" in warning

    shopify.add_order("#1", email=None)
    (warning,) = connector.describe().warnings
    assert "no e-mail address" in warning

    shopify.add_order("#2", days_ago=9)
    assert connector.describe().warnings == []

    shopify.hides_emails = True
    with pytest.raises(ShopError, match="protected customer data"):
        connector.describe()
