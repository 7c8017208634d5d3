from datetime import timedelta

import pytest
from django.utils import timezone

from assistant.integrations.shop.connections import check_connection
from assistant.integrations.shop.products import PRODUCTS_JOB, refresh_product
from assistant.models import Job
from orders.actors import SYSTEM
from orders.connectors.woocommerce import products as woocommerce
from orders.models import Connection, Order, Product, ProductSync, Variant
from orders.product_search.finding import find_products
from tests.orders.importing import run_on
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shop import Reply
from tests.support.products import OWN_FILE, add_product, variant
from tests.support.shop import add_staff

SIZES = [("LS-S", {"Size": "S"}, "59.00", 4), ("LS-M", {"Size": "M"}, "64.90", 0)]


def stocks():
    return {each.sku: each.has_in_stock(2) for each in Variant.objects.all()}


def synced(shop):
    connection = shop.connect()
    run_jobs()
    return connection


def test_products_are_read_and_follow_the_shop(shop):
    shop.add_product("Shirt & tie", *SIZES)
    vase = shop.add_product("Vase", ("VA", {}, "30", None))
    bowl = shop.add_product("Bowl", ("BO", {}, "9", 7))
    synced(shop)

    assert stocks() == {"LS-S": True, "LS-M": False, "VA": True, "BO": True}
    [match] = find_products("shirt in M").matches
    assert match.product.title == "Shirt & tie"
    assert [(each.options, each.price_cents, each.currency) for each in match.variants] == [
        ("Size: M", 6490, "EUR")
    ]

    shop.set_stock("LS-S", -1)
    shop.set_stock("LS-M", 3)
    shop.unpublish(vase)
    shop.delete_product(bowl)
    run_jobs_later()

    assert stocks() == {"LS-S": False, "LS-M": True, "VA": False, "BO": False}
    assert not find_products("vase").matches


def test_every_page_of_products_and_of_variants_is_read(shop):
    shop.add_product("Rug", *((f"R{size}", {"Size": str(size)}, "5", 2) for size in range(270)))
    for number in range(55):
        shop.add_product(f"Cup {number}", (f"C{number}", {}, "5", 2))

    synced(shop)

    assert (Product.objects.count(), Variant.objects.count()) == (56, 325)


def test_stock_stays_fresh_while_the_sync_works_and_no_longer(shop):
    shop.add_product("Shirt", *SIZES)
    synced(shop)

    def days_later():
        Variant.objects.update(checked_at=timezone.now() - timedelta(days=4))
        run_jobs_later()
        return stocks()["LS-S"]

    assert days_later() is True
    shop.meddle = lambda _call, _reply: Reply(503)
    assert days_later() is None
    assert ProductSync.objects.get().problem and Job.objects.get(kind=PRODUCTS_JOB).due_at


def test_a_product_is_refreshed_while_somebody_waits(shop):
    shirt = shop.add_product("Shirt", *SIZES)
    synced(shop)
    product = Product.objects.get()

    shop.set_stock("LS-S", 1)
    assert refresh_product(product) and stocks()["LS-S"] is False
    shop.will(Reply(401), Reply(401))
    assert not refresh_product(product)
    shop.queued.clear()
    shop.delete_product(shirt)
    assert refresh_product(product) and not Variant.objects.filter(is_on_sale=True).exists()


def test_the_shop_replaces_a_file_s_copies_and_leaves_its_other_products(shop, tmp_path):
    add_product("Old shirt", variant("LS-S"))
    from_a_file = add_product("Lamp")
    shop.add_product("Shirt", *SIZES)
    synced(shop)
    (tmp_path / "file").write_text(OWN_FILE)

    result = run_on(tmp_path / "file", command="import_products")

    assert [each.product.title for each in find_products("shirt").matches] == ["Shirt"]
    assert result["products"] == 1 and "keeps it up to date" in result["warnings"][0]
    assert refresh_product(from_a_file) and stocks()["LAMP"]


def test_a_missing_scope_is_a_warning_and_orders_still_come(shopify, signed_in):
    shopify.scopes.remove("read_products")
    shopify.add_order("#1")

    connection = synced(shopify)

    assert Order.objects.exists() and Connection.objects.get().state == Connection.State.WORKING
    assert any("read_products" in each for each in check_connection(connection, actor=SYSTEM).warnings)
    assert "scope read_products" in signed_in(add_staff("admin")).get("/admin/orders/connection/").text


def test_shopify_s_back_orders_and_other_locations_are_not_stock(shopify):
    product = shopify.add_product("Shirt", *SIZES)
    product["variants"][0]["sellableOnlineQuantity"] = 1
    product["variants"][1]["inventoryPolicy"] = "CONTINUE"

    synced(shopify)

    assert stocks() == {"LS-S": False, "LS-M": False}


@pytest.mark.parametrize("is_recent", [True, False])
def test_woocommerce_s_variations_draw_on_their_parent_and_gain_their_tax(woo, is_recent):
    woo.prices_include_tax, woo.lists_all_variations = False, is_recent
    sizes = [("", {"Size": size}, "33.25", None) for size in "SM"] + [("NEW", {"Size": "L"}, "", 5)]
    woo.add_product("Jumper", *sizes, sku="PU", manage_stock=True, stock_quantity=1)
    woo.add_product("Book", ("BK", {}, "10", 0), tax_class="reduced-rate", stock_status="onbackorder")

    synced(woo)

    assert {each.sku: (each.price_cents, each.stock) for each in Variant.objects.all()} == {
        "PU-S": (3990, 1),
        "PU-M": (3990, 1),
        "BK": (1055, 0),
    }


def test_a_deletion_between_two_of_woocommerce_s_pages_hides_no_other_product(woo, monkeypatch):
    monkeypatch.setattr(woocommerce, "PAGE_SIZE", 3)
    cups = [woo.add_product(f"Cup {number}", (f"C{number}", {}, "5", 2)) for number in range(8)]

    def delete_two(call, _reply):
        if "offset" in call.query and call.path.endswith("/products") and len(woo.products) == len(cups):
            woo.delete_product(cups[0])
            woo.delete_product(cups[1])

    woo.meddle = delete_two
    synced(woo)

    assert Product.objects.count() == 8
