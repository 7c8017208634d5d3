import csv
import io
from datetime import timedelta

import pytest
from django.utils import timezone

from assistant.models import Entry
from orders.catalogue import has_catalogue
from orders.models import Product, Variant
from orders.product_search.finding import find_products
from tests.orders.exports import sheet_xml, workbook
from tests.orders.importing import reasons, run_on
from tests.support.products import OWN_FILE, SHOPIFY_FILE, WOOCOMMERCE_FILE

pytestmark = pytest.mark.django_db
HEADER = OWN_FILE.partition("\n")[0]


@pytest.fixture
def run(tmp_path):
    def run(content, *flags):
        path = tmp_path / "products"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run_on(path, *flags, command="import_products")

    return run


def stored():
    return {
        each.sku: (each.options, each.price_cents, each.has_in_stock(2)) for each in Variant.objects.all()
    }


@pytest.mark.parametrize("save", [str, lambda text: workbook(sheet_xml(csv.reader(io.StringIO(text))))])
def test_our_columns_are_read_from_csv_and_xlsx(run, save):
    assert run(save(OWN_FILE)) == {"products": 2, "variants": 3, "skipped": [], "warnings": []}
    assert stored() == {
        "LS-S": ("Size: S; Colour: Blue", 5900, True),
        "LS-M": ("Size: M; Colour: Blue", 5900, False),
        "VA": ("", 3450, None),
    }


def test_what_a_file_saves_is_audited_and_a_dry_run_is_not(run):
    run(OWN_FILE, "--dry-run")
    run(OWN_FILE)
    [entry] = Entry.objects.filter(event="products.imported")
    assert (entry.actor_kind, entry.data) == ("system", {"products": 2, "variants": 3})


def test_a_french_spreadsheet_with_no_currency_is_read(run):
    text = "Catalogue\n\nDésignation;Référence;Taille;Prix TTC;Qté\n"
    text += "Canapé;C1;L;1 250,00 €;1 200\nCanapé;C2;M;1.250;épuisé\n"

    result = run(text.encode("cp1252"))

    assert stored() == {"C1": ("Taille: L", 125000, True), "C2": ("Taille: M", 125000, False)}
    assert (result["products"], result["warnings"]) == (
        1,
        ["No currency: taken as EUR. Use --currency for another. (2 rows: 4, 5)"],
    )


def test_a_dry_run_reports_the_same_and_saves_nothing(run):
    report = run(OWN_FILE, "--dry-run")

    assert not Product.objects.exists()
    assert report == run(OWN_FILE)


def test_each_bad_row_is_skipped_with_its_cause(run):
    rows = [
        "1,Vase,A,,10,EUR,N/A,javascript:alert(1)",
        "2,Bowl,a,,10,EUR,1,",
        "3,Cup,C,,free,EUR,1,",
        "4,Jug,D,,-5,EUR,1,",
        "5,Pot,E,,5,XXY,1,",
        "6,,F,,5,EUR,1,",
        ",Tray,G,,5,EUR,1,",
        f"8,{'x' * 501},H,,5,EUR,1,",
        "9,Mat,I,,12,50,EUR,1,",
        "10,Box,3.70123E+12,,5,EUR,1,",
        "11,Pin,J,,,EUR,1,",
        "1,,K,Size: L,12,EUR,-3,",
    ]

    result = run("\n".join([HEADER, *rows]))

    causes = ["already on row 2", "not a number", "negative", "currency code", "title is empty"]
    causes += [
        "product_id is empty",
        "longer than 500",
        "past the last column",
        "lost digits",
        "price is empty",
    ]
    assert list(reasons(result)) == list(range(3, 13))
    assert all(cause in reason for cause, reason in zip(causes, reasons(result).values(), strict=True))
    assert stored() == {"A": ("", 1000, None), "K": ("Size: L", 1200, False)}
    assert len(result["warnings"]) == 2 and not Variant.objects.exclude(url="").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("a,b\n1,2\n", "product_id, title"),
        ("title,sku\nVase,A\n", "price"),
        (HEADER, "no product"),
    ],
)
def test_a_file_that_gives_nothing_is_refused_with_the_cause(run, content, cause):
    assert cause in run(content)["error"]
    assert not has_catalogue()


def test_a_partial_file_updates_what_it_lists_and_the_rest_goes_stale(run):
    run(OWN_FILE)
    Variant.objects.update(checked_at=timezone.now() - timedelta(days=4))

    result = run(f"{HEADER}\n1,Linen shirt,LS-M,Size: M; Colour: Blue,49.00,EUR,8,")

    assert [stored()[sku][1:] for sku in ("LS-S", "LS-M", "VA")] == [(5900, None), (4900, True), (3450, None)]
    assert result["warnings"][0].startswith("1 stored product is not in the file")


def test_a_sku_that_moves_to_another_product_is_sold_once(run):
    run(OWN_FILE)
    run(f"{HEADER}\n9,Round vase,VA,,30,EUR,8,")

    assert [each.product.title for each in find_products("vase").matches] == ["Round vase"]


@pytest.mark.parametrize("is_recent", [False, True])
def test_shopify_s_export_is_read_under_its_old_and_new_headers(run, is_recent):
    recent = (
        "URL handle,Title,Description,Type,Tags,Published on online store,"
        "Option1 name,Option1 value,Option2 name,"
        "Option2 value,SKU,Inventory tracker,Inventory quantity,Price,Product image URL,Status"
    )
    header, _newline, rows = SHOPIFY_FILE.partition("\n")

    result = run(f"{recent if is_recent else header}\n{rows}", "--shop-url", "https://shop.example/")

    assert (result["products"], result["variants"], result["skipped"]) == (3, 5, [])
    assert stored() == {
        "LS-S": ("Size: S; Colour: Blue", 5900, True),
        "LS-M": ("Size: M; Colour: Blue", 5900, False),
        "linen-shirt-L-BLUE": ("Size: L; Colour: Blue", 6400, True),
        "VA": ("", 3450, None),
        "DR": ("", 1000, False),
    }
    assert Variant.objects.get(sku="LS-S").url == "https://shop.example/products/linen-shirt"
    assert find_products("summer").matches and not find_products("secret lamp").matches


def test_shopify_s_export_without_quantities_promises_nothing(run):
    result = run(SHOPIFY_FILE.replace("Variant Inventory Qty", "Variant Grams"))

    assert stored()["LS-S"][2] is None
    assert any("gives no stock" in warning for warning in result["warnings"])


@pytest.mark.parametrize("is_french", [False, True])
def test_woocommerce_s_export_is_read_in_english_and_french(run, is_french):
    french = (
        'ID,Type,UGS,Nom,Publié,"Date de fin de promo","En stock ?",Stock,"Tarif promo","Tarif régulier",'
        'Catégories,Parent,"Nom de l’attribut 1","Valeur(s) de l’attribut 1 "'
    )
    header, _newline, rows = WOOCOMMERCE_FILE.partition("\n")

    result = run(f"{french if is_french else header}\n{rows}")

    assert stored() == {
        "PU-S": ("Size: S", 2990, True),
        "PU": ("Size: M", 3990, False),  # It draws on its parent's one unit.
        "PU-L": ("Size: L", 3990, False),
        "20-38": ("Size: 38", 8900, True),
        "MUG": ("", 1200, True),
        "DR": ("", 500, False),
    }
    assert Variant.objects.get(sku="PU").has_in_stock(1)
    assert Variant.objects.get(shop_id="30").product.title == "Mug & saucer"
    assert list(reasons(result)) == [11] and "id:99" in reasons(result)[11]
