"""What an import did, or would do."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

from orders.actions.orders import OrderRecord
from orders.money import plain_amount


@dataclass(frozen=True, order=True)
class Skipped:
    row: int  # As a spreadsheet shows it.
    reason: str


@dataclass
class Report:
    orders: int = 0
    lines: int = 0
    cents_by_currency: Counter[str] = field(default_factory=Counter)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str = ""  # Why the file was refused, if it was.

    def count(self, record: OrderRecord) -> None:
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
            "skipped": [asdict(skipped) for skipped in self.skipped],
            "warnings": self.warnings,
            **({"error": self.error} if self.error else {}),
        }
