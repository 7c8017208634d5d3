"""Gives each item of a record its line number, and its share of what was paid."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter
from typing import NamedTuple

from orders.actions.records import LineRecord, OrderRecord
from orders.money import allocate


class StoredLine(NamedTuple):
    id: int
    number: int
    sku: str
    title: str
    quantity: int
    unit_price_cents: int
    paid_cents: int
    refunded_quantity: int


def paid_by_line(record: OrderRecord, items: dict[int, LineRecord]) -> dict[int, int]:
    if record.states_line_payments:
        return {number: item.paid_cents or 0 for number, item in sorted(items.items())}
    # Shared out by line number, so that the odd cents stay put when the shop reorders its rows.
    costs = {number: item.quantity * item.unit_price_cents for number, item in sorted(items.items())}
    paid = allocate(record.items_cents - record.discount_cents, list(costs.values()))
    return dict(zip(costs, paid, strict=True))


_as_written = attrgetter("sku", "title", "unit_price_cents", "quantity")
# What makes an item the same as a stored line. The fuller likenesses come first, to tell repeats apart.
_LIKENESSES: Sequence[Callable[[StoredLine | LineRecord], Hashable]] = (
    lambda line: (line.sku.casefold(), line.title.casefold(), line.unit_price_cents, line.quantity),
    lambda line: (line.sku.casefold(), line.title.casefold(), line.unit_price_cents),
    lambda line: (line.sku.casefold(), line.title.casefold()),
    lambda line: line.sku.casefold() or None,
    lambda line: line.title.casefold(),
)


def number_items(items: Sequence[LineRecord], stored: Sequence[StoredLine]) -> dict[int, LineRecord]:
    """Items by line number. One that we know keeps its number, even if it was removed for a time."""
    present = [line for line in stored if line.quantity]
    if list(map(_as_written, present)) == list(map(_as_written, items)):  # As most are, in a second import.
        return {line.number: item for line, item in zip(present, items, strict=True)}
    numbered: dict[int, LineRecord] = {}
    removed = [line for line in stored if not line.quantity]
    for lines in filter(None, (present, removed)):
        for likeness in _LIKENESSES:
            if not items:
                break
            free = [line for line in lines if line.number not in numbered]
            matched, items = _match(items, free, likeness)
            numbered |= matched
    next_number = max((line.number for line in stored), default=0) + 1
    return numbered | dict(enumerate(items, start=next_number))


def _match(
    items: Sequence[LineRecord],
    lines: Sequence[StoredLine],
    likeness: Callable[[StoredLine | LineRecord], Hashable],
) -> tuple[dict[int, LineRecord], list[LineRecord]]:
    """The items that are like a line, by its number, and the others."""
    alike = defaultdict[Hashable, deque[StoredLine]](deque)
    for line in lines:
        if key := likeness(line):
            alike[key].append(line)
    matched, others = {}, []
    for item in items:
        candidates = alike[likeness(item)]
        if found := next((line for line in candidates if not _have_different_skus(line, item)), None):
            candidates.remove(found)
            matched[found.number] = item
        else:
            others.append(item)
    return matched, others


def _have_different_skus(line: StoredLine, item: LineRecord) -> bool:
    """Two sizes of one shirt share a title, and are not the same product."""
    return bool(line.sku and item.sku) and line.sku.casefold() != item.sku.casefold()
