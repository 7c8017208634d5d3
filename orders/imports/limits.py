"""Bounds well above real use, which catch a wrong file or a barcode in the price column."""

from django.db import models

FILE_MEGABYTES = 200
JSON_MEGABYTES = 50  # Parsed whole, at several times its size.
JSON_DEPTH = 50
WORKBOOK_UNPACKED_MEGABYTES = 200
WORKBOOK_PARTS = 1_000
SHEET_CELLS = 10_000_000  # From A1 to the last row and column: the reader allocates the empty ones too.
ROWS = 1_000_000
ROWS_TO_HEADER = 50
HEAD_CHARACTERS = 100_000  # Within which the header must be too.
COLUMNS_SHOWN = 200  # In a report, and so in the admin's mapping step.
LINES_PER_ORDER = 1_000
QUANTITY = 100_000
PERCENTAGE = 1_000  # Above 100, a discount only makes its order doubtful.
AMOUNT = 1_000_000_000  # In whole units of the currency, with room for dong and rupiah.
FIRST_YEAR = 1990
YEARS_AHEAD = 1


def max_length(model: type[models.Model], field_name: str) -> int:
    field = model._meta.get_field(field_name)
    assert isinstance(field, models.CharField) and field.max_length
    return field.max_length
