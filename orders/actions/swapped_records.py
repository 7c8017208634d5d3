"""Reads what a shop says of an order that had an exchange before shipping.

The shop may show the old item, the new one under any id, the worth before the difference or after it, and an
old file may come last. All of these are the stored order, so its lines keep their numbers, names and worth.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from orders.actions.numbering import StoredLine, number_items
from orders.actions.records import LineRecord, OrderRecord
from orders.actions.worth import Worth
from orders.models import Order
from orders.money import share_of_units
from orders.rules.flaws import Flaw
from orders.rules.swaps import SwapRecord, is_among, names_of, swaps_in

Items = dict[int, LineRecord]  # By line number.
_COUNTS = ("refunded_quantity", "returning_quantity", "paid_quantity", "shipped_quantity")
_AMOUNTS = ("paid_cents", "refunded_cents")


@dataclass(frozen=True)
class SwappedOrder:
    order: Order
    lines: Sequence[StoredLine]

    def read(
        self, record: OrderRecord, worth_of: Callable[[Items], Worth]
    ) -> tuple[OrderRecord, Items, Worth]:
        """`worth_of` prices items as the record has them."""
        swaps = swaps_in(self.order.swaps)
        # Our own swaps must see their refunds, or they would take a later one for theirs.
        if ours := min(record.swap_refunds_cents, sum(max(-each.difference_cents, 0) for each in swaps)):
            record = replace(record, shop_refunds_cents=(record.shop_refunds_cents or 0) + ours)
        stored = {line.number: line for line in self.lines if line.quantity}
        swapped, others = _deal_out(record.lines, list(stored.values()), _families(swaps))
        blanked = [StoredLine(number=line.number) if line.number in swapped else line for line in self.lines]
        items = dict(sorted((swapped | number_items(others, blanked)).items()))
        has_same_units = {n: item.quantity for n, item in items.items()} == {
            n: stored[n].quantity for n in stored
        }

        if has_same_units and self._total_of(record) in self._known_totals(swaps):
            worth = self._stored_worth(stored.values())
            flaws = {flaw: each for flaw, each in record.flaws.items() if flaw != Flaw.ITEMS_REMOVED}
            record = replace(record, flaws=flaws)
        else:
            worth, given_back = worth_of(items), self.order.given_back_cents
            if given_back or not all(each.is_done for each in swaps):
                pairs = zip(items, worth.lines, strict=True)
                worth.lines = [
                    stored[number].paid_cents if number in swapped else cents for number, cents in pairs
                ]
            if given_back:
                worth.flaws[Flaw.SWAP_UNSURE] = [given_back]
        if unseen := self._unseen_cents(swaps, worth):
            worth.flaws[Flaw.DIFFERENCE_UNSEEN] = [unseen]
        return record, items | {n: _named_as(stored[n], item) for n, item in swapped.items()}, worth

    def _unseen_cents(self, swaps: Sequence[SwapRecord], worth: Worth) -> int:
        """What dearer variants cost, and the order's total has not risen by yet."""
        collected = sum(max(each.difference_cents, 0) for each in swaps if each.is_done)
        risen = worth.total_cents - self.order.total_cents
        return min(max(self.order.unseen_difference_cents - risen, 0), collected)

    def _total_of(self, record: OrderRecord) -> int:
        if record.shop_total_cents is not None:
            return record.shop_total_cents
        order = self.order
        stored = {
            "discount_cents": order.discount_cents + order.credit_cents,
            "shipping_cents": order.shipping_cents,
        }
        said = {
            name: cents if name in record.unsaid else getattr(record, name) for name, cents in stored.items()
        }
        return replace(
            record, discount_cents=said["discount_cents"], shipping_cents=said["shipping_cents"]
        ).total_cents

    def _known_totals(self, swaps: Sequence[SwapRecord]) -> set[int]:
        """A higher total after a dearer variant is news: the customer has paid the difference."""
        now = self.order.total_cents - self.order.credit_cents
        to_come = [each.difference_cents for each in swaps if not each.is_done]
        earlier = {each.total_cents + cents for each in swaps for cents in (0, -each.given_back_cents)}
        return {now, now + sum(to_come), *(now + cents for cents in to_come), *earlier}

    def _stored_worth(self, lines: Iterable[StoredLine]) -> Worth:
        order = self.order
        worth = Worth(
            [line.paid_cents for line in lines],
            order.shipping_cents,
            order.discount_cents,
            order.credit_cents,
        )
        if gap := (order.flaws or {}).get(Flaw.TOTAL_DIFFERS):
            worth.flaws[Flaw.TOTAL_DIFFERS] = gap
        return worth


def _families(swaps: Sequence[SwapRecord]) -> list[set[str]]:
    """The names of items that have stood for one another. A title alone joins no two families."""
    families: list[set[str]] = []
    for names in (set(names) for swap in swaps for names in swap.names):
        sure = {name for name in names if not name.startswith("title:")} or names
        joined = [each for each in families if each & sure]
        families = [*(each for each in families if each not in joined), names.union(*joined)]
    return families


def _is_of(family: set[str], item: StoredLine | LineRecord) -> bool:
    return is_among(family, names_of(item.variant_shop_id, item.sku, item.title))


def _deal_out(
    items: Sequence[LineRecord], lines: Sequence[StoredLine], families: Sequence[set[str]]
) -> tuple[Items, list[LineRecord]]:
    """The stored lines of each family that still has as many units, by number; and the other items."""
    dealt: Items = {}
    others = list(items)
    for family in families:
        theirs = [line for line in lines if line.number not in dealt and _is_of(family, line)]
        pool = [item for item in others if _is_of(family, item)]
        if sum(line.quantity for line in theirs) == sum(item.quantity for item in pool):
            others = [item for item in others if not _is_of(family, item)]
            dealt |= _share_units(pool, theirs)
    return dealt, others


_LIKENESSES: Sequence[Callable[[LineRecord, StoredLine], bool]] = (
    lambda item, line: bool(item.shop_id) and (item.shop_id, item.sku) == (line.shop_id, line.sku),
    lambda item, line: bool(item.variant_shop_id) and item.variant_shop_id == line.variant_shop_id,
    lambda item, line: (item.sku.casefold(), item.quantity) == (line.sku.casefold(), line.quantity),
    lambda item, line: item.sku.casefold() == line.sku.casefold(),
    lambda item, line: item.shop_id == line.shop_id,
    lambda _item, _line: True,
)


def _share_units(pool: list[LineRecord], lines: Sequence[StoredLine]) -> Items:
    parts: Mapping[int, list[LineRecord]] = {line.number: [] for line in lines}
    for is_like in _LIKENESSES:
        for line in lines:
            for place, item in enumerate(pool):
                units = min(line.quantity - sum(part.quantity for part in parts[line.number]), item.quantity)
                if units and is_like(item, line):
                    taken, pool[place] = _split(item, units)
                    parts[line.number].append(taken)
    return {number: _joined(each) for number, each in parts.items()}


def _split(item: LineRecord, units: int) -> tuple[LineRecord, LineRecord]:
    taken, rest = (
        replace(item, quantity=units, code_cents=None),
        replace(item, quantity=item.quantity - units),
    )
    for name in (*_COUNTS, *_AMOUNTS):
        if (whole := getattr(item, name)) is not None:
            part = min(whole, units) if name in _COUNTS else share_of_units(whole, item.quantity, units)
            setattr(taken, name, part)
            setattr(rest, name, whole - part)
    return taken, rest


def _joined(parts: Sequence[LineRecord]) -> LineRecord:
    whole = replace(parts[0], is_worth_known=all(part.is_worth_known for part in parts))
    for name in ("quantity", *_COUNTS, *_AMOUNTS):
        if said := [figure for part in parts if (figure := getattr(part, name)) is not None]:
            setattr(whole, name, sum(said))
    return whole


def _named_as(line: StoredLine, item: LineRecord) -> LineRecord:
    """Its list price is ours too: the shop may keep the old item's, and a later difference goes by it."""
    is_shown = bool(item.sku) and item.sku.casefold() == line.sku.casefold()
    return replace(
        item,
        sku=line.sku,
        title=line.title,
        options=line.options,
        unit_price_cents=line.unit_price_cents,
        variant_shop_id=line.variant_shop_id or (item.variant_shop_id if is_shown else ""),
    )
