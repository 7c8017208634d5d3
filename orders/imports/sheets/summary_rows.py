"""Some exports, such as eBay's, give an order of several items a row of its own, with no item on it."""

from collections.abc import Sequence

from orders.imports.sheets.sheet import VAGUE_TOTALS, Values
from orders.imports.table import Row

_FIGURES = ("quantity", "unit_price", "line_total", "line_price")
_SUMS_OF_THE_LINES = ("discount", "discount_rate", "tax", "coupon_code")
_THE_ORDERS = ("shipping", "order_total", "refunded", "gift_card", "unpaid", "payment_status")


def summary_row(rows: Sequence[Row]) -> Row | None:
    untitled = [row for row in rows if "title" not in row.cells]
    if len(untitled) != 1 or len(rows) == 1 or "sku" in untitled[0].cells:
        return None
    # Beside a single item, a row with figures is likelier a second item that has lost its title.
    return untitled[0] if len(rows) > 2 or untitled[0].cells.keys().isdisjoint(_FIGURES) else None


def fold_summary(summary: Values, lines: list[Values]) -> bool:
    """Puts its amounts on the first line, where an order's go. False if it does not sum the lines up."""
    if "quantity" in summary:
        if summary["quantity"] != sum(line["quantity"] for line in lines):
            return False
    elif "unit_price" in summary:
        if summary["unit_price"] != sum(line["quantity"] * line.get("unit_price", 0) for line in lines):
            return False
    elif "line_total" in summary and summary["line_total"] != sum(
        each.get("line_total", 0) for each in lines
    ):
        return False
    if totals := [summary[column] for column in VAGUE_TOTALS if summary.get(column) is not None]:
        summary.setdefault("order_total", totals[-1])
    for column in _THE_ORDERS:
        if summary.get(column) is not None:
            for line in lines:
                line.pop(column, None)
            lines[0][column] = summary[column]
    for column in _SUMS_OF_THE_LINES:
        if column in summary and not any(line.get(column) for line in lines):
            lines[0][column] = summary[column]
    return True
