import pytest

from orders.imports import limits
from orders.imports.layouts import LAYOUTS, SPREADSHEET
from orders.imports.text_cells import keyword
from orders.models import Line
from tests.orders.exports import EVERY_FORMAT, FRENCH_ROWS, french_csv, sheet_xml, workbook
from tests.orders.importing import paid, reasons

pytestmark = [pytest.mark.django_db, pytest.mark.slow_so_only_on("sqlite")]

ENGLISH = "Order No.,E-mail address,ORDER DATE,Product,Qty,Price\n1,zoe@example.com,2025-03-04,Bol,2,10"


@pytest.mark.parametrize("layout", [SPREADSHEET, *LAYOUTS])
def test_no_header_names_two_columns(layout):
    names = [
        {keyword(name) + "%" * ("%" in name) for name in (column, *others.split("|"))} - {""}
        for column, others in layout.headers.items()
    ]
    assert sum(map(len, names)) == len(set().union(*names))


def test_surest_header_wins(run):
    run(ENGLISH.replace("Price", "Price,Description,Unit price") + ",En grès,4")
    assert Line.objects.values_list("title", "paid_cents").get() == ("Bol", 800)


def test_rate_is_not_taken_for_an_amount(run):
    assert run(ENGLISH.replace("Price", "Price,Remise %") + ",10")["totals"] == {"EUR": "18.00"}


def test_missing_column_names_the_option_that_supplies_it(run):
    content = ENGLISH.replace("E-mail address", "Acheteur")
    assert "use --map 'Their header=email'. Not recognised: Acheteur." in run(content)["error"]
    assert run(content, "--map", "ACHETEUR=email")["totals"] == {"EUR": "20.00"}


def test_mapping_outranks_a_known_header_and_can_ignore_one(run):
    content = ENGLISH.replace("Price", "Price,Net,Port") + ",8,Brest"
    assert run(content, "--map", "Net=unit_price", "--map", "Port=")["totals"] == {"EUR": "16.00"}


@pytest.mark.parametrize(
    ("value", "error"),
    [
        ("Price", "is not written as"),
        ("Price=cost", "not one of these columns"),
        ("Cost=sku", "not a header"),
    ],
)
def test_wrong_mapping_is_refused(run, value, error):
    assert error in run(ENGLISH, "--map", value)["error"]


def test_sheet_with_the_orders_is_found_and_named(run):
    result = run(workbook(sheet_xml([["Notes"]]), sheet_xml(FRENCH_ROWS)))
    assert "Only the sheet “Feuil2” was read." in result["warnings"]
    assert paid() == ([7200, 2400], 600)


def test_workbook_rows_keep_their_numbers(run):
    rows = [[], *FRENCH_ROWS, [7, "tom@example.com", "", "soon", "", "", "Bol", 1, 5, ""]]
    assert list(reasons(run(workbook(sheet_xml(rows))))) == list(reasons(run(french_csv(rows)))) == [7]


def test_number_in_a_workbook_is_never_read_as_thousands(run):
    rows = [*FRENCH_ROWS[:3], [*FRENCH_ROWS[3][:8], 1.125]]
    assert "more decimals" in run(workbook(sheet_xml(rows)), "--decimal", "comma")["error"]


def test_error_in_a_workbook_cell_is_not_taken_for_a_blank(run):
    xml = sheet_xml(FRENCH_ROWS).replace('<c r="J4"><v>6</v>', '<c r="J4" t="e"><v>#REF!</v>')
    assert "shipping “#REF!” is not a number" in run(workbook(xml))["error"]


REFUSED = {
    "damaged": EVERY_FORMAT["xlsx"][:-40],
    "not an xlsx workbook": workbook("<row><c></row>"),
    "even if empty": workbook(sheet_xml(FRENCH_ROWS) + '<row><c r="ZZ20000"><v>1</v></c></row>'),
    "cells, even if": workbook(f'<row>{"<c><v>1</v></c>" * 600}</row><row r="20000"><c><v>1</v></c></row>'),
    "unpacks to more than 1 MB": workbook(" " * 2_000_000),
    "No header": workbook(""),
}


@pytest.mark.parametrize("error", REFUSED)
def test_unusable_workbook_is_refused(run, monkeypatch, error):
    monkeypatch.setattr(limits, "WORKBOOK_UNPACKED_MEGABYTES", 1)
    assert error in run(REFUSED[error])["error"]


@pytest.mark.parametrize(
    ("rows", "error"),
    [
        ('<row><c r="A1" r="Z99"><v>1</v></c></row>', "damaged"),
        ('<row><c x=">" r="Z99"><v>1</v></c></row>', "damaged"),
        ("""<row><c x=" r='A1'" r="Z99"><v>1</v></c></row>""", "even if empty"),
        ('<row><a-b:c r="Z99"><v>1</v></a-b:c></row>', "even if empty"),
        ('<row><c r="Z1"/></row>' * 99 + "<row><c><v>1</v></c></row>", "even if empty"),
    ],
    ids=["two addresses", "bracket", "address in a value", "prefix", "unnumbered rows"],
)
def test_no_way_of_writing_a_far_cell_passes_the_limit(run, monkeypatch, rows, error):
    monkeypatch.setattr(limits, "SHEET_CELLS", 1000)
    assert error in run(workbook(rows))["error"]
