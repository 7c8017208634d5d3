"""Small spreadsheets, written as only the columns that a test is about."""

from orders.models import Order


def sheet(headers, *rows, currency="EUR"):
    """Cells are between semicolons. A row is of order 1 unless it starts with a number and a colon."""
    lines = [f"order_number;email;ordered_at;currency;title;{headers}"]
    for index, row in enumerate(rows, start=1):
        number, _colon, cells = row.rpartition(": ")
        lines.append(f"{number or 1};ana@example.com;2025-03-14;{currency};Item {index};{cells}")
    return "\n".join(lines)


def flaws(**lookup):
    return Order.objects.get(**lookup).flaws or {}
