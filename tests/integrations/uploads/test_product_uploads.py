import pytest

from assistant.models import Upload
from orders.models import Product, Variant
from tests.integrations.uploads.test_uploads import FIRST_PAGE, Desk
from tests.support.products import OWN_FILE, SHOPIFY_FILE, add_product, variant
from tests.support.shop import add_staff


@pytest.fixture
def desk(signed_in):
    return Desk(signed_in(add_staff("admin")))


def test_a_file_of_products_is_recognised_previewed_and_imported(desk):
    preview = desk.send(f"{OWN_FILE}3,<b>Cup,CU,,free,EUR,1,\n").wait()
    assert all(
        text in preview for text in ("Linen shirt", "2 variants", "Import 2 products<", "not a number")
    )
    assert not Product.objects.exists()

    assert "See the products" in desk.finish()
    assert Variant.objects.count() == 3
    assert "2 products" in desk.client.get(FIRST_PAGE).text
    assert "Import products" in desk.client.get("/admin/orders/product/").text


def test_an_export_s_links_and_currency_are_asked_for(desk):
    assert "Address of the shop's site" in desk.send(SHOPIFY_FILE).wait()

    desk.settle(shop_url="https://shop.example", currency="GBP")
    desk.finish()

    assert Variant.objects.values_list("url", "currency").get(sku="LS-S") == (
        "https://shop.example/products/linen-shirt",
        "GBP",
    )


def test_orders_whose_lines_have_a_product_s_id_are_still_orders(desk):
    desk.send(
        "order_number,email,ordered_at,product_id,title,quantity,price\n1,a@b.fr,2025-03-04,7,Bol,1,10\n"
    ).wait()

    assert not Upload.objects.get().holds_products


def test_an_agent_searches_the_products_and_sees_their_counts(signed_in):
    shirt = add_product("Chemise <i>été", variant("CH-1", "Taille: M", stock=417))
    add_product("Vase", variant("VA", is_on_sale=False))
    client = signed_in(add_staff("agent", "Agents"))

    def found(text):
        page = client.get("/admin/orders/product/", {"q": text})
        return [each.title for each in page.context["cl"].result_list]

    assert [found(text) for text in ("chemises ete", "ch-1", "VA", '"')] == [
        [shirt.title],
        [shirt.title],
        ["Vase"],
        [],
    ]
    assert "In stock (417)" in client.get(f"/admin/orders/product/{shirt.pk}/change/").text
