import json
from datetime import date

import pytest

from orders.imports import limits
from orders.models import Line, Order
from tests.orders.exports import rest, rest_order, webtoffee, woocommerce_items
from tests.orders.importing import paid, reasons

pytestmark = [pytest.mark.django_db, pytest.mark.slow_so_only_on("sqlite")]

LAMP = {"name": "Lampe", "quantity": 1, "total": "60.00", "total_tax": "12.00"}
BOOK = {"name": "Livre", "quantity": 3, "subtotal": "30", "total": "22.748815", "total_tax": "1.251185"}
FIGURES = {
    "own tax and discount": (rest(line_items=[LAMP, BOOK]), [7200, 2400], 600),
    "rounding": (rest(total="102.01"), [7201, 2400], 600),
    "fee": (webtoffee(fee_total="2", fee_tax_total="0.4", order_total="104.40"), [7200, 2400], 840),
    "negative fee": (
        rest(fee_lines=[{"total": "-8", "total_tax": "-1.6"}], total="92.40"),
        [6480, 2160],
        600,
    ),
    "no tax on lines": (webtoffee().replace("|tax:12.00", "").replace("|tax:4.00", ""), [7200, 2400], 600),
    "decimal commas": (webtoffee(shipping_total="5,00", order_total="102,00"), [7200, 2400], 600),
    "costs after discount": (woocommerce_items({"Cart Discount Amount": "8"}), [7200, 2400], 600),
    "costs before discount": (
        woocommerce_items(
            {"Cart Discount Amount": "8", "Order Total Tax Amount": "15.40", "Order Total Amount": "92.40"}
        ),
        [6480, 2160],
        600,
    ),
    "costs with tax": (woocommerce_items({"Order Total Amount": "85"}), [6000, 2000], 500),
}


@pytest.mark.parametrize("case", FIGURES)
def test_what_was_paid_lands_on_the_right_line(run, case):
    content, lines, shipping = FIGURES[case]
    run(content)
    assert paid(number="1042") == (lines, shipping)


@pytest.mark.parametrize(
    ("theirs", "ours", "refunded"),
    [
        *(("wc-completed", "shipped", 0), ("Terminée", "shipped", 0), ("processing", "pending", 0)),
        *(("on-hold", "pending", 0), ("failed", "cancelled", 0), ("refunded", "cancelled", 10200)),
    ],
)
def test_status_is_translated(run, theirs, ours, refunded):
    assert run(webtoffee(status=theirs))["warnings"] == []
    assert Order.objects.values_list("status", "shop_refunds_cents").get() == (ours, refunded)


def test_status_of_a_plugin_sends_returns_to_staff(run):
    assert "Unknown status “packed”" in run(rest(status="packed"))["warnings"][0]
    assert Order.objects.get().status == "pending"


def test_account_address_serves_when_there_is_no_billing_one(run):
    run(webtoffee(billing_email="", customer_email="tom@example.com"))
    assert Order.objects.get().customer.email == "tom@example.com"


def test_name_may_hold_the_packing_signs(run):
    run(webtoffee().replace("name:Lampe", "name:Lampe: verte | XL"))
    assert Line.objects.get(number=1).title == "Lampe: verte | XL"


def test_total_row_is_no_order(run):
    assert run(webtoffee() + "Total,1042,,,5,1,17,102.00")["skipped"] == []
    assert paid() == ([7200, 2400], 600)


def test_repeated_status_may_be_spelt_two_ways(run):
    assert run(woocommerce_items().replace("Completed", "completed.", 1))["orders"] == 1


def test_gmt_date_becomes_the_shops_day(run, settings):
    settings.TIME_ZONE = "Europe/Paris"
    run(rest(date_created_gmt="2025-03-04T23:30:00"))
    assert Order.objects.get().ordered_on == date(2025, 3, 5)


def test_single_order_and_overlapping_pages_give_one_order(run):
    assert run(json.dumps(rest_order()))["orders"] == 1
    assert run(json.dumps([rest_order(), rest_order()]))["totals"] == {"EUR": "102.00"}
    assert "twice" in run(json.dumps([rest_order(), rest_order(refunds=[{"total": "-1"}])]))["error"]


@pytest.mark.parametrize(
    "bad",
    [
        *(None, 7, rest_order(number=None), rest_order(total=float("nan")), rest_order(line_items=[])),
        *(rest_order(line_items="x"), rest_order(refunds=[1]), rest_order(currency=["EUR", 1])),
    ],
)
def test_bad_order_is_skipped_by_its_place_in_the_list(run, bad):
    result = run(json.dumps([rest_order(number="1"), bad]))
    assert (result["orders"], list(reasons(result))) == (1, [2])


REFUSED = {
    "broken at line 1": rest()[:-9],
    "not a list of orders": '{"code": "woocommerce_rest_cannot_view"}',
    "nested more than 50": "[" * 60 + "]" * 60,
    "nested more than": "[" * 200_000,
}


@pytest.mark.parametrize("error", REFUSED)
def test_unusable_json_is_refused(run, error):
    assert error in run(REFUSED[error])["error"]


def test_json_size_limit_is_stated(run, monkeypatch):
    monkeypatch.setattr(limits, "JSON_MEGABYTES", 0)
    assert "JSON is larger than 0 MB" in run(rest())["error"]


def test_line_with_no_units_and_no_cost_is_left_out(run):
    removed = {"name": "Vase", "quantity": 0, "total": "0.00", "total_tax": "0.00"}
    result = run(rest(line_items=[removed, *rest_order()["line_items"]]))
    assert (result["doubtful"], paid()) == ([], ([7200, 2400], 600))
