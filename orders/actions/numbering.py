"""Recognises a record's items among an order's stored lines, so that each keeps its number."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter
from typing import NamedTuple

from orders.actions.records import LineRecord


class StoredLine(NamedTuple):
    id: int = 0  # None yet, for a line that is to be inserted.
    number: int = 0
    sku: str = ""
    title: str = ""
    quantity: int = 0
    unit_price_cents: int = 0
    paid_cents: int = 0
    shop_id: str = ""
    options: str = ""
    is_worth_known: bool = True
    paid_quantity: int | None = None
    shipped_quantity: int | None = None
    refunded_quantity: int = 0
    returning_quantity: int = 0
    variant_shop_id: str = ""


_Either = StoredLine | LineRecord
_as_written = attrgetter("shop_id", "sku", "title", "options", "unit_price_cents", "quantity")


def _names(line: _Either) -> tuple[str, str]:
    return line.sku.casefold(), line.title.casefold()


# What makes an item the same as a stored line. The fuller likenesses come first, to tell repeats apart.
_LIKENESSES: Sequence[Callable[[_Either], Hashable]] = (
    lambda line: line.shop_id,
    lambda line: (*_names(line), line.options.casefold(), line.unit_price_cents, line.quantity),
    lambda line: (*_names(line), line.options.casefold()) if line.options else None,
    lambda line: (*_names(line), line.unit_price_cents, line.quantity),
    lambda line: (*_names(line), line.unit_price_cents),
    _names,
    lambda line: (line.title.casefold(), line.unit_price_cents),
    lambda line: line.sku.casefold(),
    lambda line: line.title.casefold(),
)


def number_items(items: Sequence[LineRecord], stored: Sequence[StoredLine]) -> dict[int, LineRecord]:
    """Items by line number, in that order. A line keeps its number, even if it was removed for a time."""
    if not stored:
        return dict(enumerate(items, start=1))
    present = [line for line in stored if line.quantity]
    if list(map(_as_written, present)) == list(map(_as_written, items)):  # The usual case in a second import.
        return {line.number: item for line, item in zip(present, items, strict=True)}
    numbered: dict[int, LineRecord] = {}
    removed = [line for line in stored if not line.quantity]
    for likeness in _LIKENESSES:
        for lines in (present, removed):
            matched, items = _match(items, [line for line in lines if line.number not in numbered], likeness)
            numbered |= matched
    numbered |= dict(enumerate(items, start=max(line.number for line in stored) + 1))
    return dict(sorted(numbered.items()))


def _match(
    items: Sequence[LineRecord], lines: Sequence[StoredLine], likeness: Callable[[_Either], Hashable]
) -> tuple[dict[int, LineRecord], list[LineRecord]]:
    """The items that are like a line, by its number, and the others."""
    alike = defaultdict[Hashable, deque[StoredLine]](deque)
    for line in lines:
        if key := likeness(line):
            alike[key].append(line)
    matched, others = {}, []
    for item in items:
        if candidates := alike[likeness(item)]:
            matched[candidates.popleft().number] = item
        else:
            others.append(item)
    return matched, others
