"""What an exchange is worth, when it is refused, and when it waits for staff."""

from functools import partial

import pytest

from assistant.models import Request, Withdrawal
from orders.actions.orders import LineRecord
from orders.models import Voucher
from tests.support.customers import Chat
from tests.support.exchanges import add_shirts, items, order_of, shirt
from tests.support.products import add_product, variant
from tests.support.shop import OTHER_EMAIL
from tests.support.waiting import at_once

pytestmark = pytest.mark.usefixtures("shirts")


def reasons(card):
    return Request.objects.get(pk=card["id"]).review_reasons


def test_a_cheaper_variant_gives_back_the_part_of_the_gap_that_was_paid(exchange, confirm):
    order_of(discount_cents=500, shipping_cents=490)
    card = confirm(exchange("xs"))
    assert (card["kind"], card["state"], card["remedies"]) == ("exchange_items", "completed", [])
    assert (card["amount"], card["difference"]) == ("45.00", "-9.00")
    voucher = Voucher.objects.get()
    assert (voucher.remedy, voucher.shipping_cents, voucher.difference_cents) == ("replacement", 0, -900)
    assert not Withdrawal.objects.exists()


def test_units_of_one_line_may_become_two_variants(exchange, confirm):
    order_of(shirt("M", 3))
    card = confirm(exchange("L", "XS", "L"))
    assert (card["amount"], card["difference"]) == ("150.00", "-10.00")
    wanted = Voucher.objects.get().lines.get().wanted_variants
    assert [(each.sku, each.quantity) for each in wanted] == [("L", 2), ("XS", 1)]


@pytest.mark.parametrize(
    ("wanted", "error"),
    [
        (["S"], "out_of_stock"),
        (["L", "L"], "out_of_stock"),
        (["M"], "same_variant"),
        (["MUG"], "unknown_variant"),
        (["39"], "unknown_variant"),
    ],
)
def test_a_refusal_lists_what_is_in_stock(exchange, wanted, error):
    add_shirts(S=0, L=1, XL=None)
    add_product("Mug", variant("MUG"))
    order_of(shirt("M", 2))
    told = exchange(*wanted)
    assert (told["error"], [each["sku"] for each in told["in_stock"]]) == (error, ["XS", "L"])
    assert not Request.objects.exists()


@pytest.mark.parametrize(
    ("catalogue", "order", "wanted", "reason", "difference"),
    [
        ({}, {}, ["XL"], "dearer_variant", "5.00"),
        ({}, {}, ["XL", "XS"], "dearer_variant", "-5.00"),
        ({"L": None}, {}, ["L"], "stock_unknown", "0.00"),
        ({"currency": "USD"}, {}, ["XS"], "catalogue_currency", None),
        ({}, {"gift_card_cents": 10000}, ["XS"], "paid_with_credit", "-10.00"),
        ({}, {"shop_total_cents": 12000}, ["L"], "doubtful_order", "0.00"),
        ({}, {"shop_refunds_cents": 700}, ["L"], "unexplained_refund", "0.00"),
        ({}, {"unpaid_cents": 10000}, ["XS"], "unpaid", "0.00"),
    ],
)
def test_what_is_not_proved_waits_for_staff(exchange, confirm, catalogue, order, wanted, reason, difference):
    add_shirts(**catalogue)
    for number, status in enumerate(["pending", "delivered"]):
        order_of(shirt("M", 2), number=f"A{number}", status=status, **order)
        card = confirm(exchange(*wanted, number=f"A{number}"))
        assert (card["state"], reasons(card), card["difference"]) == (
            "awaiting_approval",
            [reason],
            difference,
        )


def test_its_worth_counts_towards_the_threshold(exchange, confirm):
    order_of(shirt("M", 5))
    assert confirm(exchange((1, 4, "L")))["state"] == "completed"
    assert reasons(confirm(exchange("S"))) == ["over_threshold"]


def test_stock_is_checked_again_at_confirmation_and_at_approval(exchange, confirm, staff, chat):
    order_of(shirt("M", 2))
    waiting, card = confirm(exchange("XL")), exchange("L")
    add_shirts(L=0, XL=0)
    assert chat.confirm(card).status_code == 409
    assert "sold out" in chat.texts("notice")[-1]
    assert "out of stock by now" in staff(waiting, "approve")
    assert not Voucher.objects.exists()


@pytest.mark.parametrize("status", ["pending", "delivered"])
def test_the_last_unit_is_promised_once(exchange, confirm, staff, status):
    add_shirts(L=1)
    order_of(status=status)
    order_of(number="2", email=OTHER_EMAIL)
    other = Chat(OTHER_EMAIL)

    def start():
        return other.send(
            "POST", f"/conversations/{other.id}/exchanges", {"order_number": "2", "items": items("L")}
        )

    late, first = start().json(), confirm(exchange("L"))
    add_shirts(L=1)  # The shop still counts it.
    assert (other.confirm(late).status_code, start().status_code) == (409, 422)

    if status == "pending":
        assert exchange("L")["id"] == first["id"]
        staff(first, "impossible", reason="It has left.")
    else:
        Voucher.objects.update(state="cancelled")
    assert other.confirm(start().json()).json()["state"] == "completed"


def test_a_new_difference_or_a_shipment_gives_a_new_card(exchange, chat):
    order_of(status="pending")
    card = exchange("XS")
    for change, told in [
        (lambda: add_shirts(prices={"XS": 4500}), ("-5.00", True)),
        (lambda: order_of(status="shipped"), ("-5.00", False)),
    ]:
        change()
        assert chat.confirm(card).status_code == 409
        card = chat.read()["requests"][-1]
        assert (card["state"], card["difference"], card["before_shipping"]) == ("proposed", *told)


@pytest.mark.parametrize(("price", "difference"), [(7000, 500), (5200, 200)])
def test_who_waits_is_never_held_to_a_worse_difference(exchange, confirm, staff, price, difference):
    order_of()
    card = confirm(exchange("XL"))
    add_shirts(prices={"XL": price})
    assert f"€{difference // 100}.00 to pay" in staff(card)
    staff(card, "approve")
    assert Voucher.objects.get().difference_cents == difference


@pytest.mark.parametrize("status", ["pending", "delivered"])
def test_units_are_held_against_returns_and_the_reverse(exchange, confirm, chat, status):
    order_of(shirt("M"), shirt("S"), status=status)
    confirm(exchange("L"))
    assert chat.start_return("1", {1: 1}).status_code == 422
    chat.confirm(chat.start_return("1", {2: 1}).json())
    assert exchange((2, 1, "L"))["error"] in ("already_returned", "already_waiting")


def test_without_a_catalogue_the_wish_goes_to_staff_in_words(exchange, confirm, staff):
    order_of(LineRecord("Boots", 1, 9000, sku="B38"))
    card = confirm(exchange("a 39 <b>please</b>"))
    assert (card["state"], card["difference"], reasons(card)) == (
        "awaiting_approval",
        None,
        ["not_in_catalogue"],
    )
    assert "a 39 &lt;b&gt;please" in staff(card)

    add_product(
        "Boots", variant("B38"), variant("B39")
    )  # The words are no SKU, and must not become a refusal.
    staff(card, "approve")
    assert Voucher.objects.get().lines.get().wanted_variants[0].name == "a 39 <b>please</b>"


def test_a_model_reads_a_lines_other_variants_with_its_order(ask):
    add_shirts(S=0, XL=None)
    order_of()
    (line,) = ask("lookup_order", "1")["lines"]
    assert line["other_variants"][0] == {
        "sku": "XS",
        "options": "Size: XS",
        "price": "40.00",
        "stock": "in_stock",
    }
    assert [each["stock"] for each in line["other_variants"][1:]] == ["out_of_stock", "in_stock", "unknown"]


def test_two_customers_who_confirm_at_once_do_not_both_get_the_last_unit(model):
    add_shirts(L=1)
    confirmations = []
    for number in "1234":
        order_of(number=number, email=f"c{number}@example.com")
        chat = Chat(f"c{number}@example.com")
        body = {"order_number": number, "items": items("L")}
        card = chat.send("POST", f"/conversations/{chat.id}/exchanges", body).json()
        confirmations.append(partial(chat.confirm, card))
    assert sorted(each.status_code for each in at_once(*confirmations)) == [200, 409, 409, 409]
