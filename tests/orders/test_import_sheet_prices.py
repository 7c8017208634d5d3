"""What each line of a spreadsheet's order is worth, whatever its columns mean."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from orders.actors import SYSTEM
from orders.imports.importer import import_file
from orders.models import Line, Order
from tests.orders.exports import Percent, sheet_xml, workbook
from tests.orders.importing import paid, reasons, run_on
from tests.orders.sheets import flaws, sheet

pytestmark = [pytest.mark.django_db, pytest.mark.slow_so_only_on("sqlite")]

HARD_ORDERS = Path(__file__).parent / "hard_orders"
WIX = ["--map", "Contact email=email", "--map", "Date created=ordered_at"]
EBAY = ["Buyer Email=email", "Sale Date=ordered_at", "Item Title=title", "Sold For=unit_price"]


@pytest.mark.parametrize(
    ("name", "flags", "worth", "refunded"),
    [
        (
            "amazon-line-total.txt",
            ["--map", "buyer-email=email", "--map", "quantity-purchased=quantity"],
            ([3600], 0),
            0,
        ),
        ("line-discount.csv", [], ([3000, 3000], 0), 0),
        ("total-ignored.csv", WIX, ([4000], 0), 0),
        ("refund-column-ignored.csv", WIX, ([12000], 0), 12000),
        (
            "ebay-summary-row.csv",
            [*(f"--map={each}" for each in (*EBAY, "Shipping And Handling=shipping")), "--currency", "GBP"],
            ([1500, 1000], 400),
            0,
        ),
    ],
)
@pytest.mark.parametrize("is_mapped", [True, False])
def test_other_platforms_export_is_priced_exactly(name, flags, worth, refunded, is_mapped):
    result = run_on(HARD_ORDERS / name, *(flags if is_mapped or "ebay" in name else ()))
    assert (result["doubtful"], result["skipped"]) == ([], [])
    assert (paid(), Order.objects.get().shop_refunds_cents) == (worth, refunded)


EXACT = {
    # Other shops' columns.
    "PrestaShop's": (
        (
            "product_quantity;unit_price_tax_incl;total_price_tax_incl;total_discounts_tax_incl"
            ";total_shipping_tax_incl;total_paid_tax_incl",
            *("2;30.000000;60.000000;8;5;77", "1;20.000000;20.000000;8;5;77"),
        ),
        [5400, 1800],
        500,
    ),
    "Etsy's": (
        ("Quantity;Price;Discount Amount;Shipping Discount;Order Shipping;Item Total", "2;30;6;0;5;60"),
        [5400],
        500,
    ),
    "Squarespace's": (
        (
            "Order ID;Lineitem name;Lineitem variant;Lineitem quantity;Lineitem price;Discount Amount;Total",
            *("1;Bag;Red;2;30;8;72", "1;Cap;;1;20;;"),
        ),
        [5400, 1800],
        0,
    ),
    "Magento's, whose taxes show whose the discount is": (
        ("qty_ordered;Price;Tax Amount;Discount Amount;Grand Total", "2;25;9;5;78", "1;20;4;0;78"),
        [5400, 2400],
        0,
    ),
    "delivery given away": (("Qty;Price;Shipping;Shipping discount;Grand total", "1;30;5;5;30"), [3000], 0),
    "vague line totals that the order's bears out": (
        ("Qté;Prix unitaire;Montant TTC;Port;Total commande", "2;20;36;4,90;60,90", "1;20;20;;"),
        [3600, 2000],
        490,
    ),
    # A line's total.
    "no unit price": (("Qté;Total ligne", "3;10,00", "1;5"), [1000, 500], 0),
    "after a discount that is not listed": (
        ("Qty;Unit price;line_total", "2;20;30", "1;5;5"),
        [3000, 500],
        0,
    ),
    "before the order's discount": (
        ("Qty;Price;Discount;Line total", "1;60;10;60", "1;40;;40"),
        [5400, 3600],
        0,
    ),
    "after the order's discount": (
        ("Qty;Price;Discount;Line total", "1;60;10;50", "1;40;10;40"),
        [5000, 4000],
        0,
    ),
    "alone, and after it": (("Qty;discount;line_total;order_total", "1;10;50;90", "1;;40;"), [5000, 4000], 0),
    "alone, and before it": (
        ("Qty;discount;line_total;order_total", "1;10;60;90", "1;;40;"),
        [5400, 3600],
        0,
    ),
    "rounded unit price": (("Qty;Unit price;Line total", "3;12.33;37.00"), [3700], 0),
    "before tax, beside a price with it": (("Qty;Price;Item tax;Row total", "1;120;20;100"), [12000], 0),
    # Headers that mean several things.
    "Total is the order's": (("Qté;Prix;Port;Total", "1;60;5;105", "2;20;5;105"), [6000, 4000], 500),
    "Total is the line's": (("Qté;Prix;Port;Total", "1;60;5;60", "2;20;5;40"), [6000, 4000], 500),
    "Total is the line's, twice the same": (("Qté;Prix;Total", "1;40;40", "1;40;40"), [4000, 4000], 0),
    "Montant and Total": (("Qté;PU;Port;Montant;Total", "1;60;5;60;105", "2;20;;40;"), [6000, 4000], 500),
    "Montant is before the discount": (("Qté;PU;Remise;Montant", "1;80;10;80"), [7000], 0),
    "Total twice": (("Qté;PU;Port;Total;Total", "2;30;5;65;60"), [6000], 500),
    "Montant beside the order's total": (
        ("Qté;Montant;Total commande", "3;60;100", "2;40;100"),
        [6000, 4000],
        0,
    ),
    "Prix is the line's": (("Qté;Prix;Total commande", "3;36;56", "2;20;56"), [3600, 2000], 0),
    "total that is no amount": (("Qty;Price;Total", "2;20;#REF!"), [4000], 0),
    "name of a shipping rate": (("Qty;Price;Shipping rate", "2;20;Standard"), [4000], 0),
    # Discounts.
    "equal, and nothing settles it": (("Qty;Price;Discount", "1;40;10", "1;40;10"), [3500, 3500], 0),
    "equal, and the order's": (("Qty;Price;Discount;Total", "1;40;10;70", "1;40;10;70"), [3500, 3500], 0),
    "equal, and each row's": (("Qty;Price;Discount;Total", "1;40;10;60", "1;40;10;60"), [3000, 3000], 0),
    "equal, under the line's header": (("Qté;Prix;Remise ligne", "1;40;10", "1;40;10"), [3000, 3000], 0),
    "different": (("Qty;Price;Discount", "1;40;10", "1;40;5"), [3000, 3500], 0),
    "only on a later row": (("Qty;Price;Discount", "1;40;0", "1;40;5"), [4000, 3500], 0),
    "for each unit": (("Qty;Unit price;Discount;Line total", "3;40;10;90"), [9000], 0),
    "the lines' and their sum": (
        ("Qty;Price;Item discount;Total discount", "1;40;10;15", "1;40;5;15"),
        [3000, 3500],
        0,
    ),
    "the lines' and the order's": (
        ("Qty;Price;line_discount;discount", "1;70;10;20", "1;40;;"),
        [4800, 3200],
        0,
    ),
    "negative": (("Qté;Prix;Remise", "1;40,00;-10,00"), [3000], 0),
    "negative, with its sign": (("Qté;Prix;Remise", "1;40;−10,00 €", "1;40;(10,00)"), [3500, 3500], 0),
    "a rate": (("Qté;Prix;Remise;Port", "1;60;10%;5", "1;40;;"), [5400, 3600], 500),
    "two rates": (("Qté;Prix;Remise", "1;60;12,5 %", "1;40;-50%"), [5250, 2000], 0),
    "a rate and a rate of zero": (("Qté;Prix;Remise", "1;60;10%", "1;40;0%"), [5400, 4000], 0),
    "a rate's header": (("Qté;Prix;Remise (%)", "1;60;10", "1;40;0"), [5400, 4000], 0),
    "a rate and its amount": (("Qté;Prix;Remise %;Remise", "1;40;10;4", "1;40;10;4"), [3600, 3600], 0),
    "a rate that the price is net of": (("Qté;Prix;Remise %;Total", "1;36;10;36"), [3600], 0),
    "a rate with no sign": (("Qté;Prix;Remise;Total", "1;60;10;54"), [5400], 0),
    "a fraction": (("Qté;Prix;Remise %;Total", "1;60;0,1;54"), [5400], 0),
    "a rate that the shop rounded down": (("Qté;Prix;Remise;Total", "1;19,95;10%;17,96"), [1796], 0),
    "a code with no amount": (
        ("Qty;Price;Port;Coupon;Total", "1;60;5;HALF;55", "1;40;5;HALF;55"),
        [3000, 2000],
        500,
    ),
    # Delivery and tax.
    "delivery for each row": (("Qty;Price;Shipping;Total", "1;60;4;108", "1;40;4;108"), [6000, 4000], 800),
    "tax included": (("Qté;Prix;TVA;Total", "1;100;16,67;100"), [10000], 0),
    "tax included, with no total": (("Qté;Prix;TVA", "1;120;20"), [12000], 0),
    "tax included, says the header": (("Qté;Prix TTC;TVA", "1;100;20"), [10000], 0),
    "a rate of tax": (("Qté;Prix;TVA;TVA", "1;100;20%;20 %"), [10000], 0),
    "tax added to all": (
        ("Qty;Price;Shipping;Tax;Total", "1;60;5;21;126", "1;40;5;21;126"),
        [7200, 4800],
        600,
    ),
    "tax added to the goods": (
        ("Qty;Price;Shipping;Tax;Total", "1;60;5;20;125", "1;40;;;"),
        [7200, 4800],
        500,
    ),
    "tax added to each row": (("Qty;Price;Tax;Total", "1;60;12;114.20", "1;40;2.20;114.20"), [7200, 4220], 0),
    "tax added, says the line": (
        ("Qté;Prix;TVA;Total TTC", "2;30;12;72", "1;40;2,20;42,20"),
        [7200, 4220],
        0,
    ),
    "gift card in the total": (("Qty;Price;Gift card amount;Total", "1;70;30;70"), [7000], 0),
    "gift card out of the total": (("Qty;Price;Gift card amount;Total", "1;70;-30;40"), [7000], 0),
    "measure": (("Qté;Prix;Total", "2,5;18;65", "1;20;65"), [4500, 2000], 0),
}


@pytest.mark.parametrize("case", EXACT)
def test_order_that_its_own_figures_settle_is_exact(run, case):
    table, lines, shipping = EXACT[case]
    assert run(sheet(*table))["doubtful"] == []
    assert paid() == (lines, shipping)
    assert run(sheet(*table))["unchanged"] == 1


DOUBTFUL = {
    "lower total": (("Qty;Price;Total", "1;80;40"), {"total_differs": [4000, 8000]}, 4000),
    "total that lacks the discount": (
        ("Qty;Price;Discount;Total", "1;80;10;80"),
        {"total_differs": [8000, 7000]},
        7000,
    ),
    "a cent more": (("Qty;Price;order_total", "1;80;80.01"), {"total_differs": [8001, 8000]}, 8000),
    "code with an amount": (
        ("Qty;Price;Discount;Coupon;Total", "1;80;10;X;40"),
        {"total_differs": [4000, 7000]},
        4000,
    ),
    "code and a higher total": (
        ("Qty;Price;Coupon;Total", "1;80;X;90"),
        {"total_differs": [9000, 8000]},
        8000,
    ),
    "code and no total": (("Qty;Price;Code promo", "1;80;X"), {"discount_unsure": []}, 8000),
    "code worth the delivery": (
        ("Qty;Price;Port;Coupon;Total", "1;80;5;X;80"),
        {"discount_unsure": []},
        8000,
    ),
    "code that halves two equal lines": (
        ("Qty;Price;Coupon;Total", "1;40;X;40", "1;40;X;40"),
        {"column_unsure": ["Total"]},
        4000,
    ),
    "higher line total": (("Qty;Unit price;Line total", "2;20;45"), {"figures_differ": [4500, 4000]}, 4000),
    "lower vague totals": (("Qty;Price;Total", "1;60;50", "1;40;40"), {"figures_differ": [5000, 6000]}, 9000),
    "line total against its discount": (
        ("Qty;Price;line_discount;line_total", "1;40;10;25"),
        {"figures_differ": [2500, 3000]},
        2500,
    ),
    "two totals for the order": (
        ("Qty;Price;order_total", "1;60;100", "1;40;110"),
        {"column_unsure": ["order_total"]},
        10000,
    ),
    "discount above the goods": (
        ("Qty;Price;Discount;Port", "1;10;12;5"),
        {"discount_above_goods": [1200, 1000]},
        500,
    ),
    "discount above its line": (
        ("Qty;Price;Discount", "1;10;12", "1;40;5"),
        {"discount_above_goods": [1200, 1000]},
        3500,
    ),
    "fraction or a small rate": (("Qté;Prix;Remise %", "1;60;0,1"), {"column_unsure": ["Remise %"]}, 5400),
    "rate of the line or the order": (
        ("Qté;Prix;Remise %", "1;60;10", "1;40;"),
        {"column_unsure": ["Remise %"]},
        9400,
    ),
    "two delivery costs": (("Qty;Price;Port", "1;60;4", "1;40;3"), {"column_unsure": ["Port"]}, 10700),
    "tax that looks added": (("Qté;Prix;TVA", "1;100;20"), {"column_unsure": ["TVA"]}, 10000),
    "tax added at two rates": (
        ("Qty;Price;Tax;Total", "1;60;14.20;114.20", "1;40;;"),
        {"tax_unsure": []},
        11420,
    ),
}


@pytest.mark.parametrize("case", DOUBTFUL)
def test_order_that_they_do_not_settle_is_stored_as_doubtful(run, case):
    table, expected, total = DOUBTFUL[case]
    preview, result = run(sheet(*table), "--dry-run"), run(sheet(*table))
    order = Order.objects.get()
    assert (order.flaws, order.total_cents) == (expected, total)
    assert result["doubtful"] == [{"order": "1", "reason": " ".join(order.why_doubtful)}]
    assert preview == result


def test_other_orders_show_what_a_total_is(run):
    run(sheet("Qty;Price;Port;Total", "1: 1;60;5;65", "2: 1;40;5;45", "3: 1;40;5;40"))
    assert [flaws(number=number) for number in "123"] == [{}, {}, {"total_differs": [4000, 4500]}]


def test_other_orders_show_that_discounts_are_the_lines(run):
    rows = ["1: 1;40;10", "1: 1;40;5", "2: 1;40;10", "2: 1;40;", "3: 1;40;10", "3: 1;40;10", "4: 2;40;10"]
    result = run(sheet("Qty;Price;Discount", *rows))
    assert [paid(number=number)[0] for number in "234"] == [[3000, 4000], [3000, 3000], [7000]]
    assert [each["order"] for each in result["doubtful"]] == ["3"]


def test_vague_total_is_no_price(run):
    content = sheet("Qté;Montant", "3;60")
    assert "use --map 'Montant=line_total'" in run(content)["error"]
    run(content, "--map", "Montant=line_total")
    assert Line.objects.values_list("unit_price_cents", "paid_cents").get() == (2000, 6000)


@pytest.mark.parametrize(("currency", "worth"), [("EUR", ([3000, 2400], 900)), ("USD", ([3500, 2800], 1050))])
def test_amazons_amounts_are_each_rows_and_for_all_its_units(run, currency, worth):
    headers = "quantity-purchased;item-price;item-tax;item-promotion-discount;shipping-price;shipping-tax"
    rows = ["3;36.00;5.00;-6.00;6.00;1.00;0.00", "2;24.00;4.00;0.00;6.00;0.50;-3.00"]
    assert run(sheet(f"{headers};ship-promotion-discount", *rows, currency=currency))["doubtful"] == []
    assert paid() == worth


@pytest.mark.parametrize("header", ["Remise", "Remise %"])
@pytest.mark.parametrize(
    ("cell", "cents"), [(Percent(0.1), 7200), (Percent(0.12125, style=3), 7030), (Percent(1), 0)]
)
def test_percentage_in_a_workbook_is_read_as_it_is_shown(run, header, cell, cents):
    rows = [
        ["Commande", "Courriel", "Date", "Article", "Qté", "Prix", header],
        [1, "ana@example.com", "2025-03-14", "Bol", 1, 80, cell],
    ]
    assert run(workbook(sheet_xml(rows)))["doubtful"] == []
    assert paid() == ([cents], 0)
    rows[1][-1] = Percent(10, style=4)
    run(workbook(sheet_xml(rows)))
    assert paid() == ([7200 if "%" in header else 7000], 0)


def test_measure_is_one_unit_that_shows_it(run):
    run(sheet("Qté;Prix;Variante;Qté remboursée", "2,50;18;Teinte lin;0,5"))
    line = Line.objects.get()
    assert (line.quantity, line.paid_cents, line.refunded_quantity) == (1, 4500, 1)
    assert line.options == "Teinte lin; × 2.5"


@pytest.mark.parametrize("title", ["Carte cadeau 50 €", "E-Gift Card", "Chèque-cadeau"])
def test_gift_card_has_no_known_worth_and_takes_no_discount(run, title):
    content = sheet("Qty;Price;Discount", "1;50;10", "1;50;").replace("Item 2", title)
    run(content.replace("Item 1", "Porte-carte cadeau"))
    assert list(Line.objects.values_list("paid_cents", "is_worth_known")) == [(4000, True), (5000, False)]


def summed_up(*rows):
    return sheet("Qty;Sold For;Shipping;Total Price", *rows).replace("Item 1", "")


def test_summary_row_is_checked_against_its_items(run):
    run(summed_up("3;26;4;29", "1;15;;", "2;5;;"))
    assert flaws() == {"figures_differ": [2600, 2500]}
    run(summed_up("3;25;4;28", "1;15;;", "2;5;;"))
    assert flaws() == {"total_differs": [2800, 2900]}


@pytest.mark.parametrize("rows", [("1;15;;", "1;15;;"), ("1;15;;", "1;15;;", "2;5;;")])
def test_item_that_lost_its_title_is_no_summary(run, rows):
    assert reasons(run(summed_up(*rows)))[2] == "title is empty."


MONEY_HEADERS = [
    *("Remise", "Remise ligne", "Remise %", "Port", "TVA", "TVA ligne", "Total ligne", "Total", "Montant"),
    *("Total commande", "Code promo", "Carte cadeau", "Reste à payer", "Remboursé", "Qté remboursée"),
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_no_mix_of_columns_is_worth_more_than_the_orders_total(tmp_path, data):
    headers = data.draw(st.lists(st.sampled_from(MONEY_HEADERS), unique=True, max_size=7))
    cells = st.tuples(
        st.sampled_from(["1", "2", "0,5"]),
        st.sampled_from(["0", "10", "20", ""]),
        *[st.sampled_from(["", "0", "0,1", "2", "10", "20", "40"])] * len(headers),
    )
    rows = data.draw(st.lists(cells.map(";".join), min_size=1, max_size=3))
    path = tmp_path / "orders.csv"
    path.write_text(sheet(";".join(["Qté", "Prix", *headers]), *rows), "utf-8")
    Order.objects.all().delete()
    import_file(path, actor=SYSTEM)
    for order in Order.objects.all():
        assert min(paid()[0]) >= 0 and len(order.why_doubtful) == len(order.flaws or ())
        if order.shop_total_cents is not None:
            assert order.total_cents <= order.shop_total_cents
            assert order.flaws or order.total_cents == order.shop_total_cents
        else:
            assert "Total commande" not in headers or not any(
                row.split(";")[2 + headers.index("Total commande")] for row in rows
            )
