import pytest
from django.utils import timezone

from orders.actions.products import take_off_sale
from orders.catalogue import has_catalogue, other_variants, variant_of, variants_of
from orders.models import Line, Order, Variant
from tests.support.products import add_product, variant

pytestmark = pytest.mark.django_db


def line(pk=1, source="shop", **fields):
    return Line(pk=pk, order=Order(source=source), **{"title": "Shirt", **fields})


@pytest.mark.parametrize(
    ("fields", "days_ago", "one", "three"),
    [
        ({"stock": 2}, 0, True, False),
        ({"stock": 0}, 0, False, False),
        ({"stock": -4}, 0, False, False),
        ({"stock": None}, 0, None, None),
        ({"stock": None, "is_unlimited": True}, 0, True, True),
        ({"stock": 0, "is_unlimited": True}, 0, False, False),
        ({"stock": 9, "is_on_sale": False}, 0, False, False),
        ({"stock": 9}, 2, True, True),
        ({"stock": 9}, 4, None, None),
        ({"stock": 0}, 4, None, None),
        ({"stock": None, "is_unlimited": True}, 4, None, None),
    ],
)
def test_stock_is_known_only_while_it_is_fresh(fields, days_ago, one, three):
    stored = add_product("Shirt", variant("S", **fields), days_ago=days_ago).variants.get()

    assert (stored.has_in_stock(1), stored.has_in_stock(3)) == (one, three)


def test_variants_with_no_sku_or_the_same_one_get_names_that_last():
    sizes = [variant("SH", "Size: S"), variant("SH", "Size: M"), variant("", "Size: L")]
    names = list(add_product("Shirt", *sizes, key="42").variants.values_list("pk", "sku"))

    again = add_product("Shirt", variant("SH", "Size: XL"), *reversed(sizes), key="42")

    assert [sku for _pk, sku in names] == ["SH-S", "SH-M", "42-L"]
    assert list(again.variants.values_list("pk", "sku"))[:3] == names
    assert again.variants.last().sku == "SH-XL"


def test_a_variant_is_recognised_when_its_sku_or_its_options_change():
    first = add_product("Shirt", variant("A", "Size: S"), variant("B", "Size: M"))
    ids = list(first.variants.values_list("pk", flat=True))

    add_product("Shirt", variant("A", "Size: Small"), variant("B2", "Taille: M"))

    assert list(Variant.objects.values_list("pk", "sku", "options")) == [
        (ids[0], "A", "Size: Small"),
        (ids[1], "B2", "Taille: M"),
    ]


@pytest.mark.parametrize("is_synced", [False, True])
def test_only_a_shop_takes_off_sale_what_it_does_not_list(is_synced):
    add_product("Shirt", variant("A", "Size: S"), variant("B", "Size: M"))

    kept = add_product("Shirt", variant("A", "Size: S"), is_synced=is_synced).variants.first()

    assert [each.sku for each in other_variants(kept)] == ([] if is_synced else ["B"])
    assert variant_of(line(sku="B")).price_cents == 4000


def test_older_news_does_not_replace_newer():
    add_product("Shirt", variant("A", stock=0))
    add_product("Shirt", variant("A", stock=7), days_ago=1)

    assert Variant.objects.get().stock == 0


def test_there_is_a_catalogue_while_something_is_on_sale():
    assert not has_catalogue()
    product = add_product("Shirt")
    assert has_catalogue()

    take_off_sale(product.variants.values_list("pk", flat=True), as_of=timezone.now())

    assert not has_catalogue()


def test_a_line_finds_its_variant_by_id_then_by_sku_in_its_source_then_anywhere(django_assert_num_queries):
    add_product("Shirt", variant("A", "Size: S", shop_id="1"), variant("B", "Size: M", shop_id="2"))
    add_product("Shirt", variant("B", "Size: M"), variant("C", "Size: L", shop_id="3"), source="other")
    lines = [
        line(1, sku="B", variant_shop_id="1"),
        line(2, sku="B"),
        line(3, sku="C"),
        line(4, sku="B", source="third"),
        line(5, variant_shop_id="3"),
        line(6, variant_shop_id="3", title="Lamp"),
        line(7),
    ]

    with django_assert_num_queries(1):
        found = {pk: (each.product.source, each.sku) for pk, each in variants_of(lines).items()}

    assert found == {1: ("shop", "A"), 2: ("shop", "B"), 3: ("other", "C"), 5: ("other", "C")}


def test_options_tell_apart_the_variants_that_share_a_sku():
    add_product("Shirt", variant("SH", "Size: S; Colour: Blue"), variant("SH", "Size: M; Colour: Blue"))

    assert variant_of(line(sku="SH", options="Couleur: blue; Taille: M")).sku == "SH-M-BLUE"
    assert variant_of(line(sku="SH", title="Shirt - S / Blue")).sku == "SH-S-BLUE"
    assert variant_of(line(sku="SH")) is None
