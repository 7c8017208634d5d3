"""Changes an order's lines for an exchange before shipping. Call these under the order's lock.

A line is then worth what was paid less the difference given back. `swapped_records` keeps it so.
"""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import asdict, dataclass, replace
from typing import Any

from orders.actions.changes import announce
from orders.actors import Actor
from orders.balances import balance_of
from orders.models import Line, Order
from orders.money import allocate, share_of_units
from orders.rules.flaws import Flaw
from orders.rules.swaps import SwapRecord, is_among, names_of, swaps_in

# What a swap rewrites, and the counts that it shares out when it splits a line.
_TERMS = (
    "number",
    "sku",
    "title",
    "options",
    "variant_shop_id",
    "quantity",
    "paid_cents",
    "unit_price_cents",
)
_COUNTS = ("shipped_quantity", "refunded_quantity", "returning_quantity", "paid_quantity")
_FLAWS = (Flaw.DIFFERENCE_UNSEEN.value, Flaw.SWAP_UNSURE.value)
WayBack = dict[str, Any]  # It holds the lines' options, which may be personal.


@dataclass(frozen=True)
class LineChange:
    """Units of a line, and the item that they become."""

    line: int
    quantity: int
    sku: str
    title: str
    options: str
    variant_id: str
    difference_cents: int  # For all these units.
    price_gap_cents: int  # For one, between the catalogue's prices.


def expect_swap(order: Order, key: str, changes: Sequence[LineChange], *, credit_cents: int = 0) -> None:
    """It is granted. The shop may show it before we hear that it is done: the lines stay until then."""
    swaps, lines = swaps_in(order.swaps), {line.number: line for line in Line.objects.filter(order=order)}
    if any(each.key == key for each in swaps):
        return
    names = [_names(lines[each.line]) + names_of(each.variant_id, each.sku, each.title) for each in changes]
    difference = sum(each.difference_cents for each in changes)
    total = order.total_cents - order.credit_cents
    swap = SwapRecord(key, names, difference, total, order.shop_refunds_cents, credit_cents)
    _save(order, [*swaps, replace(swap, lines=[each.line for each in changes])])


def forget_swap(order: Order, key: str) -> None:
    _save(order, [each for each in swaps_in(order.swaps) if each.key != key])


def record_swap(order: Order, key: str, changes: Sequence[LineChange], *, actor: Actor) -> WayBack:
    """It is done in the shop. Saying so twice changes nothing. Gives what `take_back_swap` needs."""
    expect_swap(order, key, changes)
    swap = next(each for each in swaps_in(order.swaps) if each.key == key)
    if swap.is_done:
        return {}
    flaws = {name: cents for name, cents in (order.flaws or {}).items() if name in _FLAWS}
    before, given_back, moves = _terms_of(order), [], []
    if _still_has_units(order, swap, changes):
        for change, cents in zip(changes, _changes_of_worth(changes), strict=True):
            line, cents = _change_line(order, change, cents)
            given_back += [[line.number, -cents], [change.line, 0]] if cents else []
            moves.append([change.line, line.number])
            order.total_cents += cents
        if swap.difference_cents > 0:
            unseen = order.unseen_difference_cents + swap.difference_cents
            order.flaws = (order.flaws or {}) | {Flaw.DIFFERENCE_UNSEEN.value: [unseen]}
    elif swap.difference_cents < 0:
        order.flaws = (order.flaws or {}) | {Flaw.SWAP_UNSURE.value: [-swap.difference_cents]}
    done = replace(swap, is_done=True, given_back=given_back if swap.difference_cents < 0 else [])
    order.save(update_fields=["total_cents", "flaws", "updated_at"])
    _save(order, [done if each.key == key else each for each in swaps_in(order.swaps)])
    announce("order.updated", order, actor=actor, total_cents=order.total_cents, currency=order.currency)
    return {"before": before, "after": _terms_of(order), "moves": moves, "flaws": flaws}


def is_as_swapped(order: Order, way_back: WayBack) -> bool:
    """Whether its items and their worth are still as the swap left them."""
    return way_back.get("after") == _terms_of(order)


def take_back_swap(order: Order, key: str, way_back: WayBack, *, actor: Actor) -> None:
    """It was not done after all, and is expected again. The order must be as the swap left it."""
    lines = {line.number: line for line in Line.objects.filter(order=order)}
    for line, part in ((lines[old], lines[new]) for old, new in way_back["moves"] if old != new):
        for name in _COUNTS:  # The shop may have shipped some since.
            if (count := getattr(part, name)) is not None:
                setattr(line, name, (getattr(line, name) or 0) + count)
                setattr(part, name, 0)
        part.quantity = part.paid_cents = 0
        part.save()
        line.save()
    for terms in way_back["before"]["lines"]:
        Line.objects.filter(order=order, number=terms["number"]).update(**terms)
    others = {name: cents for name, cents in (order.flaws or {}).items() if name not in _FLAWS}
    order.total_cents, order.flaws = way_back["before"]["total_cents"], (others | way_back["flaws"]) or None
    order.save(update_fields=["total_cents", "flaws", "updated_at"])
    swaps = swaps_in(order.swaps)
    _save(order, [replace(each, is_done=False, given_back=[]) if each.key == key else each for each in swaps])
    announce("order.updated", order, actor=actor, total_cents=order.total_cents, currency=order.currency)


def _terms_of(order: Order) -> dict[str, Any]:
    return {"total_cents": order.total_cents, "lines": list(Line.objects.filter(order=order).values(*_TERMS))}


def _names(line: Line) -> list[str]:
    return names_of(line.variant_shop_id, line.sku, line.title)


def _save(order: Order, swaps: Sequence[SwapRecord]) -> None:
    order.swaps = list(map(asdict, swaps)) or None
    order.save(update_fields=["swaps"])


def _still_has_units(order: Order, swap: SwapRecord, changes: Sequence[LineChange]) -> bool:
    """If not, the shop has since changed the order in some other way too, and its data stands."""
    left = Counter(
        {number: line.kept for number, line in balance_of(Order.objects.get(pk=order.pk)).lines.items()}
    )
    lines = {line.number: line for line in Line.objects.filter(order=order)}
    for change, names in zip(changes, swap.names, strict=True):
        left[change.line] -= change.quantity
        line = lines[change.line]
        is_new_already = bool(change.sku) and (line.sku, line.options) == (change.sku, change.options)
        if left[change.line] < 0 or is_new_already or not is_among(names, _names(line)):
            return False
    return True


def _changes_of_worth(changes: Sequence[LineChange]) -> list[int]:
    """A dearer item gains what cheaper ones pay towards it. The rest counts once the shop shows it paid."""
    dearer = [max(each.difference_cents, 0) for each in changes]
    cheaper = [min(each.difference_cents, 0) for each in changes]
    gains = allocate(min(sum(dearer), -sum(cheaper)), dearer)
    return [gain + loss for gain, loss in zip(gains, cheaper, strict=True)]


def _change_line(order: Order, change: LineChange, cents: int) -> tuple[Line, int]:
    """Give the line that now holds the new item, and by how much its worth changed."""
    lines = {line.number: line for line in Line.objects.filter(order=order)}
    line = lines[change.line]
    if change.quantity < line.quantity:
        left = balance_of(Order.objects.get(pk=order.pk)).lines[line.number]
        share = share_of_units(max(left.paid_cents - left.returned_cents, 0), left.kept, change.quantity)
        line = _split(line, change.quantity, share, number=max(lines) + 1)
    cents = max(cents, -line.paid_cents)
    line.sku, line.title, line.options = change.sku, change.title, change.options
    line.variant_shop_id, line.paid_cents = change.variant_id, line.paid_cents + cents
    line.unit_price_cents = max(line.unit_price_cents + change.price_gap_cents, 0)
    line.save()
    return line, cents


def _split(line: Line, units: int, paid_cents: int, *, number: int) -> Line:
    """Save the line without these units, and give them as a new one. What was refunded stays behind."""
    part = copy(line)
    part.pk, part.number, part.shop_id, part.quantity, part.paid_cents = None, number, "", units, paid_cents
    line.quantity, line.paid_cents = line.quantity - units, line.paid_cents - paid_cents
    for name in _COUNTS:
        if (count := getattr(line, name)) is not None:
            setattr(line, name, min(count, line.quantity))
            setattr(part, name, count - getattr(line, name))
    line.save()
    return part
