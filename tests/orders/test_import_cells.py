from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orders.imports.amounts import read_cents, read_currency, read_quantity
from orders.imports.cells import CellReader
from orders.imports.dates import read_date
from orders.imports.errors import BadRow, BadValue
from orders.imports.layouts import USUAL_COLUMNS
from orders.imports.text_cells import read_order_number, read_status


@pytest.mark.parametrize(
    "cell",
    [
        *("2025-08-21", "20250821", "2025/8/21", "2025-08-21 23:59:59", "2025-08-21T10:00:00.123Z"),
        *("21/08/2025", "8/21/2025", "21.08.25", "21-08-2025 14h30", "8/21/2025 11:30 PM"),
        *("21 Aug 2025", "21-Aug-25", "August 21st, 2025", "jeudi 21 août 2025 à 9:05", "21 AOUT 2025"),
        *("45890", "45890,75", "Thu, 21 Aug 2025 10:00:00 GMT"),
    ],
)
def test_date_is_read_in_any_usual_spelling(cell):
    assert read_date(cell) == date(2025, 8, 21)


@pytest.mark.parametrize(
    "cell", ["2025-08-20T22:30:00Z", "2025-08-20 19:00:00 -0400", "22/08/2025 01:00+09:00"]
)
def test_time_with_an_offset_gives_the_shops_day(cell, settings):
    settings.TIME_ZONE = "Europe/Paris"
    assert read_date(cell) == date(2025, 8, 21)


@pytest.mark.parametrize(
    "cell",
    [
        "2025-02-29",
        "2025-13-01",
        "March 2025",
        "21/08",
        "2025",
        "hier",
        "1970-01-01",
        "9999-12-31",
        "0001-01-01T00:00+14:00",
    ],
)
def test_impossible_partial_or_implausible_date_is_refused(cell):
    with pytest.raises(BadValue):
        read_date(cell)


@pytest.mark.parametrize(
    "cell",
    [
        *("1234.5", "1234,50", "1,234.50", "1.234,50", "1\u202f234,50 €", "1'234.50", "1234.5000"),
        *("€1234.50", "EUR 1234.50", "1234,50 euros", "1.2345E+03", "1234.4999999999998"),
    ],
)
def test_amount_is_read_in_any_usual_spelling(cell):
    assert read_cents(cell, "EUR") == 123450


@pytest.mark.parametrize(
    "cell",
    [
        "-5",
        "(5.00)",
        "5-",
        "10%",
        "$5",
        "5 USD",
        "env. 5",
        "NaN",
        "inf",
        "#N/A",
        "1,2,3",
        "12 34",
        "0.125",
        "9e99",
        "3760123456789",
    ],
)
def test_amount_that_is_not_plainly_one_is_refused(cell):
    with pytest.raises(BadValue):
        read_cents(cell, "EUR")


def test_amount_follows_its_currency():
    assert read_cents("1200.50$", "CAD") == 120050
    assert read_cents("¥1,200", "JPY", "point") == 1200
    assert read_cents("1.234", "TND", "point") == 1234


@pytest.mark.parametrize("cell", ["0", "-1", "1.5", "100001", "2 kg", "deux"])
def test_quantity_is_a_whole_number_within_bounds(cell):
    assert read_quantity("2.0") == 2
    with pytest.raises(BadValue):
        read_quantity(cell)


def test_keywords_are_read_in_any_case_and_in_french():
    assert [read_status(cell) for cell in ("SHIPPED", "Livrée", "canceled")] == [
        "shipped",
        "delivered",
        "cancelled",
    ]
    assert [read_currency(cell) for cell in ("usd", "€", "Euros")] == ["USD", "EUR", "EUR"]


@pytest.mark.parametrize("cell", ["1042", "1042.0", "1,042", "1 042", "'1042", '="1042"'])
def test_order_number_survives_a_spreadsheet(cell):
    assert read_order_number(cell) == "1042"


@pytest.mark.parametrize("cell", ["001042", "#1042", "2025.001", "12E45", "FR-1042.0"])
def test_other_order_numbers_stay_as_written(cell):
    assert read_order_number(cell) == cell


@given(st.sampled_from(USUAL_COLUMNS), st.text() | st.text("0123456789²٣.,-+:/ eETZh€", min_size=1))
def test_any_cell_is_read_or_refused_by_name(column, cell):
    try:
        CellReader(date_order="", decimal_mark="").read(column, cell, "EUR")
    except BadRow as fault:
        assert str(fault).startswith(column)
