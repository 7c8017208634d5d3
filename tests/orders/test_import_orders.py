import io
from datetime import date

import pytest
from django.core.management import call_command

from orders.imports import importer, limits, text_files
from orders.imports.layouts import USUAL_COLUMNS
from orders.models import Customer, Line, Order
from tests.orders.importing import reasons, run_on
from tests.orders.shop import give_back

pytestmark = pytest.mark.django_db

HEADER = ",".join(USUAL_COLUMNS)
CLEAN = f"""{HEADER}
1041,zoe@example.com,Zoé Lecœur,2025-03-04,2025-03-17,delivered,EUR,LAM,Lampe émaillée,1,80.00,10.00,4.90,6A1
1042,tom@example.com,Tom,2025-11-23,,shipped,GBP,CAN,Canapé,1,1249.99,,25.00,
1041,,,,,,,VER,Verre à pied,6,7.50,,,6A2
"""
CLEAN_RESULT = {
    "orders": 2,
    "lines": 3,
    **{"new": 2, "changed": 0, "unchanged": 0},
    "doubtful": [],
    "totals": {"EUR": "119.90", "GBP": "1274.99"},
    "skipped": [],
    "warnings": [],
}
UNCHANGED_RESULT = CLEAN_RESULT | {"new": 0, "unchanged": 2}
USUAL = {
    **{"order_number": "1", "email": "ana@example.com", "ordered_at": "2025-03-14", "status": "shipped"},
    **{"currency": "EUR", "title": "Bol", "quantity": "1", "unit_price": "10"},
}


def table(*rows):
    """A file whose rows differ from the usual one as given."""
    return "\n".join(
        [HEADER, *(",".join((USUAL | row).get(name, "") for name in USUAL_COLUMNS) for row in rows)]
    )


def test_rows_of_an_order_are_gathered_wherever_they_are(run):
    assert run(CLEAN) == CLEAN_RESULT
    order = Order.objects.get(source="shop", number="1041")
    assert (order.customer.name, order.delivered_on) == ("Zoé Lecœur", date(2025, 3, 17))
    assert list(order.lines.values_list("number", "sku", "paid_cents")) == [
        (1, "LAM", 7360),
        (2, "VER", 4140),
    ]
    assert [shipment.tracking_number for shipment in order.shipments.all()] == ["6A1", "6A2"]


def test_dry_run_reports_the_same_and_saves_nothing(run, announced):
    assert run(CLEAN, "--dry-run") == CLEAN_RESULT
    assert not (Order.objects.exists() or Customer.objects.exists() or announced)


def test_second_import_updates_and_adds_no_duplicate(run):
    run(CLEAN)
    assert run(CLEAN.replace("shipped", "delivered")) == CLEAN_RESULT | {
        "new": 0,
        "changed": 1,
        "unchanged": 1,
    }
    assert (Order.objects.filter(status="delivered").count(), Line.objects.count()) == (2, 3)


def test_sources_keep_their_numbers_apart(run):
    run(CLEAN)
    run(CLEAN, "--source", "market")
    assert Order.objects.count() == 4


SAVED_OTHERWISE = {
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 without BOM": CLEAN.encode("utf-16-be"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "French Excel": "sep=;\r\n"
    + CLEAN.replace(",", ";").replace("7.50", "7,5 €").replace("1249.99", "1 249,99"),
    "spaces": CLEAN.replace(",", " , "),
    "separate accents": CLEAN.replace("é", "e\u0301"),
    "letter case": CLEAN.replace(HEADER, HEADER.replace("_", " ").title()).replace("zoe@", "ZOE@"),
    "title and total": f"Commandes; mars, avril\n\n{CLEAN},,,\nTotal :,,,,,,,,,8,1337.49,,,\n",
    "units and a footer": CLEAN.replace(HEADER, f"{HEADER}\n,,,,,,,,,pcs,€,€,€,") + "End of report",
    "repeated header": CLEAN.replace("1042,", f"{HEADER}\n1042,"),
    "unknown column": CLEAN.replace("\n", ",note\n"),
}


@pytest.mark.parametrize("way", SAVED_OTHERWISE)
def test_file_as_people_save_it_gives_the_clean_result(run, announced, way):
    run(CLEAN)
    announced.clear()
    assert run(SAVED_OTHERWISE[way]) == UNCHANGED_RESULT
    assert not announced


def test_other_encoding_is_read_when_named(run):
    run(table({"title": "Чашка"}).encode("cp1251"), "--encoding", "cp1251")
    assert Line.objects.get().title == "Чашка"


@pytest.mark.parametrize("later", ["", "0.00", "2.00"])
def test_discount_and_shipping_count_once_for_the_order(run, later):
    result = run(
        table({"discount": "2", "shipping": "5"}, {"title": "Tasse", "discount": later, "shipping": "5"})
    )
    assert result["totals"] == {"EUR": "23.00"}


@pytest.mark.parametrize(
    ("column", "value"),
    [
        *(("email", "ana"), ("ordered_at", "2025-02-30"), ("delivered_at", "soon"), ("status", "x" * 101)),
        *(("currency", "XYZ"), ("quantity", "0"), ("unit_price", "-3"), ("unit_price", "$3")),
        *(("shipping", "free"), ("quantity", ""), ("title", ""), ("sku", "x" * 101), ("title", "x" * 501)),
    ],
    ids=lambda value: value[:12],
)
def test_bad_cell_skips_its_whole_order_and_no_other(run, column, value):
    result = run(table({}, {"order_number": "2"}, {column: value}))
    assert list(reasons(result)) == [2, 4]
    assert all(column in reason and value[:20] in reason for reason in reasons(result).values())
    assert [order.number for order in Order.objects.all()] == ["2"]


@pytest.mark.parametrize(
    ("column", "first", "second"),
    [
        ("email", "a@example.com", "b@example.com"),
        ("status", "shipped", "cancelled"),
        ("currency", "EUR", "USD"),
    ],
)
def test_rows_that_disagree_are_reported_with_both_values(run, column, first, second):
    reason = reasons(run(table({column: first}, {column: second})))[3]
    assert reason == f"{column} “{second}” differs from “{first}” on row 2, in the same order."


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"ordered_at": ""}, "ordered_at is empty"),
        ({"order_number": ""}, "order_number is empty"),
        ({"order_number": "1.04E+11"}, "lost digits"),
        ({"discount": "ten"}, "discount “ten” is not a number"),
        ({"unit_price": "80,5"}, "past the last column"),
        ({"quantity": "100000", "unit_price": "99999"}, "cost more than"),
        ({"title": "\x1b[1mBol"}, "“�[1mBol” holds a control character"),
    ],
)
@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_unusable_order_is_skipped_with_its_reason(run, row, reason, flags):
    result = run(table({"order_number": "2"}, row), *flags)
    assert result["orders"] == 1
    assert reason in reasons(result)[3]


def test_item_without_a_number_holds_back_the_order_above(run):
    assert list(reasons(run(table({}, {"order_number": "", "email": "", "ordered_at": ""})))) == [2, 3]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(run):
    content = "Export\n\n" + table({"title": '"Bol,\nbleu"'}, {"order_number": "2", "quantity": "x"})
    assert list(reasons(run(content))) == [5]
    assert Line.objects.get().title == "Bol, bleu"


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_order_with_a_voucher_keeps_its_currency(run, flags):
    run(table({}))
    give_back(Order.objects.get(), {1: 1})
    assert "currency “USD”" in reasons(run(table({"currency": "USD"}), *flags))[2]


def test_ambiguous_date_names_the_option_that_settles_it(run):
    content = table({"ordered_at": "03/04/2025"})
    assert "“03/04/2025” can be read two ways; use --dates day-first" in run(content)["error"]
    for order, month in [("day-first", 4), ("month-first", 3)]:
        run(content, "--dates", order)
        assert Order.objects.get().ordered_on.month == month


def test_ambiguous_amount_names_the_option_that_settles_it(run):
    content = table({"unit_price": "1.250"})
    assert "“1.250” can be read two ways; use --decimal point" in run(content)["error"]
    assert run(content, "--decimal", "point")["totals"] == {"EUR": "1.25"}
    assert run(content, "--decimal", "comma")["totals"] == {"EUR": "1250.00"}


def test_rest_of_the_file_settles_an_ambiguous_cell(run):
    run(
        table(
            {
                "ordered_at": "03/04/2025",
                "delivered_at": "15/04/2025",
                "unit_price": "1.250",
                "shipping": '"4,90"',
            }
        )
    )
    assert Order.objects.values_list("ordered_on", "total_cents").get() == (date(2025, 4, 3), 125490)


def test_file_that_mixes_conventions_settles_nothing(run):
    days = ["15/04/2025", "04/15/2025", "03/04/2025"]
    result = run(table(*({"order_number": day, "ordered_at": day} for day in days)))
    assert list(reasons(result)) == [4]


def test_optional_columns_may_be_absent_and_assumptions_are_stated(run):
    content = "order_number,email,ordered_at,title,quantity,unit_price\n1,,2025-03-14,Bol,2,10"
    assert run(content)["warnings"] == [
        "No e-mail address, so no customer can see the order. (1 order: 1)",
        "No currency: taken as EUR. Use --currency for another. (1 order: 1)",
        "No status and no delivery date: taken as shipped. (1 order: 1)",
    ]
    assert run(content, "--currency", "chf", "--source", "swiss")["totals"] == {"CHF": "20.00"}


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (HEADER, "no orders"),
        (CLEAN.replace("discount", "discont"), "ignored: discont"),
        (table({}, {}), "Identical rows"),
        (table({}).removesuffix("0,,,"), "cut short"),
        (table({"delivered_at": "2025-03-01"}), "Delivered before"),
        (table({"delivered_at": "2025-03-15"}, {"delivered_at": "2025-03-16"}), "Several delivery dates"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_may_be_a_mistake_gets_a_warning(run, content, warning):
    result = run(content)
    assert warning in result["warnings"][0]
    assert "error" not in result


REFUSED = {
    "is empty": b"",
    "Save it as CSV": b"PK\x03\x04\x14\x00",
    "Line 3 holds a NUL": CLEAN.replace("Tom", "Tom\0"),
    "Line 5 is not utf-8": CLEAN.encode() + b"\xe9",
    "No header": "Dear shop,\nhello",
    "lacks these columns: email": CLEAN.replace("email", "client"),
    "twice: title": CLEAN.replace("sku", "Title"),
    "Row 3 has a misplaced quotation mark": CLEAN.replace("Canapé", '"Canapé'),
    "Row 2 has a misplaced quotation mark, or a cell of more": table({"title": "x" * 200_000}),
    "No order could be imported. Row 2: quantity “x”": table({"quantity": "x"}),
}


@pytest.mark.parametrize("error", REFUSED)
def test_refused_file_says_why_and_imports_nothing(run, error):
    result = run(REFUSED[error])
    assert error in result["error"]
    assert result.keys() == {*CLEAN_RESULT, "error"}
    assert not Order.objects.exists()


def test_folder_and_missing_file_are_refused(tmp_path):
    assert "is a folder" in run_on(tmp_path)["error"]
    assert "does not exist" in run_on(tmp_path / "none.csv")["error"]


@pytest.mark.parametrize(
    ("flag", "value"), [("--encoding", "klingon"), ("--currency", "$"), ("--source", "x" * 65)]
)
def test_wrong_option_is_refused_by_name(run, flag, value):
    assert run(CLEAN, flag, value)["error"].startswith(flag)


@pytest.mark.parametrize(
    ("limit", "value", "error"),
    [
        ("FILE_MEGABYTES", 0, "larger than 0 MB"),
        ("ROWS", 2, "more than 2 rows"),
        ("LINES_PER_ORDER", 1, "more than 1 lines"),
    ],
)
def test_limit_is_stated_when_passed(run, monkeypatch, limit, value, error):
    monkeypatch.setattr(limits, limit, value)
    assert error in run(table({}, {}))["error"]


def test_summary_is_readable_even_on_an_ascii_terminal(tmp_path):
    path = tmp_path / "orders.csv"
    path.write_text(table({}, {"order_number": "2", "quantity": "x"}))
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    call_command("import_orders", path, "--dry-run", stdout=terminal)
    terminal.seek(0)
    assert terminal.read().splitlines() == [
        "Row 3: quantity ?x? is not a number.",
        "Orders: 1. Lines: 1. Rows skipped: 1.",
        "New: 1. Changed: 0. Unchanged: 0. Doubtful: 0.",
        "Total: 10.00 EUR",
        "This was a dry run: nothing was saved.",
    ]


@pytest.mark.parametrize(
    ("first", "then"), [("00042", "42"), ("CMD-1", "cmd-1"), ("1042", "1.042E+03"), ("1042", "１０４２")]
)
def test_number_spelt_another_way_is_not_a_second_order(run, first, then):
    run(table({"order_number": first}))
    run(table({"order_number": then, "status": "delivered"}))
    assert list(Order.objects.values_list("number", "status")) == [(first, "delivered")]


def test_dash_is_a_blank(run):
    result = run(table({"delivered_at": "-", "discount": " -   € ", "shipping": "$-", "sku": "—"}))
    assert (result["totals"], Line.objects.get().sku) == ({"EUR": "10.00"}, "")


def test_failed_formula_is_no_order_number(run):
    assert "“#N/A” is a spreadsheet's error" in run(table({"order_number": "#N/A"}))["error"]


def test_result_does_not_depend_on_where_the_file_is_cut(run, monkeypatch):
    monkeypatch.setattr(importer, "BATCH_LINES", 1)
    monkeypatch.setattr(text_files, "_CHUNK_BYTES", 7)
    for characters in range(len(HEADER) + 1, len(HEADER) + 5):  # Also between a CR and its LF.
        monkeypatch.setattr(limits, "HEAD_CHARACTERS", characters)
        assert run(CLEAN.replace("\n", "\r\n"), "--dry-run") == CLEAN_RESULT
        assert list(reasons(run(table({}, {"order_number": ""}).replace("\n", "\r\n")))) == [3]
    assert "Line 5 is not utf-8" in run(CLEAN.encode() + b"\xe9")["error"]


def test_fault_at_the_end_of_a_file_refuses_it_before_any_batch_is_saved(run, monkeypatch):
    monkeypatch.setattr(importer, "BATCH_LINES", 1)
    orders = [{"order_number": str(number)} for number in range(60)]
    assert "Row 62 has a misplaced" in run(table(*orders, {"title": '"Bol'}))["error"]
    assert not Order.objects.exists()
