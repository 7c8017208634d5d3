"""What an import did, or would do."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any

from orders.actions.orders import Effect, OrderRecord, Saved
from orders.imports.statuses import MOST_STATUSES
from orders.imports.text_cells import status_key
from orders.money import plain_amount
from orders.rules.flaws import Flaw

_ORDERS_SHOWN = 5


@dataclass(frozen=True, order=True)
class Skipped:
    row: int  # As a spreadsheet shows it.
    reason: str
    order_number: str = ""


@dataclass(frozen=True)
class Doubtful:
    """An order that is stored, and whose returns will wait for staff."""

    order: str
    reason: str


@dataclass(frozen=True)
class Outline:
    number: str
    name: str
    email: str
    status: str
    total_cents: int
    currency: str
    ordered_on: date
    first_item: str
    other_lines: int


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
    effects: Counter[Effect] = field(default_factory=Counter)
    doubtful: list[Doubtful] = field(default_factory=list)
    unknown_statuses: dict[str, str] = field(default_factory=dict)  # As first spelt, by `status_key`.
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str = ""  # Why the file was refused, if it was.
    format: str = ""
    columns: list[Column] = field(default_factory=list)
    remembered: dict[str, dict[int, str]] = field(default_factory=dict)  # The mapping used, as in `Options`.
    first_orders: list[Outline] = field(default_factory=list)
    rows_done: int = 0

    def count(self, record: OrderRecord, saved: Saved | None, *, is_shown: bool) -> None:
        """An order that was not saved, since what is stored is newer, counts as the file has it."""
        order = saved.order if saved else record
        if is_shown and len(self.first_orders) < _ORDERS_SHOWN:
            item, others = f"{record.lines[0].quantity} × {record.lines[0].title}", len(record.lines) - 1
            state = (order.status, order.total_cents, order.currency, order.ordered_on)
            self.first_orders.append(Outline(record.number, record.name, record.email, *state, item, others))
        self.orders += 1
        self.lines += len(record.lines)
        self.cents_by_currency[order.currency] += order.total_cents
        self.effects[saved.effect if saved else Effect.UNCHANGED] += 1
        if saved and saved.order.flaws:
            self.doubtful.append(Doubtful(record.number, " ".join(saved.order.why_doubtful)))
            for word in map(str, record.flaws.get(Flaw.UNKNOWN_STATUS, ())):
                if status_key(word) and len(self.unknown_statuses) < MOST_STATUSES:
                    self.unknown_statuses.setdefault(status_key(word), word)

    @property
    def counts(self) -> dict[str, int]:
        return {effect.value: self.effects[effect] for effect in Effect}

    @property
    def totals(self) -> dict[str, str]:
        return {code: plain_amount(cents, code) for code, cents in sorted(self.cents_by_currency.items())}

    def as_json(self) -> dict[str, Any]:
        return {
            "orders": self.orders,
            "lines": self.lines,
            **self.counts,
            "totals": self.totals,
            "doubtful": list(map(asdict, self.doubtful)),
            "skipped": [{"row": skipped.row, "reason": skipped.reason} for skipped in self.skipped],
            "warnings": self.warnings,
            **({"error": self.error} if self.error else {}),
        }
