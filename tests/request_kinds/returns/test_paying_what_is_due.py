"""The desk prices a voucher again before staff pay, and they can do without its parcel."""

import pytest

from assistant import gate
from assistant.models import Request
from orders.actions.orders import LineRecord
from orders.actions.settlements import expire_vouchers
from orders.models import Voucher
from orders.rules.flaws import Flaw
from tests.support.clock import later
from tests.support.shop import add_order

UNSHIPPED = {"status": "pending", "delivered_on": None}


def vouchers():
    return list(Voucher.objects.order_by("pk"))


def approve(agent):
    request = Request.objects.get(state="awaiting_approval")
    return gate.approve(request, seen_cents=request.amount_cents, staff=agent).voucher


@pytest.fixture
def lamp_then_vase_with_delivery(chat, model):
    add_order("1", (2, 30_00), 20_00, shipping_cents=4_90)
    chat.claim(model, "1", {1: 2})
    assert chat.claim(model, "1", {2: 1})["amount"] == "24.90"
    return vouchers()


@pytest.mark.parametrize("fate", ["cancelled", "expired", "settled in part"])
def test_delivery_is_not_refunded_on_what_has_become_a_partial_return(
    lamp_then_vase_with_delivery, chat, desk, fate
):
    lamps, vase = lamp_then_vase_with_delivery
    desk("receive", vase, line_2=1)
    if fate == "cancelled":
        desk("cancel", lamps, reason="They were used.", seen_state="issued")
    elif fate == "expired":
        with later(days=60):
            expire_vouchers()
    else:
        desk("receive", lamps, line_1=1)
        desk("settle", lamps, seen_cents=30_00)

    page = desk(None, vase)
    assert "no longer coming back" in page and "Refund €20.00 in your shop" in page
    assert "The amount has changed" in desk("settle", vase, seen_cents=24_90)
    desk("settle", vase, seen_cents=20_00)
    assert (vouchers()[1].amount_cents, vouchers()[1].shipping_cents) == (20_00, 0)
    assert "We refunded €20.00" in (news := chat.texts("notice")[-1]) and "Delivery is not included" in news


def test_delivery_goes_with_the_late_parcel_that_completes_the_order(lamp_then_vase_with_delivery, desk):
    lamps, vase = lamp_then_vase_with_delivery
    desk("receive", vase, line_2=1)
    with later(days=60):
        expire_vouchers()
    desk("settle", vase, seen_cents=20_00)
    assert "Refund €64.90 in your shop" in desk("receive", lamps, line_1=2)


def test_a_credit_shrinks_by_what_the_shop_has_refunded_since_for_its_very_item(chat, model, desk):
    add_order("1", 30_00, 70_00)
    chat.confirm(chat.propose(model, "1"), "store_credit")
    refunded = LineRecord("Item 1", 1, 30_00, refunded_quantity=0, refunded_cents=10_00)
    add_order("1", lines=[refunded, LineRecord("Item 2", 1, 70_00)])
    assert "Get a code for €20.00" in desk("receive", line_1=1)


def test_a_withdrawal_from_an_unshipped_order_needs_no_parcel_and_never_expires(chat, model, agent, desk):
    add_order("1", 80_00, shipping_cents=4_90, **UNSHIPPED)
    chat.claim(model, "1", reason="changed_mind")
    voucher = approve(agent)
    with later(days=60):
        expire_vouchers()

    assert chat.read()["requests"][0]["voucher"]["stage"] == "to_settle"
    assert voucher.code in desk.client.get("/admin/orders/voucher/", {"stage": "to_settle"}).text
    page = desk(None)
    assert "Refund €84.90 in your shop" in page and "does not send them" in page


def test_goods_that_ship_after_all_are_asked_back_before_any_refund(chat, model, agent, desk):
    add_order("1", 80_00, **UNSHIPPED)
    chat.claim(model, "1", reason="changed_mind")
    approve(agent)
    add_order("1", 80_00)

    assert "There is news of this order" in desk("settle", seen_cents=80_00)
    desk("ask_for_parcel")
    assert "Please send the goods back" in chat.texts("notice")[-1]
    desk("receive", line_1=1)
    desk("settle", seen_cents=80_00)
    assert Voucher.objects.get().state == "settled"


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        (UNSHIPPED, "damaged"),
        (UNSHIPPED | {"flaws": {"unknown_status": ["At the relay point"]}}, "changed_mind"),
        (UNSHIPPED | {"lines": [LineRecord("Cup", 2, 9_00, shipped_quantity=1)]}, "changed_mind"),
    ],
)
def test_goods_that_the_customer_may_have_must_come_back(chat, model, agent, fields, reason):
    add_order("1", 80_00, **fields)
    chat.claim(model, "1", reason=reason)
    assert approve(agent).awaits_parcel


@pytest.mark.parametrize("state", ["awaited", "received in part", "expired"])
def test_staff_can_waive_a_parcel(chat, model, desk, state):
    add_order("1", (2, 40_00))
    chat.claim(model, "1", {1: 2})
    if state == "received in part":
        desk("receive", line_1=1)
    elif state == "expired":
        with later(days=60):
            expire_vouchers()
        assert Voucher.objects.get().state == "expired"

    assert "Refund €80.00 in your shop" in desk("waive")
    assert "There is nothing to send back" in chat.texts("notice")[-1]
    assert "has changed since you opened the page" in desk("waive")


def test_what_a_gift_card_paid_goes_back_as_a_code_and_not_as_money(chat, model, agent, desk):
    add_order("1", 70_00, shipping_cents=5_00, gift_card_cents=30_00)
    chat.claim(model, "1")
    approve(agent)
    page = desk("receive", line_1=1)
    assert "Refund €45.00 in your shop" in page and "€30.00 was paid by gift card" in page

    assert "The amount has changed" in desk("settle", seen_cents=75_00)
    assert "for €30.00, usable once" in desk("settle", seen_cents=75_00, seen_credit_cents=30_00)
    desk("made_by_hand")
    assert chat.read()["requests"][0]["voucher"]["credit_code"] == Voucher.objects.get().credit_code != ""
    assert "€30.00 is store credit" in chat.texts("notice")[-1]


@pytest.mark.parametrize(("refunded", "is_warned"), [(None, True), (0, False)])
def test_the_desk_says_when_the_source_tells_nothing_of_refunds(chat, model, desk, refunded, is_warned):
    add_order("1", 80_00, shop_refunds_cents=refunded)
    chat.claim(model, "1")
    assert ("tells nothing of refunds" in desk("receive", line_1=1)) is is_warned


def test_goods_that_came_back_are_not_forgotten_by_a_waiver_that_is_undone(chat, model, desk):
    add_order("1", (2, 40_00))
    chat.claim(model, "1", {1: 2})
    for step, form in [("receive", {"line_1": 1}), ("waive", {}), ("ask_for_parcel", {})]:
        desk(step, **form)
    with later(days=60):
        expire_vouchers()
    assert "Refund €40.00 in your shop" in desk(None)


@pytest.mark.parametrize(("does_cup_come_back", "amount"), [(True, "159.90"), (False, "150.00")])
def test_the_unshipped_part_of_a_withdrawal_is_paid_whatever_becomes_of_the_parcel(
    chat, model, agent, desk, does_cup_come_back, amount
):
    lines = [
        LineRecord("Cup", 1, 5_00, shipped_quantity=1),
        LineRecord("Lamp", 1, 150_00, shipped_quantity=0),
    ]
    add_order("1", lines=lines, shipping_cents=4_90, status="shipped", delivered_on=None)
    chat.claim(model, "1", {1: 1, 2: 1}, reason="changed_mind")
    assert approve(agent).awaits_parcel
    if does_cup_come_back:
        desk("receive", line_1=1)
    with later(days=60):
        expire_vouchers()
    page = desk(None)
    assert f"Refund €{amount} in your shop" in page and "1 × Lamp. No parcel is awaited" in page


def test_shipping_the_unit_that_was_kept_is_no_news(chat, model, agent, desk):
    add_order("1", (2, 9_00), **UNSHIPPED)
    chat.claim(model, "1", reason="changed_mind")
    approve(agent)
    add_order("1", lines=[LineRecord("Item 1", 2, 9_00, shipped_quantity=1)])
    desk("settle", seen_cents=9_00)
    assert Voucher.objects.get().state == "settled"
    assert chat.claim(model, "1", reason="changed_mind")["voucher"]["stage"] == "awaiting_parcel"


@pytest.mark.parametrize(
    ("first", "fields", "caution"),
    [
        (LineRecord("Item 1", 1, 80_00), {"flaws": {Flaw.REFUND_PENDING: ()}}, "refund"),
        (LineRecord("Item 1", 1, 80_00), {"flaws": {Flaw.REFUND_UNSURE: ()}}, "refund"),
        (LineRecord("Item 1", 1, 80_00, returning_quantity=1), {}, "return"),
        (LineRecord("Urn", 1, 80_00, sku="URN"), {}, "changed"),
        (LineRecord("Item 1", 1, 99_00), {}, "dearer"),
    ],
)
def test_news_that_has_no_price_must_be_looked_into_before_a_code_is_drawn(
    chat, model, desk, first, fields, caution
):
    add_order("1", 80_00, 5_00)
    chat.confirm(chat.propose(model, "1", reason="missing"), "store_credit")
    add_order("1", lines=[first, LineRecord("Item 2", 1, 5_00)], **fields)
    assert f'name="checked" value="{caution}"' in desk("settle", seen_cents=80_00)
    assert Voucher.objects.get().credit_code == ""
    desk("settle", seen_cents=80_00, checked=caution)
    assert Voucher.objects.get().credit_code != ""


def test_a_line_that_an_import_has_corrected_is_paid_at_its_new_price(chat, model, desk):
    add_order("1", (2, 58_00), 200_00)
    chat.claim(model, "1")
    add_order("1", (2, 29_00), 200_00)
    assert "Refund €29.00 in your shop" in desk("receive", line_1=1)
    desk("settle", seen_cents=29_00)
    assert chat.claim(model, "1")["amount"] == "29.00"


def test_the_customer_hears_of_no_credit_that_the_desk_will_not_give(chat, model, agent, desk):
    add_order("1", (2, 40_00), gift_card_cents=30_00)
    chat.claim(model, "1", {1: 2})
    approve(agent)
    assert "Refund €40.00 in your shop" in desk("receive", line_1=1)
    assert "store credit" not in chat.texts("notice")[-1]


def test_an_expired_voucher_is_not_revived_on_a_line_that_has_become_another_item(chat, model, desk):
    def order(vase_id, lamp_id):
        lines = [LineRecord("Vase", 1, 35_90, shop_id=vase_id), LineRecord("Lamp", 1, 90_00, shop_id=lamp_id)]
        add_order("1", lines=lines)

    order("1", "2")
    chat.claim(model, "1")
    with later(days=60):
        expire_vouchers()
    order("2", "1")
    assert "the order has changed" in desk("waive")


@pytest.mark.parametrize(
    ("line", "fields", "remedy", "caution"),
    [
        ({"refunded_quantity": 1}, {}, "replacement", "refunded"),
        ({"paid_quantity": 0}, {"unpaid_cents": 45_00}, "refund", "unpaid"),
    ],
)
def test_the_desk_repeats_what_makes_an_approved_return_a_gift(
    chat, model, agent, desk, line, fields, remedy, caution
):
    add_order("1", lines=[LineRecord("Shade", 1, 45_00, **line), LineRecord("Lamp", 1, 90_00)], **fields)
    chat.confirm(chat.propose(model, "1"), remedy)
    approve(agent)
    assert f'name="checked" value="{caution}"' in desk("receive", line_1=1)


def test_the_customer_is_promised_no_refund_of_nothing(chat, model, agent, desk):
    add_order("1", lines=[LineRecord("Vase", 1, 45_00, refunded_quantity=1)])
    card = chat.propose(model, "1")
    assert "nothing to pay back" in card["question"]
    chat.confirm(card)
    approve(agent)
    desk("waive")
    desk("settle", seen_cents=0)
    assert chat.texts("notice")[-1].endswith("Nothing is left to pay back for these items.")
