"""A grant with no person needs proof. What lacks it waits with its reason, and the rest stays automatic."""

from dataclasses import replace

import pytest

from assistant import gate
from assistant.models import Request
from orders.actions.orders import LineRecord
from orders.rules.flaws import Flaw
from tests.support.shop import add_order

VASE = LineRecord("Vase", 1, 35_90, sku="VAS")
CANDLES = LineRecord("Candle", 3, 10_00, sku="CAN")


def order(vase=None, candles=None, **fields):
    return add_order("1", lines=[replace(VASE, **vase or {}), replace(CANDLES, **candles or {})], **fields)


@pytest.fixture
def claim(chat, model):
    """Gives the amount, and why it waits."""

    def make(quantities, reason="damaged", remedy="refund"):
        request = chat.confirm(chat.propose(model, "1", quantities, reason), remedy).json()
        reasons = Request.objects.get(pk=request["id"]).review["reasons"]
        assert request["state"] == ("awaiting_approval" if reasons else "completed")
        return request["amount"], *reasons

    return make


def test_a_unit_that_the_shop_refunded_is_worth_nothing_more_and_the_others_are_not_capped(claim):
    order(vase={"refunded_quantity": 1}, shop_refunds_cents=35_90)
    assert claim({1: 1}) == ("0.00", "already_refunded")
    assert claim({2: 3}) == ("30.00",)


def test_the_units_of_a_line_that_the_shop_left_alone_are_automatic_and_no_more(claim):
    order(candles={"refunded_quantity": 1}, shop_refunds_cents=10_00)
    assert [claim({2: 1}) for _each in range(3)] == [("10.00",), ("10.00",), ("0.00", "already_refunded")]


def test_a_refunded_unit_is_not_assumed_to_be_the_unshipped_one(claim):
    order(candles={"refunded_quantity": 1, "shipped_quantity": 2})
    assert claim({2: 1}) == ("10.00",)
    assert claim({2: 1}) == ("10.00", "not_shipped")


def test_an_amount_refunded_on_a_line_puts_a_unit_in_doubt(claim):
    order(vase={"refunded_quantity": 0, "refunded_cents": 5_00}, shop_refunds_cents=5_00)
    assert claim({1: 1}) == ("30.90", "already_refunded")


def test_a_refund_by_line_that_pays_a_voucher_uses_up_no_other_unit(claim):
    order()
    claim({2: 1})
    order(candles={"refunded_quantity": 1}, shop_refunds_cents=10_00)
    assert claim({2: 2}) == ("20.00",)


def test_delivery_that_the_shop_refunded_is_not_refunded_again(claim):
    order(shipping_cents=4_90, shop_refunds_cents=4_90, refunded_shipping_cents=4_90)
    assert claim({1: 1, 2: 3}) == ("65.90",)


@pytest.mark.parametrize(
    ("refunded", "outcome"),
    [
        (35_90, ("10.00",)),
        (35_91, ("10.00", "unexplained_refund")),
        (10_00, ("10.00", "unexplained_refund")),  # It may as well have been for a candle.
    ],
)
def test_a_refund_that_names_no_item_must_match_a_voucher(claim, refunded, outcome):
    order()
    claim({1: 1})
    order(shop_refunds_cents=refunded)
    assert claim({2: 1}) == outcome


def test_a_refund_that_the_shop_names_later_is_no_longer_a_doubt(claim):
    order(shop_refunds_cents=35_90)
    order(vase={"refunded_quantity": 1}, shop_refunds_cents=35_90)
    assert claim({2: 1}) == ("10.00",)


@pytest.mark.parametrize(
    ("vase", "fields", "outcome"),
    [
        ({"paid_quantity": 0}, {"unpaid_cents": 35_90}, ("30.00", "unpaid")),
        ({"shipped_quantity": 0}, {}, ("35.90", "not_shipped")),
        ({"unit_price_cents": 0}, {}, ("0.00", "unknown_worth")),
        ({"is_worth_known": False}, {}, ("35.90", "unknown_worth")),
        ({"returning_quantity": 1}, {}, ("35.90", "return_in_shop")),
    ],
)
def test_a_doubt_on_one_line_holds_up_that_line_only(claim, vase, fields, outcome):
    order(vase, {"paid_quantity": 3}, **fields)
    assert claim({1: 1}, remedy="replacement") == outcome
    assert claim({2: 1}) == ("10.00",)


@pytest.mark.parametrize(
    ("fields", "outcome"),
    [
        ({"shop_total_cents": 65_90}, ("10.00",)),
        ({"shop_total_cents": 70_00}, ("10.00", "doubtful_order")),
        ({"shop_total_cents": 32_95}, ("5.00", "doubtful_order")),
        ({"flaws": {Flaw.REFUND_UNSURE: ()}}, ("10.00", "doubtful_order")),
        ({"unpaid_cents": 1_00}, ("10.00", "unpaid")),
    ],
)
def test_a_doubt_on_the_order_holds_up_every_line(claim, fields, outcome):
    order(**fields)
    assert claim({2: 1}) == outcome


@pytest.mark.parametrize("change", [{"sku": "V-2"}, {"title": "Stoneware vase"}])
def test_a_returned_line_is_recognised_under_a_new_sku_or_title(claim, chat, model, change):
    order()
    claim({1: 1})
    assert order(change).lines.count() == 2
    assert chat.propose(model, "1", {1: 1}) is None
    assert claim({2: 1}) == ("10.00",)


def test_a_returned_line_that_cannot_be_recognised_sends_the_order_to_staff(claim):
    order()
    claim({1: 1})
    order({"sku": "V-2", "title": "Urn"})
    assert claim({3: 1}) == ("30.00", "lines_changed")


def test_lines_that_an_import_has_mixed_up_go_to_staff(claim):
    order({"shop_id": "1"}, {"shop_id": "2"})
    claim({1: 1})
    order({"shop_id": "2"}, {"shop_id": "1"})
    assert claim({2: 1}) == ("30.00", "lines_changed")


SHIPPED = {"status": "shipped", "delivered_on": None}


@pytest.mark.parametrize(
    ("fields", "missing", "reasons"),
    [
        ({}, {2: 3}, []),
        ({}, {1: 1, 2: 3}, ["whole_parcel"]),
        ({"vase": {"unit_price_cents": 0}}, {2: 3}, ["whole_parcel"]),
        ({"vase": {"shipped_quantity": 0}}, {2: 3}, ["whole_parcel"]),
        ({"candles": {"shipped_quantity": 2}}, {2: 1}, ["not_shipped"]),
        ({"tracking_numbers": ["6A1", "6A2"]}, {1: 1}, ["whole_parcel"]),
        (SHIPPED | {"days_ago": 4}, {1: 1}, ["in_transit"]),
        (SHIPPED | {"days_ago": 5}, {1: 1}, []),
        (SHIPPED | {"days_ago": 20, "is_in_transit": True}, {1: 1}, ["in_transit"]),
    ],
)
def test_a_missing_item_is_automatic_only_if_the_rest_of_its_parcel_has_arrived(
    claim, fields, missing, reasons
):
    order(**fields)
    assert list(claim(missing, "missing")[1:]) == reasons


@pytest.mark.parametrize(("first", "reasons"), [("missing", ["whole_parcel"]), ("damaged", [])])
def test_a_whole_parcel_cannot_go_missing_piece_by_piece(claim, first, reasons):
    order()
    claim({1: 1}, first)
    assert list(claim({2: 3}, "missing")[1:]) == reasons


def test_a_refund_is_automatic_as_far_as_money_was_paid(claim):
    order(gift_card_cents=20_00)
    assert claim({1: 1}) == ("35.90",)
    assert claim({2: 1}) == ("10.00",)
    assert claim({2: 1}, remedy="store_credit") == ("10.00",)
    assert claim({2: 1}) == ("10.00", "paid_with_credit")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"shop_total_cents": 70_00}, ["total is 70.00 EUR", "come to 65.90 EUR", "import it again"]),
        ({"shop_refunds_cents": 5_00}, ["names no item", "Look in the shop"]),
        (
            {"vase": {"refunded_quantity": 1}},
            ["Vase · units refunded in the shop: 1 · amount refunded: €35.90"],
        ),
        ({"gift_card_cents": 40_00}, ["goes back as store credit", "€10.00"]),
    ],
)
def test_the_approval_page_says_what_to_check(claim, agent, signed_in, fields, words):
    order(**fields)
    claim({1: 1})
    page = signed_in(agent).get(f"/admin/assistant/request/{Request.objects.get().pk}/change/").text
    assert [each for each in words if each not in page] == []


def test_staff_who_approve_a_refunded_unit_pay_nothing_twice(claim, agent):
    order(candles={"refunded_quantity": 1})
    claim({2: 3})
    assert gate.approve(Request.objects.get(), seen_cents=20_00, staff=agent).voucher.amount_cents == 20_00


def test_a_doubtful_order_says_why_on_its_page_and_can_be_listed(admin):
    doubtful = order(shop_total_cents=70_00)
    add_order("2002", 10_00, shop_total_cents=10_00)
    assert "total is 70.00 EUR" in admin.get(f"/admin/orders/order/{doubtful.pk}/change/").text
    listed = admin.get("/admin/orders/order/", {"figures": "doubtful"}).context["cl"].result_list
    assert list(listed) == [doubtful]


def test_two_variations_with_one_title_are_told_apart(chat, model):
    shirts = [LineRecord("Shirt", 1, 30_00, options=f"Size: {size}") for size in "ML"]
    add_order("1", lines=[*shirts, LineRecord("Cap - Blue", 1, 9_00, options="Colour: Blue")])
    items = chat.propose(model, "1", {2: 1, 3: 1})["items"]
    assert [item["title"] for item in items] == ["Shirt (Size: L)", "Cap - Blue"]


def test_nobody_approves_over_a_doubt_that_arose_while_the_request_waited(chat, model, agent, signed_in):
    add_order("1", 250_00, 400_00)
    page = f"/admin/assistant/request/{chat.claim(model, '1')['id']}/change/"
    add_order("1", 250_00, 400_00, shop_refunds_cents=250_00)
    client, form = signed_in(agent), {"decision": "approve", "seen_cents": 250_00}

    again = client.post(page, form | {"seen_doubts": "over_threshold"}).text
    assert "a new reason to check" in again and "names no item" in again
    assert 'name="seen_doubts" value="over_threshold unexplained_refund"' in again
    client.post(page, form | {"seen_doubts": "over_threshold unexplained_refund"})
    request = Request.objects.get()
    assert (request.state, request.review["reasons"]) == (
        "completed",
        ["over_threshold", "unexplained_refund"],
    )


def test_part_of_a_settled_vouchers_amount_explains_no_refund(claim, desk):
    order()
    claim({1: 1})
    desk("receive", line_1=1)
    desk("settle", seen_cents=35_90)
    order(shop_refunds_cents=10_00)
    assert claim({2: 1}) == ("10.00", "unexplained_refund")


def test_units_named_later_do_not_swallow_a_smaller_refund_that_named_nothing(claim):
    order(shop_refunds_cents=10_00)
    order(vase={"refunded_quantity": 1})
    assert claim({2: 1}) == ("10.00", "unexplained_refund")


def test_what_was_never_paid_is_not_called_refunded(claim, desk):
    order(unpaid_cents=65_90)
    assert claim({1: 1}) == ("0.00", "unpaid")
    page = desk.client.get(f"/admin/assistant/request/{Request.objects.get().pk}/change/").text
    assert "Unpaid, or already refunded" in page
