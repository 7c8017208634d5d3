"""Each write to Shopify: done once, refused if the order has moved on, and found after a lost answer."""

from contextlib import closing
from dataclasses import replace
from decimal import Decimal

import pytest

from orders.balances import balance_of
from orders.connectors.errors import ShopBusy, ShopError, ShopUnavailable
from orders.connectors.writes import (
    AddressChange,
    Cancellation,
    Refund,
    Replacement,
    Swap,
    Units,
    Wanted,
    WriteRefused,
    WriteUnsure,
)
from orders.models import Order, Write
from orders.rules.pricing import price_return
from orders.rules.proof import unproved
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shop import HANG_UP, Reply
from tests.support.mock_shopify_writes import ADDRESS
from tests.support.shopify_orders import carriage, discount, money, parcel, tax, transaction
from tests.support.shopify_store import HOME, Store

CARD = "shopify_payments"
UNTOUCHED = ([], False, "Lyon", 2, (5, 5), 1)
DONE = {
    Cancellation: ([(CARD, "100.00")], True, "Lyon", 2, (7, 5), 1),
    AddressChange: ([], False, "Nantes", 2, (5, 5), 1),
    Swap: ([(CARD, "4.00")], False, "Lyon", 3, (6, 4), 1),
    Replacement: ([], False, "Lyon", 2, (5, 4), 2),
    Refund: ([(CARD, "40.00")], False, "Lyon", 2, (5, 5), 1),
}
MUTATIONS = {
    Cancellation: "Cancel",
    AddressChange: "SetAddress",
    Swap: "CommitEdit",
    Replacement: "CreateOrder",
    Refund: "Refund",
}
every_write = pytest.mark.parametrize("kind", DONE)


@pytest.fixture
def store():
    with closing(Store()) as server:
        yield server


def refuses(store, write, words):
    before = store.state()
    with pytest.raises(WriteRefused, match=words):
        store.connector.write(write)
    assert store.state() == before


def errors(code, *path, **reply):
    return Reply(200, {"errors": [{"message": code, "path": path, "extensions": {"code": code}}], **reply})


@every_write
def test_a_write_is_done_once_however_often_it_is_asked(store, kind):
    write = store.writing(kind)
    assert store.connector.find(write) is None

    number = "#9002" if kind is Replacement else ""
    assert [store.connector.write(write), store.connector.write(write)] == [number, number]
    assert (store.connector.find(write), store.state()) == (number, DONE[kind])


@every_write
@pytest.mark.parametrize("is_run", [True, False])
def test_after_a_lost_answer_the_shop_shows_what_was_done_and_a_retry_does_only_the_rest(store, kind, is_run):
    write = store.writing(kind)
    store.lose(MUTATIONS[kind], is_run=is_run)
    with pytest.raises(WriteUnsure):
        store.connector.write(write)
    store.finish_jobs()

    is_whole = is_run and kind is not Swap  # A swap's difference is still to refund.
    assert (store.connector.find(write) is not None) == is_whole
    assert (store.state() == UNTOUCHED) != is_run
    store.connector.write(write)
    assert store.state() == DONE[kind]


@pytest.mark.parametrize(
    "reply",
    [
        Reply(502),
        Reply(200, b"<html>"),
        Reply(200, {"data": {"orderCreate": None}}),
        errors("INTERNAL_SERVER_ERROR"),
        errors("THROTTLED", data={"orderCreate": None}),
        errors("ACCESS_DENIED", "orderCreate", "order", data={"orderCreate": None}),
    ],
)
def test_a_mutation_that_may_have_run_is_never_sent_again(store, reply):
    write = store.writing(Replacement)
    store.lose("CreateOrder", is_run=True, reply=reply)
    with pytest.raises(WriteUnsure):
        store.connector.write(write)
    assert store.state() == DONE[Replacement]


@pytest.mark.parametrize("reply", [Reply(429), errors("THROTTLED")])
def test_a_mutation_that_was_throttled_is_sent_again(store, reply):
    write = store.writing(Replacement)
    store.lose("CreateOrder", is_run=False, reply=reply)
    assert store.connector.write(write) == "#9002"


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply(403), ShopError),
        (Reply(429, headers={"Retry-After": "60"}), ShopBusy),
        (errors("ACCESS_DENIED", "refundCreate", data={"refundCreate": None}), ShopError),
    ],
)
def test_a_mutation_that_was_turned_away_is_known_not_to_be_done(store, reply, error):
    write = store.writing(Refund)
    store.lose("Refund", is_run=False, reply=reply)
    with pytest.raises(error) as raised:
        store.connector.write(write)
    assert not isinstance(raised.value, WriteUnsure)


@pytest.mark.parametrize("kind", [Cancellation, AddressChange, Swap, Refund])
def test_a_failure_to_read_back_is_not_taken_for_nothing_done(store, kind):
    write = store.writing(kind)

    def fail_afterwards(call, _reply):
        if f"mutation {MUTATIONS[kind]}(" in call.json["query"]:
            store.will(Reply(403))

    store.meddle = fail_afterwards
    with pytest.raises(WriteUnsure, match="HTTP 403"):
        store.connector.write(write)


@pytest.mark.parametrize("kind", [Cancellation, AddressChange, Swap])
@pytest.mark.parametrize(
    "news",
    [
        {"displayFulfillmentStatus": "IN_PROGRESS"},
        {"displayFulfillmentStatus": "ON_HOLD", "fulfillments": [parcel()]},
    ],
)
def test_an_order_that_is_being_prepared_or_has_sent_a_parcel_is_left_alone(store, kind, news):
    refuses(store, store.writing(kind, **news), "shipped, or as being prepared")


@every_write
def test_an_order_that_is_gone_or_in_another_currency_is_left_alone(store, kind):
    write = store.writing(kind)
    refuses(store, replace(write, currency="USD"), "another currency")
    refuses(store, replace(write, order_id="7"), "does not show")


@pytest.mark.parametrize("kind", [Cancellation, Swap, Refund])
def test_money_that_was_paid_outside_shopify_is_not_said_to_be_refunded(store, kind):
    refuses(store, store.writing(kind, transactions=[transaction("100.00", "manual")]), "paid outside")


@pytest.mark.parametrize("kind", [Cancellation, Swap, Replacement, Refund])
def test_what_was_refunded_by_hand_is_not_given_again(store, kind):
    write = store.writing(kind)
    store.refund(store.order, "80.00", (store.order["lines"][0], 2, "80.00", "0"))
    refuses(store, write, "not the amount agreed" if kind is Cancellation else "refunded or removed")


@pytest.mark.parametrize("kind", [Cancellation, Swap, Refund])
@pytest.mark.parametrize("status", ["PENDING", "FAILURE"])
def test_a_refund_is_done_only_once_its_payment_has_succeeded(store, kind, status):
    write, store.refund_status[CARD] = store.writing(kind), status
    for _attempt in range(2):
        with pytest.raises(WriteUnsure):
            store.connector.write(write)
    assert store.connector.find(write) is None

    (payment,) = store.order["transactions"][1:]
    payment["status"] = "SUCCESS"
    assert (store.connector.find(write), store.state()) == ("", DONE[kind])


@pytest.mark.parametrize("kind", [Cancellation, Refund])
def test_nothing_is_refunded_while_another_refund_is_pending(store, kind):
    write = store.writing(kind)
    store.refund(store.order, "10.00", status="PENDING")
    refuses(store, write, "still pending")


def test_a_cancellation_that_shopify_has_only_accepted_is_not_done(store, waits):
    write, store.job_polls = store.writing(Cancellation), 100
    with pytest.raises(WriteUnsure, match="has not confirmed"):
        store.connector.write(write)
    assert store.connector.find(write) is None and 5 < sum(waits) < 15

    store.finish_jobs()
    assert (store.connector.find(write), store.state()) == ("", DONE[Cancellation])


def test_a_cancellation_whose_job_fails_is_refused_in_shopifys_words(store):
    store.job_error = "A return is in progress"
    refuses(store, store.writing(Cancellation), "A return is in progress")


def test_an_order_that_someone_cancelled_without_a_refund_is_not_taken_for_done(store):
    refuses(store, store.writing(Cancellation, cancelledAt="2026-01-01T00:00:00Z"), "has been cancelled")


@pytest.mark.parametrize("cents", [0, 100_00])
def test_an_order_that_was_only_authorised_is_cancelled_with_no_refund(store, cents):
    held = {"transactions": [transaction("100", kind="AUTHORIZATION")], "totalCapturableSet": money(100)}
    store.connector.write(replace(store.writing(Cancellation, **held), cents=cents))
    assert store.state()[:2] == ([], True)


def test_an_unpaid_order_keeps_its_lines_once_cancelled(store):
    write = store.writing(Cancellation, shipping="0", transactions=[], displayFinancialStatus="PENDING")
    store.connector.write(replace(write, cents=0))
    assert (store.record().status, len(store.record().lines)) == ("cancelled", 2)


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ({}, {"name": "Ana Roy", "phone": ADDRESS["phone"], "company": None, "address2": None}),
        ({"address_1": "3 Rue des Lilas"}, {"company": "Acme"}),
        ({"name": "Léo de la Tour"}, {"firstName": "Léo", "lastName": "de la Tour"}),
        ({"name": "Léo"}, {"firstName": None, "lastName": "Léo"}),
        ({"region": "IDF"}, {"provinceCode": None}),
        ({"country": "CA", "region": "ca-qc", "postcode": "h2x 1y4"}, {"provinceCode": "QC"}),
    ],
)
def test_a_new_address_keeps_only_what_still_holds(store, new, expected):
    store.sale(shippingAddress=ADDRESS | {"company": "Acme", "address2": "Floor 2"})
    change = AddressChange(**store.target, address=replace(HOME, **new))
    store.connector.write(change)
    assert expected.items() <= store.order["shippingAddress"].items()
    assert store.connector.find(change) == ""


@pytest.mark.parametrize(
    ("city", "region", "code"),
    [
        ("Albany", "New York", "NY"),
        ("Lyon", "", "NY"),
        ("Austin", "tx", "TX"),
        ("Austin", "Texas", None),
        ("Austin", "", None),
    ],
)
def test_a_province_is_never_guessed(store, city, region, code):
    store.sale(
        shippingAddress=ADDRESS | {"countryCodeV2": "US", "province": "New York", "provinceCode": "NY"}
    )
    change = AddressChange(**store.target, address=replace(HOME, country="US", city=city, region=region))
    if code:
        store.connector.write(change)
        assert store.order["shippingAddress"]["provinceCode"] == code
    else:
        refuses(store, change, "state or province")


def test_a_parcel_for_a_relay_point_is_not_readdressed(store):
    relay = [carriage(5, title="Mondial Relay - Point Relais")]
    refuses(store, store.writing(AddressChange, shippingLines=relay), "pickup point")


def test_a_parcel_that_leaves_while_the_address_is_changed_goes_to_staff(store):
    write = store.writing(AddressChange)
    store.meddle = lambda _call, _reply: store.order.update(displayFulfillmentStatus="FULFILLED")
    with pytest.raises(WriteUnsure, match="shipped"):
        store.connector.write(write)


@pytest.mark.parametrize(
    ("cents", "units", "delivery", "by_line", "for_delivery"),
    [
        (85_00, 2, 5_00, 80_00, 5_00),
        (42_00, 1, 2_00, 40_00, 2_00),
        (35_50, 1, 0, 35_50, 0),  # A fee is kept back.
        (5_00, 0, 5_00, 0, 5_00),
        (7_00, 0, 0, 0, 0),
    ],
)
def test_a_refund_reads_back_as_it_was_asked(store, cents, units, delivery, by_line, for_delivery):
    store.sale(is_shipped=True)
    items = [Units(store.shirts, units, cents - delivery)]
    store.connector.write(Refund(**store.target, cents=cents, items=items, shipping_cents=delivery))

    record = store.record()
    assert (record.shop_refunds_cents, record.refunded_shipping_cents, record.flaws) == (
        cents,
        for_delivery,
        {},
    )
    assert (record.lines[0].refunded_quantity, record.lines[0].refunded_cents) == (units, by_line)


def test_part_of_a_delivery_is_refunded_with_the_tax_that_was_added_and_only_once(store):
    store.sale(is_shipped=True, taxesIncluded=False, shippingLines=[carriage(5, tax(1))], total="101.00")
    write = Refund(**store.target, cents=3_60, shipping_cents=3_60)
    store.connector.write(write)
    assert store.record().refunded_shipping_cents == 3_60
    refuses(store, replace(write, mark="M-12"), "Delivery has already")


@pytest.mark.parametrize(
    ("cents", "paid"),
    [
        (30_00, [(CARD, "30.00")]),
        (60_00, [(CARD, "45.00"), ("paypal", "15.00")]),
        (80_00, [(CARD, "45.00"), ("paypal", "25.00"), ("gift_card", "10.00")]),
    ],
)
def test_money_goes_back_before_a_gift_card_does(store, cents, paid):
    store.sale(transactions=[transaction(30, "gift_card"), transaction(45), transaction(25, "paypal")])
    store.connector.write(Refund(**store.target, cents=cents))
    assert store.paid_back(store.order) == paid
    refuses(store, Refund(**store.target | {"mark": "M-2"}, cents=100_01 - cents), "less than this left")


def test_a_refund_that_one_of_two_gateways_fails_is_half_done_and_never_repeated(store):
    store.sale(transactions=[transaction(45), transaction(55, "paypal")])
    write, store.refund_status["paypal"] = Refund(**store.target, cents=60_00), "FAILURE"
    for _attempt in range(2):
        with pytest.raises(WriteUnsure, match="in whole or in part"):
            store.connector.write(write)
    assert (store.paid_back(store.order), store.connector.find(write)) == ([(CARD, "45.00")], None)


def test_the_key_stops_a_second_refund_while_the_first_does_not_show_yet(store):
    store.sale()
    write = Refund(**store.target, cents=10_00)
    store.connector.write(write)
    store.order["refunds"] = []

    for attempt in (write, replace(write, cents=9_00)):
        with pytest.raises(WriteUnsure):
            store.connector.write(attempt)
    assert store.paid_back(store.order) == [(CARD, "10.00")]


@pytest.mark.parametrize(("kind", "sent"), [(Refund, "43.49"), (Swap, "4.35"), (Cancellation, None)])
def test_money_goes_back_in_the_currency_that_the_customer_paid_in(store, kind, sent):
    write = store.writing(kind, presentmentCurrencyCode="USD", rate=Decimal("1.0873"))
    store.connector.write(write)

    refunds = [each["refund"] for _document, each in store.exchanges if "refund" in each]
    assert [(each["currency"], each["transactions"][0]["amount"]) for each in refunds] == [
        ("USD", sent)
    ] * bool(sent)
    assert (store.state(), store.record().flaws) == (DONE[kind], {})


TAXED = {"taxesIncluded": False, "total": "116.00", "shirts": {"taxes": [tax("16.00")]}}
ODD_CENT = {"total": "89.99", "shirts": {"discounts": [discount("10.01", "TEN")]}}


@pytest.mark.parametrize(
    ("sale", "price", "quantity", "cents", "worths"),
    [
        ({}, "40.00", 2, 0, [15_00, 80_00]),
        ({}, "36.00", 1, 4_00, [40_00, 15_00, 36_00]),
        ({}, "55.00", 1, 0, [40_00, 15_00, 40_00]),  # Staff gave a dearer one.
        (ODD_CENT, "40.00", 2, 0, [15_00, 35_00, 34_99]),
        (TAXED, "45.00", 1, 0, [48_00, 15_00, 48_00]),
        (TAXED, "35.00", 2, 12_00, [15_00, 84_00]),
    ],
)
def test_a_swap_keeps_what_was_paid_and_reads_back_as_a_plain_order(
    store, sale, price, quantity, cents, worths
):
    store.sale(**sale)
    before, store.large["price"] = store.record(), price
    store.connector.write(Swap(**store.target, items=store.wanted(quantity, cents)))

    record = store.record()
    assert [each.paid_cents for each in record.lines] == worths
    assert record.shop_total_cents == sum(worths) + 5_00 == before.shop_total_cents - cents
    assert (record.flaws, record.shop_refunds_cents, record.unpaid_cents) == ({}, 0, 0)
    assert not any(each.refunded_quantity for each in record.lines)
    assert record.codes == before.codes  # One of them may be store credit, which counts as paid.
    assert store.order["totalOutstandingSet"] == money(0)


def test_two_swaps_of_one_line_for_the_same_variant_are_told_apart(store):
    first = store.writing(Swap)
    store.connector.write(first)
    second = replace(first, mark="M-2")
    assert store.connector.find(second) is None
    store.connector.write(second)

    record = store.record()
    assert ([each.paid_cents for each in record.lines], record.flaws) == ([15_00, 36_00, 36_00], {})
    assert store.paid_back(store.order) == [(CARD, "4.00")] * 2


def test_a_swap_is_not_made_if_the_variant_now_costs_less_than_the_customer_would_keep_paying(store):
    store.large["price"] = "30.00"
    refuses(store, store.writing(Swap), "at the price that was paid")


def test_an_answer_lost_before_the_commit_leaves_the_order_as_it_was(store):
    write = store.writing(Swap)
    store.lose("AddVariant", is_run=True, reply=HANG_UP)
    with pytest.raises(ShopUnavailable):
        store.connector.write(write)
    assert store.state() == UNTOUCHED


def test_a_difference_that_staff_refunded_after_half_a_swap_is_not_refunded_again(store):
    write = store.writing(Swap)
    store.lose("Refund", is_run=False)
    with pytest.raises(WriteUnsure, match="items are swapped"):
        store.connector.write(write)
    assert "items_removed" in store.record().flaws

    store.connector.write(Refund(**store.target | {"mark": "by hand"}, cents=4_00))
    with pytest.raises(WriteUnsure, match="no longer shows it as owed"):
        store.connector.write(write)
    assert (store.state(), store.record().flaws) == (DONE[Swap], {})


def test_after_a_swap_a_return_of_everything_gives_back_the_rest_of_what_was_paid(store, transactional_db):
    write = store.writing(Swap)
    store.connect()
    run_jobs()
    store.connector.write(write)
    for each in store.order["lines"]:
        each["unfulfilledQuantity"] = 0
    store.change(store.order, displayFulfillmentStatus="FULFILLED")
    run_jobs_later()

    balance = balance_of(Order.objects.get())
    price = price_return(balance, {1: 1, 2: 1, 3: 1})
    assert ([each.cents for each in price.items], price.total_cents) == ([40_00, 15_00, 36_00], 96_00)
    assert unproved(balance, price) == []


@pytest.mark.parametrize("kind", [Swap, Replacement])
def test_nothing_is_promised_that_is_out_of_stock(store, kind):
    write = replace(store.writing(kind), items=store.wanted() * 2)
    store.large["inventoryQuantity"] = 1
    refuses(store, write, "out of stock")
    refuses(store, replace(write, items=[Wanted(store.shirts, 1, variant_id="1")]), "no longer in")

    store.large["inventoryPolicy"] = "CONTINUE"
    store.connector.write(write)
    assert store.large["inventoryQuantity"] == -1


def test_a_replacement_is_free_and_goes_the_same_way_as_the_first_order(store):
    write = replace(store.writing(Replacement), items=[Wanted(store.shirts, 2)])
    store.connector.write(write)

    new = list(store.orders.values())[-1]
    assert (new["totalPriceSet"], new["shippingAddress"], new["email"]) == (
        money(0),
        ADDRESS,
        store.order["email"],
    )
    assert [(each["variant"], each["quantity"], each["requiresShipping"]) for each in new["lines"]] == [
        (store.small, 2, True)
    ]
    assert (store.small["inventoryQuantity"], new["note"]) == (3, "Comptoir M-1 (#1)")


def test_an_old_replacement_is_found_by_a_search(store):
    write, store.search_lags = store.writing(Replacement), False
    store.connector.write(write)
    for number in range(250):
        store.add_order(f"#{number + 2}", days_ago=-1)
    assert store.connector.find(write) == "#9002"
    assert store.connector.find(replace(write, mark="M-2")) is None


def test_missing_scopes_are_named_for_the_writes_that_are_on(store):
    assert store.connector.missing_rights(list(Write)) == []
    store.scopes -= {"write_order_edits", "read_products"}
    assert store.connector.missing_rights([Write.REFUND, Write.SWAP]) == [
        f"“{Write.SWAP.label}” needs these scopes, which the app lacks: write_order_edits, read_products."
    ]
