"""A file and a connection give the same order, and never two."""

import json
from operator import attrgetter
from pathlib import Path

import pytest

from orders.actors import SYSTEM
from orders.imports.importer import import_file
from orders.models import Line, Order, SkippedOrder
from tests.support.connections import stored_numbers
from tests.support.environment import outside_data
from tests.support.jobs import run_jobs
from tests.support.shop import EMAIL

SHOPIFY_EXPORT = f"""\
Name,Email,Financial Status,Fulfillment Status,Currency,Subtotal,Shipping,Taxes,Total,Discount Amount,\
Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,Lineitem taxable,Lineitem discount,\
Refunded Amount,Tax 1 Name
#1,{EMAIL},paid,fulfilled,EUR,90.01,5.00,15.83,95.01,19.99,2026-03-04 00:30:00 +0100,3,Cup &amp; lid,10.00,C,\
true,2.00,0.00,VAT 20%
#1,{EMAIL},,,,,,,,,2026-03-04 00:30:00 +0100,1,Lamp,80.00,L,true,0.00,,
#2,{EMAIL},partially_refunded,fulfilled,USD,30.00,4.00,1.20,38.20,0,2026-03-05 10:00:00 +0100,1,Hat,20.00,H,\
true,0,5.00,State Tax 6%
#2,{EMAIL},,,,,,,,,2026-03-05 10:00:00 +0100,1,Bread,10.00,B,false,0,,
#2,{EMAIL},,,,,,,,,2026-03-05 10:00:00 +0100,1,Tip,3.00,,false,0,,
#3,,paid,partial,JPY,1200,0,0,1200,0,2026-03-06 10:00:00 +0100,2,Fan,600,,true,0,0,
"""


def what_both_know():
    """Only the API has a line's id."""
    of_order = (
        *("number", "customer", "status", "ordered_on", "currency", "discount_cents", "shipping_cents"),
        *(
            "total_cents",
            "shop_total_cents",
            "unpaid_cents",
            "gift_card_cents",
            "shop_refunds_cents",
            "flaws",
        ),
    )
    of_line = ("number", "sku", "title", "quantity", "unit_price_cents", "paid_cents", "is_worth_known")
    return [
        (attrgetter(*of_order)(line.order), attrgetter(*of_line, "paid_units", "shipped_units")(line))
        for line in Line.objects.order_by("pk")
    ]


def assert_sync_changes_nothing(shop, path, count):
    assert import_file(path, actor=SYSTEM).orders == count
    imported = what_both_know()
    shop.connect()
    run_jobs()

    assert list(SkippedOrder.objects.values_list("reason")) == []
    assert Order.objects.count() == Order.objects.exclude(shop_id="").count() == count
    assert what_both_know() == imported


def test_shopify_gives_what_its_export_gives(shopify, tmp_path):
    (path := tmp_path / "orders.csv").write_text(SHOPIFY_EXPORT)
    shopify.add_export(SHOPIFY_EXPORT)
    assert_sync_changes_nothing(shopify, path, 3)


def test_shopify_gives_what_the_sample_export_gives(shopify):
    path = outside_data("exports/shopify_orders.csv")
    shopify.add_export(path.read_text())
    assert_sync_changes_nothing(shopify, path, 8)


@pytest.mark.parametrize("name", ["gift-card-discount", "unpaid-balance", "unshipped-refunded"])
def test_shopify_gives_what_a_hard_export_gives(shopify, name):
    path = Path(__file__).parents[2] / "orders" / "hard_orders" / f"shopify-{name}.csv"
    shopify.add_export(path.read_text())
    assert_sync_changes_nothing(shopify, path, 1)


def test_woocommerce_gives_what_its_documented_orders_give_as_a_file(woo):
    path = outside_data("exports/woocommerce_rest_v3_docs.json")
    woo.orders = {order["id"]: order for order in json.loads(path.read_text())}
    assert_sync_changes_nothing(woo, path, 2)


def test_an_order_imported_without_its_hash_sign_does_not_come_in_twice(shopify, tmp_path):
    (path := tmp_path / "orders.csv").write_text(SHOPIFY_EXPORT.replace("#1,", "1,"))
    import_file(path, actor=SYSTEM)
    shopify.add_export(SHOPIFY_EXPORT)
    shopify.connect()
    run_jobs()

    assert stored_numbers() == ["#2", "#3", "1"]
