"""The list of skipped rows, as a CSV file that a spreadsheet opens safely."""

import codecs
import csv
from collections.abc import Iterable
from typing import IO

from django.utils.translation import get_language, pgettext
from django.utils.translation import gettext as _

from orders.imports.report import Skipped
from orders.languages import spreadsheet_marks

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(skipped: Iterable[Skipped], file: IO[bytes], *, of_products: bool = False) -> None:
    """With the byte-order mark and the delimiter that Excel expects in the reader's language."""
    delimiter, _point = spreadsheet_marks(get_language())
    writer = csv.writer(
        codecs.getwriter("utf-8-sig")(file), delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC
    )
    name = pgettext("column", "SKU") if of_products else pgettext("column", "Order number")
    writer.writerow([_("Row"), name, _("Why it was skipped")])
    writer.writerows((each.row, _as_text(each.order_number), _as_text(each.reason)) for each in skipped)


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
