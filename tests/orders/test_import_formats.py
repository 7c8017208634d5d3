"""What holds whichever format an order comes in."""

from datetime import timedelta

import pytest

from orders.balances import balance_of
from orders.models import Order, Voucher
from orders.rules.eligibility import Windows, find_doubt
from orders.rules.pricing import price_return
from tests.orders.exports import DAY, EVERY_FORMAT, french_csv, rest, shopify, webtoffee, woocommerce_items
from tests.orders.importing import paid
from tests.orders.shop import give_back
from tests.support.customers import Chat

pytestmark = [pytest.mark.django_db, pytest.mark.slow_so_only_on("sqlite")]
in_every_format = pytest.mark.parametrize("content", EVERY_FORMAT.values(), ids=EVERY_FORMAT)


def stored():
    return [order | {"checked_at": None} for order in Order.objects.values()], list(Voucher.objects.values())


@in_every_format
def test_recent_shipped_order_is_eligible_and_priced_with_its_tax(run, content):
    assert run(content)["totals"] == {"EUR": "102.00"}
    order = Order.objects.get(customer__email="zoe@example.com", customer__name="Zoé Martin", ordered_on=DAY)
    lines = order.lines.values_list("sku", "title", "unit_price_cents")
    assert list(lines) == [("007", "Lampe", 7200), ("", "Bol & co", 1200)]
    assert find_doubt(order.journey, "changed_mind", DAY + timedelta(days=3), Windows()) is None
    assert price_return(balance_of(order), {2: 1}).total_cents == 1200
    assert price_return(balance_of(order), {1: 1, 2: 2}).total_cents == 10200


@in_every_format
def test_second_import_changes_nothing_and_leaves_vouchers_alone(run, announced, content):
    first = run(content)
    give_back(Order.objects.get(), {2: 1})
    before, checked_at = stored(), Order.objects.get().checked_at
    announced.clear()
    assert run(content) == first | {"new": 0, "unchanged": 1}
    assert stored() == before
    assert Order.objects.get().checked_at > checked_at
    assert not announced


@in_every_format
def test_same_order_in_another_format_is_not_a_second_order(run, content):
    run(content)
    give_back(Order.objects.get(), {1: 1})
    for other in EVERY_FORMAT.values():
        run(other)
        assert paid() == ([7200, 2400], 600)
    assert balance_of(Order.objects.get()).remaining_cents == 3000


def test_like_number_of_another_customer_is_another_order(run):
    run(shopify())
    run(webtoffee(billing_email="tom@example.com"))
    assert Order.objects.count() == 2


@pytest.mark.parametrize(
    "content",
    [
        shopify({"Financial Status": "partially_refunded", "Refunded Amount": "40.00"}),
        webtoffee(refund_items="amount:30.00|reason:a|date:2025-01-02 10:00:00;amount:10|reason:b"),
        woocommerce_items({"Order Refund Amount": "40"}),
        rest(refunds=[{"total": "-30.00"}, {"total": "-10.00"}]),
    ],
    ids=list(EVERY_FORMAT)[:4],
)
def test_shop_refund_lowers_a_return_and_outlives_files_that_are_silent_on_it(run, content):
    silent = [french_csv(), shopify({"Refunded Amount": None}), webtoffee(refund_items=None)]
    for file in [content, *silent, woocommerce_items({"Order Refund Amount": None})]:
        run(file)
        assert price_return(balance_of(Order.objects.get()), {1: 1}).total_cents == 6200


def test_refund_is_never_above_what_was_paid(run):
    assert "Refunds exceed" in run(webtoffee(refund_items="amount:500.00"))["warnings"][0]
    assert Order.objects.get().shop_refunds_cents == 10200


def test_new_refund_is_announced_with_its_amount(run, announced):
    run(rest())
    run(rest(refunds=[{"total": "-5.00"}]))
    assert (announced[-1].event, announced[-1].data["shop_refunds_cents"]) == ("order.updated", 500)


@pytest.mark.parametrize(
    "header",
    [
        "ID;Référence;Nouveau client;Livraison;Client;Total;Paiement;État;Date",
        "ID;Reference;New client;Delivery;Customer;Total;Payment;Status;Date",
    ],
)
def test_prestashop_grid_is_refused_with_its_cause(run, header):
    error = run(f"{header}\n1;ABC;1;France;Z. Martin;9,90 €;Chèque;Livré;2025-03-04")["error"]
    assert "PrestaShop" in error and "no e-mail and no items" in error


@pytest.mark.django_db(transaction=True)
@in_every_format
def test_recent_shipped_order_gets_a_small_voucher_with_no_person_involved(run, model, content):
    run(content)
    request = Chat("zoe@example.com").claim(model, "1042", {2: 1})
    assert (request["state"], request["amount"]) == ("completed", "12.00")
    assert request["voucher_code"] == Voucher.objects.get().code


@pytest.mark.parametrize(
    ("content", "shop_id"),
    [
        *((rest(), "77"), (webtoffee(), "77"), (woocommerce_items({"Order ID": "77"}), "77")),
        *((shopify({"Id": cell}), "5123456789012") for cell in ("5123456789012", "5,123,456,789,012.00")),
        *((shopify({"Id": cell}), "") for cell in ("5.12346E+12", "5123460000000", "")),
    ],
    ids=lambda value: value if len(value) < 20 else "file",
)
def test_shops_own_id_is_kept_unless_a_spreadsheet_mangled_it(run, content, shop_id):
    run(content)
    assert Order.objects.get().shop_id == shop_id


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_export_older_than_what_is_stored_leaves_it_with_a_warning(run, flags):
    run(rest(date_modified_gmt=f"{DAY}T15:00:00"))
    result = run(rest(date_modified_gmt=f"{DAY}T14:00:00", status="processing"), *flags)
    assert result["warnings"] == ["Orders left as they are, since newer data is stored. (1 order: 1042)"]
    assert (result["orders"], result["skipped"]) == (1, [])
    order = Order.objects.get()
    assert (order.status, order.shop_updated_at.isoformat()) == ("shipped", f"{DAY}T15:00:00+00:00")


@pytest.mark.parametrize("between", ["", "\n"])
def test_pages_saved_one_after_the_other_are_read_and_the_latest_copy_wins(run, between):
    newer = rest(date_modified_gmt=f"{DAY}T15:00:00", refunds=[{"total": "-5.00"}])
    pages = [newer, rest(date_modified_gmt=f"{DAY}T14:00:00"), rest(id=78, number="1043")]
    result = run(between.join(pages))
    assert (result["orders"], result["skipped"]) == (2, [])
    assert Order.objects.get(number="1042").shop_refunds_cents == 500
