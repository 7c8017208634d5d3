"""An exchange after shipping is a voucher that names the variant wanted, wherever it is read."""

import json

import pytest

from assistant.gate.rules import change_rules
from assistant.models import Request
from assistant.tools.kinds import kind_of
from orders.actions.orders import LineRecord
from orders.actions.settlements import receive_goods
from orders.actors import SYSTEM
from orders.balances import balance_of
from orders.models import Order, Voucher
from tests.support.exchanges import add_shirts, order_of, shirt
from tests.support.jobs import run_jobs
from tests.support.shop import EMAIL

pytestmark = pytest.mark.usefixtures("shirts")


def desk(staff, **form):
    page = f"/admin/orders/voucher/{Voucher.objects.get().pk}/change/"
    return (staff.client.post(page, form, follow=True) if form else staff.client.get(page)).text


def test_customer_and_warehouse_read_the_variant_and_the_difference(
    exchange, confirm, staff, signed_in, chat
):
    order_of()
    card, customer = confirm(exchange("XS")), signed_in(EMAIL)
    code = card["voucher_code"]
    pages = [
        customer.get(path).text
        for path in (f"/chat/{chat.id}/", f"/vouchers/{code}/", f"/vouchers/{code}/receipt/")
    ]
    for page in [pages[1], desk(staff), staff(card)]:
        assert "1 × Shirt (Size: XS) · XS" in page and "A refund of €10.00" in page
    for page in (pages[0], pages[2]):
        assert "1 × Shirt (Size: XS), in place of" in page and "A refund of €10.00" in page
    assert "Exchange for 1 × Shirt (Size: XS)" in staff.client.get("/admin/orders/voucher/").text
    assert chat.send("GET", f"/vouchers/{code}/receipt").json()["details"] == card["details"]
    (exported,) = json.loads(b"".join(chat.send("GET", "/export").streaming_content))["vouchers"]
    wanted = {"sku": "XS", "title": "Shirt (Size: XS)", "quantity": 1, "difference": "-10.00"}
    assert (exported["difference"], exported["lines"][0]["wanted"]) == ("-10.00", [wanted])


def test_the_difference_is_owed_for_what_came_back_and_its_refund_is_accounted_for(
    exchange, confirm, staff, chat
):
    order_of(shirt("M", 3), shirt("S"))
    confirm(exchange((1, 3, "XS")))
    receive_goods(Voucher.objects.get(), {1: 2}, actor=SYSTEM)
    page = desk(staff)
    assert "<strong>2 × Shirt (Size: XS)" in page and "Refund the difference, €20.00" in page
    desk(staff, step="settle", seen_cents=10000)
    assert "We refunded the difference, €20.00." in chat.read()["requests"][0]["voucher"]["text"]

    order_of(shirt("M", 3), shirt("S"), shop_refunds_cents=2000)
    balance = balance_of(Order.objects.get())
    assert (balance.unexplained_cents, balance.remaining_cents) == (0, 10000)
    assert chat.confirm(chat.start_return("1", {1: 1, 2: 1}).json()).json()["state"] == "completed"


def test_a_difference_that_the_shop_has_refunded_is_not_asked_for_again(exchange, confirm, staff):
    order_of()
    confirm(exchange("XS"))
    receive_goods(Voucher.objects.get(), {1: 1}, actor=SYSTEM)
    order_of(shirt(refunded_cents=1000), shop_refunds_cents=1000)
    page = desk(staff)
    assert "already refunded €10.00 of the difference" in page and "Refund the difference" not in page
    desk(staff, step="settle", seen_cents=5000)
    assert Voucher.objects.get().state == "settled"


def test_what_a_gift_card_paid_goes_back_as_a_code(exchange, confirm, staff):
    order_of(gift_card_cents=4600)
    staff(confirm(exchange("XS")), "approve")
    receive_goods(Voucher.objects.get(), {1: 1}, actor=SYSTEM)
    assert "Refund the difference, €4.00" in desk(staff)
    desk(staff, step="settle", seen_cents=5000, seen_credit_cents=600)
    voucher = Voucher.objects.get()
    assert (voucher.money_cents, voucher.credit_cents, bool(voucher.credit_code)) == (400, 600, True)


def test_erasure_takes_a_wish_off_the_request_and_its_voucher(exchange, confirm, staff):
    order_of(LineRecord("Ring", 1, 9000, options="Engraving: Ana"))
    staff(confirm(exchange("engraved Anna")), "approve")
    request = Request.objects.get()
    kind_of(request).erase(request)
    kept = json.dumps([request.arguments, request.calculation, request.voucher.lines.get().wanted])
    assert "Ana" not in kept and "Anna" not in kept


def test_only_a_replacements_fee_applies_and_the_mail_names_the_variant(exchange, confirm, mailbox):
    change_rules(actor=SYSTEM, refund_fee_cents=490, replacement_fee_cents=200)
    order_of()
    card = exchange("XS")
    assert (card["amount"], card["fee_to_pay"]) == ("50.00", "2.00")
    confirm(card)
    run_jobs()
    (mail,) = mailbox.texts
    assert "1 × Shirt (Size: XS), in place of" in mail and "A refund of €10.00" in mail
    assert Voucher.objects.get().fee_cents == 200


@pytest.mark.parametrize(
    ("size", "difference"), [("XS", "You will get €10.00 back."), ("L", "There is no difference in price.")]
)
def test_it_never_reads_as_a_refund_of_the_old_item(exchange, confirm, chat, mailbox, size, difference):
    order_of()
    card = confirm(exchange(size))
    run_jobs()
    assert chat.texts("notice")[-1] == (
        f"Your exchange is accepted. Once your parcel is back, we will send you 1 × Shirt (Size: {size}). "
        f"{difference} Your voucher's code is {card['voucher_code']}."
    )
    assert card["voucher"]["text"].startswith("Your exchange is accepted.")
    assert f"(Size: {size}), in place of" in mailbox.texts[-1]


def test_a_variant_that_has_sold_out_is_named_as_the_cause(exchange, confirm):
    order_of()
    card = exchange("L")
    add_shirts(L=0)
    assert all("sold out" in confirm(card)["detail"] for _attempt in range(2))
