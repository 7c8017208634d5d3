"""An exchange before shipping changes the line, and no euro of it goes back twice."""

from dataclasses import replace
from itertools import permutations

import pytest

from assistant.models import Request
from orders.actions.orders import LineRecord
from orders.balances import balance_of
from orders.dues import due_on
from orders.models import Order, Promise, Voucher
from tests.support.exchanges import order_of, shirt

pytestmark = pytest.mark.usefixtures("shirts")
MUG = LineRecord("Mug", 1, 1000, sku="MUG", paid_cents=900, shop_id="12")
BOUGHT = [shirt("M", 2, paid_cents=9000, shop_id="11"), MUG]
KEPT = shirt("M", paid_cents=4500, shop_id="11")
AS_THE_SHOP_SHOWS_IT = {
    "never": (BOUGHT, None),
    "only the refund": (BOUGHT, 900),
    "at the old worth": ([KEPT, MUG, shirt("XS", paid_cents=4500, shop_id="13", refunded_cents=900)], 900),
    "at the new worth": ([replace(shirt("XS", paid_cents=3600), title="Shirt - XS"), MUG, KEPT], None),
    "at the new worth, and refunded": ([KEPT, MUG, shirt("XS", paid_cents=3600, shop_id="13")], 900),
}


def lines():
    return [
        (each.number, each.sku, each.quantity, each.paid_cents) for each in Order.objects.get().lines.all()
    ]


def left():
    balance = balance_of(Order.objects.get())
    assert balance.adds_up and not balance.unexplained_cents
    assert not any(line.refunded for line in balance.lines.values())
    return balance.remaining_cents


def show(form, status="pending"):
    items, refunded = AS_THE_SHOP_SHOWS_IT[form]
    order_of(*items, status=status, shop_refunds_cents=refunded)


@pytest.fixture
def swap(exchange, confirm, staff):
    def swap(*wanted):
        card = confirm(exchange(*wanted))
        if card["state"] == "awaiting_approval":
            staff(card, "approve")
        staff(card, "done")
        assert Request.objects.get(pk=card["id"]).state == "completed"
        return card

    return swap


def test_the_line_changes_only_once_staff_have_done_it(exchange, confirm, staff):
    order_of(status="pending", discount_cents=500)
    card = confirm(exchange("XS"))
    assert (card["state"], card["voucher_code"], lines()) == ("under_way", None, [(1, "M", 1, 4500)])
    page = staff(card)
    assert "with 1 × Shirt (Size: XS) · XS" in page and "Refund the difference, €9.00" in page
    staff(card, "done")
    staff(card, "done")
    assert (lines(), Order.objects.get().total_cents) == ([(1, "XS", 1, 3600)], 3600)


def test_one_marked_as_done_by_mistake_gives_back_its_line_and_its_difference(swap, staff, chat):
    show("never")
    card = swap("XS")
    for decision, expected in (("reopen", (1, "M", 2, 9000)), ("done", (1, "M", 1, 4500))):
        staff(card, decision)
        show("never")
        assert lines()[0] == expected
    show("never", "delivered")
    assert "Refund the difference" in staff(card, "reopen") and "by mistake" in chat.texts("notice")[-1]
    staff(card, "impossible", reason="It had shipped.", seen_doubts="shipped")
    assert [each for each in lines() if each[2]] == [(1, "M", 2, 9000), (2, "MUG", 1, 900)]
    assert left() == 9900 and not Promise.objects.exists()


@pytest.mark.parametrize("since", ["a refund", "a return"])
def test_it_stays_done_once_money_has_followed_it(swap, staff, chat, since):
    show("never")
    card = swap("XS")
    show("only the refund" if since == "a refund" else "never", "delivered")
    if since == "a return":
        chat.confirm(chat.start_return("1", {3: 1}).json())
    assert 'value="reopen"' not in staff(card, "reopen")
    assert lines()[-1] == (3, "XS", 1, 3600)


@pytest.mark.parametrize("early", AS_THE_SHOP_SHOWS_IT)
def test_the_order_is_worth_the_same_whatever_the_shop_shows_and_when(exchange, confirm, staff, chat, early):
    show("never")
    card = confirm(exchange("XS"))
    show(early)
    assert lines() == [(1, "M", 2, 9000), (2, "MUG", 1, 900)]
    staff(card, "done")
    for pair in permutations(AS_THE_SHOP_SHOWS_IT, 2):
        for form in pair:
            show(form)
            assert (lines(), left()) == ([(1, "M", 1, 4500), (2, "MUG", 1, 900), (3, "XS", 1, 3600)], 9000)

    show(early, "delivered")
    returned = chat.confirm(chat.start_return("1", {1: 1, 2: 1, 3: 1}).json()).json()
    assert (returned["state"], returned["amount"]) == ("completed", "90.00")
    show("never", "delivered")
    assert (left(), chat.start_return("1", {1: 1}).status_code) == (0, 422)


def test_a_later_refund_is_not_taken_for_a_difference_that_the_shop_never_showed(swap, chat):
    order_of(shirt(), shirt("S"), status="pending")
    swap("XS")
    order_of(shirt(), shirt("S"))
    chat.confirm(chat.start_return("1", {1: 1}).json())
    order_of(shirt(), shirt("S"), shop_refunds_cents=4000)
    assert left() == 5000


def test_a_full_refund_in_the_shop_leaves_nothing(swap):
    order_of(status="pending")
    swap("XS")
    order_of(status="cancelled", shop_refunds_cents=5000)
    assert balance_of(Order.objects.get()).remaining_cents == 0


def test_exchanges_in_a_row_keep_the_proportion_that_was_paid(swap):
    order_of(shirt("XL"), status="pending", discount_cents=550)
    assert [swap(size)["difference"] for size in ("M", "XS")] == ["-4.50", "-9.00"]
    order_of(shirt("XL"), status="pending", discount_cents=550, shop_refunds_cents=1350)
    assert (lines(), left()) == ([(1, "XS", 1, 3600)], 3600)


def test_what_staff_collect_counts_once_the_shop_shows_it(swap):
    order_of(status="pending")
    swap("XL")
    assert lines() == [(1, "XL", 1, 5000)]
    for size in ("XL", "M"):
        order_of(shirt(size))
        assert (lines(), left()) == ([(1, "XL", 1, 5500)], 5500)


def test_another_change_in_the_shop_keeps_the_difference_off_and_calls_for_a_person(swap, chat):
    order_of(status="pending")
    swap("XS")
    order_of(shirt(), shirt("XL"))
    assert lines() == [(1, "XS", 1, 4000), (2, "XL", 1, 5500)]
    assert chat.confirm(chat.start_return("1", {1: 1}).json()).json()["state"] == "awaiting_approval"


def test_an_order_follows_the_shop_again_if_the_swap_is_given_up(exchange, confirm, staff):
    order_of(status="pending")
    staff(confirm(exchange("XS")), "impossible", reason="It has left.")
    order_of(shirt("L"))
    assert lines() == [(1, "L", 1, 5000)]


def test_a_swapped_order_is_cancelled_for_what_is_left(swap, ask, confirm, staff):
    order_of(status="pending", shipping_cents=490)
    swap("XS")
    order_of(status="pending", shipping_cents=490, shop_refunds_cents=1000)
    card = confirm(ask("cancel_order", "1"))
    assert (card["state"], card["amount"]) == ("under_way", "44.90")
    staff(card, "done")
    order_of(status="cancelled", shipping_cents=490, shop_refunds_cents=5490)
    assert balance_of(Order.objects.get()).unexplained_cents == 0


@pytest.mark.parametrize("sizes", [["XL"], ["XS", "M"]], ids=["dearer", "cheaper, then back"])
def test_a_difference_that_was_collected_and_does_not_show_calls_for_a_person(swap, chat, sizes):
    order_of(status="pending")
    for size in sizes:
        swap(size)
    order_of(shirt())
    assert chat.confirm(chat.start_return("1", {1: 1}).json()).json()["state"] == "awaiting_approval"
    assert "it is owed back too" in Order.objects.get().why_doubtful[0]


@pytest.mark.parametrize(("refunded", "to_pay"), [(1000, "40.00"), (500, "35.00"), (1500, "35.00")])
def test_a_difference_that_shows_late_does_not_come_off_a_cancellation(
    swap, ask, confirm, staff, refunded, to_pay
):
    order_of(status="pending")
    swap("XS")
    card = confirm(ask("cancel_order", "1"))
    order_of(status="pending", shop_refunds_cents=refunded)
    page = staff(card)
    assert f"Refund €{to_pay}" in page and ("Do not pay that again" in page) == (refunded != 1000)


def test_the_refund_of_one_swap_is_not_taken_for_the_next(swap, exchange, confirm, staff):
    order_of(shirt("M", 2), status="pending")
    swap("XS")
    card = confirm(exchange("XS"))
    for refunded, is_warned in ((1000, False), (2000, True)):
        order_of(shirt("M", 2), status="pending", shop_refunds_cents=refunded)
        assert ("Do not refund twice" in staff(card)) == is_warned


def test_two_swaps_under_way_do_not_both_refund_the_same_money(exchange, confirm, staff):
    bought = {"status": "pending", "gift_card_cents": 9000}
    order_of(shirt(), shirt("S"), **bought)
    first, second = confirm(exchange("XS")), confirm(exchange((2, 1, "XS")))
    staff(second, "approve")
    assert "Refund the difference, €10.00" in staff(first)
    assert "Give €10.00 back as a gift card" in staff(second)
    for card in (second, first):
        staff(card, "done")
    order_of(shirt(), shirt("S"), shop_refunds_cents=1000, **bought)
    assert (left(), Order.objects.get().prepaid_cents) == (8000, 8000)


@pytest.mark.parametrize(("refunded", "to_pay"), [(1000, 5000), (2500, 2500), (5000, 0)])
def test_the_refund_of_a_swap_that_is_not_marked_done_pays_no_voucher(
    exchange, confirm, staff, chat, refunded, to_pay
):
    order_of(shirt(), shirt("S"), status="pending")
    card = confirm(exchange("XS"))
    returned = chat.confirm(chat.start_return("1", {2: 1}).json()).json()
    if returned["state"] == "awaiting_approval":
        staff(returned, "approve")
    order_of(shirt(), shirt("S"), status="pending", shop_refunds_cents=refunded)
    assert due_on(Voucher.objects.get()).money_cents == to_pay
    assert refunded != 1000 or "Do not refund twice" in staff(card)
