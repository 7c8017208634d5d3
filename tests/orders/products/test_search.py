from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from orders import sql
from orders.models import Product
from orders.product_search.finding import MOST_PRODUCTS, find_products
from orders.product_search.index import holding
from orders.product_search.prices import PriceLimit, without_price
from tests.support.environment import ON_POSTGRESQL
from tests.support.products import add_product, variant


@pytest.fixture
def catalogue(db):
    shirts = [("S", "Bleu marine"), ("M", "Bleu marine"), ("M", "Bleu ciel"), ("L", "Blanc")]
    add_product(
        "Chemise en lin",
        *(
            variant(f"CH-LIN-{place}", f"Taille: {size}; Couleur: {colour}", 5900)
            for place, (size, colour) in enumerate(shirts, start=1)
        ),
    )
    add_product("Chemise en lin épais à col mao", variant("MAO", "Taille: M", 7900))
    add_product("Écharpe en laine", variant("EC1", "Couleur: Rouge", 2900), tags="Accessoires, hiver")
    add_product(
        "Baskets", *(variant(f"BK{size}", f"Pointure: {size}", 8000) for size in ("38", "38,5", "39"))
    )
    add_product("Men's T-shirt", variant("T1", "Size: S", 1500), variant("T2", "Size: XXL", 3000))
    add_product("Lampe de table", variant("LAMP", price_cents=12000))
    add_product("Table basse", variant("3701234567890", price_cents=30000))
    add_product("Thé vert", variant("TV"))
    add_product("Bocal en verre", variant("BO"))
    add_product("Robe d'été", variant("RO", is_on_sale=False))


def skus(question):
    return [each.sku for match in find_products(question).matches for each in match.variants]


def test_a_question_finds_the_variants_that_it_asks_for(catalogue):
    shirts = ["CH-LIN-1", "CH-LIN-2", "CH-LIN-3", "CH-LIN-4"]
    expected = {
        "chemise en lin": [*shirts, "MAO"],
        "ECHARPES": ["EC1"],
        "Bonjour, est-ce qu'il vous reste l’écharpe en rouge s'il vous plaît ?": ["EC1"],
        "Hi, do you still have the linen shirt in white, size L?": ["CH-LIN-4"],
        "chemises bleues taille M": ["CH-LIN-2", "CH-LIN-3"],
        "chemise bleu marine en M": ["CH-LIN-2"],
        "chemise lin S ou L": ["CH-LIN-1", "CH-LIN-4"],
        "chemsie mao": ["MAO"],
        "echarppe": ["EC1"],
        "baskets en 38": ["BK38"],
        "baskets 38.5": ["BK38,5"],
        "tee shirt 2XL": ["T2"],
        "I'm after a tshirt": ["T1", "T2"],
        "accessoire": ["EC1"],
        "table": ["3701234567890", "LAMP"],
        "2 lampes": ["LAMP"],
        "du thé": ["TV"],
        "bocaux": ["BO"],
        "ch-lin-3": ["CH-LIN-3"],
        "CH-LIN en blanc": ["CH-LIN-4"],
        "Is BK39 in stock?": ["BK39"],
        "3701234567890": ["3701234567890"],
        "TV": ["TV"],
        "t-shirt under 30": ["T1"],
        "t-shirt 30€ max": ["T1", "T2"],
        "un cadeau à moins de 20 euros": ["T1"],
        "laine": ["EC1"],
    }

    assert {question: skus(question) for question in expected} == expected


def test_what_the_shop_lacks_finds_nothing(catalogue):
    questions = [
        "tondeuse à gazon",
        "vélo rouge",
        "robe d'été",
        "bonjour",
        "?!",
        "cable",
        'NEAR("a" *',
        "²",
        "7",
    ]

    assert list(filter(skus, questions)) == []


def test_a_near_match_says_what_it_lacks(catalogue):
    def shortfall(question):
        match = find_products(question).matches[0]
        return match.product.title, match.lacks, match.unmatched

    assert shortfall("baskets en 45") == ("Baskets", ["45"], [])
    assert shortfall("chemise blanche en S") == ("Chemise en lin", ["blanche"], [])
    assert shortfall("écharpe verte") == ("Écharpe en laine", ["verte"], [])
    assert shortfall("écharpe pour mamie") == ("Écharpe en laine", [], ["mamie"])
    assert find_products("baskets 50€ max").is_priced_out


def test_the_exact_title_comes_first_among_many(db):
    for number in range(60):
        add_product(f"Vase rond numéro {number}")
    add_product("Vase rond")

    found = find_products("avez-vous le vase rond ?")

    assert (len(found.matches), found.has_more) == (MOST_PRODUCTS, True)
    assert found.matches[0].product.title == "Vase rond"


def test_a_renamed_product_is_found_by_its_new_name_only(db):
    add_product("Vase", variant("V"), key="1")
    add_product("Carafe", variant("V"), key="1")

    assert (skus("vase"), skus("carafe")) == ([], ["V"])


@pytest.mark.parametrize(
    ("question", "allowed", "refused"),
    [
        ("50€ max", "50", "50.01"),
        ("under $30", "29.99", "30"),
        ("pas plus de 49,90 euros", "49.90", "50"),
        ("budget de 1 200 €", "1200", "1201"),
        ("entre 20 et 30 €", "20", "19"),
        ("20-30€", "30", "31"),
        ("plus de 100", "150", "99"),
        ("around £50", "55", "70"),
    ],
)
def test_a_price_limit_is_read(question, allowed, refused):
    rest, limit = without_price(f"lampe {question}")

    assert rest.strip() == "lampe"
    assert limit.allows(Decimal(allowed)) and not limit.allows(Decimal(refused))


@pytest.mark.parametrize(
    "question", ["vase de moins de 30 cm", "under 5 years", "is it still 30 €?", "en 38"]
)
def test_other_figures_are_no_limit(question):
    assert not without_price(question)[1]


def test_even_a_word_that_every_product_has_is_looked_up_in_the_index(db):
    Product.objects.bulk_create(
        Product(key=str(number), title="Vase", keywords=f"avas tvas {'k' * 150}{number}")
        for number in range(2500)
    )
    if ON_POSTGRESQL:
        connection.cursor().execute("ANALYZE orders_product")

    with CaptureQueriesContext(connection) as queries:
        assert len(holding([["avas"]], PriceLimit(), 40)) == 40

    plan = str(sql.rows(f"EXPLAIN {'' if ON_POSTGRESQL else 'QUERY PLAN'} {queries[0]['sql']}"))
    assert ("Bitmap Index Scan on product_keywords" if ON_POSTGRESQL else "VIRTUAL TABLE INDEX") in plan
