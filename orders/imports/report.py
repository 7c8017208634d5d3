"""What an import did, or would do."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from orders.actions.orders import OrderRecord
from orders.money import plain_amount

_ORDERS_SHOWN = 5


@dataclass(frozen=True, order=True)
class Skipped:
    row: int  # As a spreadsheet shows it.
    reason: str
    order_number: str = ""


@dataclass(frozen=True)
class Column:
    """One of the file's columns, and what it was taken for."""

    header: str
    read_as: str  # Blank if it was ignored.
    samples: list[str]


@dataclass
class Report:
    orders: int = 0
    lines: int = 0
    cents_by_currency: Counter[str] = field(default_factory=Counter)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str = ""  # Why the file was refused, if it was.
    format: str = ""
    columns: list[Column] = field(default_factory=list)
    first_orders: list[OrderRecord] = field(default_factory=list)
    rows_done: int = 0

    def count(self, record: OrderRecord) -> None:
        if len(self.first_orders) < _ORDERS_SHOWN:
            self.first_orders.append(record)
        self.orders += 1
        self.lines += len(record.lines)
        self.cents_by_currency[record.currency] += record.total_cents

    @property
    def totals(self) -> dict[str, str]:
        return {code: plain_amount(cents, code) for code, cents in sorted(self.cents_by_currency.items())}

    def as_json(self) -> dict[str, Any]:
        return {
            "orders": self.orders,
            "lines": self.lines,
            "totals": self.totals,
            "skipped": [{"row": skipped.row, "reason": skipped.reason} for skipped in self.skipped],
            "warnings": self.warnings,
            **({"error": self.error} if self.error else {}),
        }
