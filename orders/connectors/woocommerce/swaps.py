"""Puts other variants on an order, at the price that was paid, then refunds the difference on their lines.

Changing a line's variation moves no stock. Taking units off and adding a line moves that of both variants.
"""

from collections.abc import Sequence
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal

from django.utils.translation import gettext as _

from orders.connectors.woocommerce import edits, refunds
from orders.connectors.woocommerce.client import Client
from orders.connectors.woocommerce.live_order import LiveOrder, meta_of
from orders.connectors.woocommerce.variants import wanted_lines
from orders.connectors.writes import Swap, WriteUnsure, unsure_after
from orders.imports.shops.woocommerce_rest import Node
from orders.money import from_cents, share_of_units

_MOVES_STOCK = ("pending", "on-hold", "processing")  # In a plugin's status, a new line takes none.
_SWAP_KEY = "_comptoir_swap"  # On each new line, the mark of the write that added it.
_STORED = Decimal("0.000001")


def swap(client: Client, order: LiveOrder, write: Swap) -> None:
    edited, cents = order.node, sum(item.cents for item in write.items)
    if not (is_resumed := _is_begun(order, write)):
        order.check_not_shipped()
        if order.status not in _MOVES_STOCK:
            raise order.wrong_status()
        changes = _changes(order, write, wanted_lines(client, order, write.items))
        if cents:
            refunds.check_payable(client, order, cents)
        edited = edits.edit(client, order, write.mark, {"line_items": changes})
    _check_shown(order, edited, write)
    with unsure_after(_difference_owed(order, cents)):
        if not cents or refunds.was_paid(order, write.mark):
            return
        if is_resumed and order.refunds:  # Staff may have paid it by hand since.
            raise refunds.refunded_since()
        lines = _new_lines(edited, write)
        parts = [refunds.Part(line, item.cents) for line, item in zip(lines, write.items, strict=True)]
        refunds.pay(client, order, write.mark, cents, parts)


def is_swapped(order: LiveOrder, write: Swap) -> bool:
    if not _is_begun(order, write):
        return False
    _check_shown(order, order.node, write)
    if (cents := sum(item.cents for item in write.items)) and not refunds.was_paid(order, write.mark):
        raise WriteUnsure(_difference_owed(order, cents))
    return True


def _is_begun(order: LiveOrder, write: Swap) -> bool:
    return edits.is_edited(order.node, write.mark) or bool(_new_lines(order.node, write))


def _check_shown(order: LiveOrder, edited: Node, write: Swap) -> None:
    with unsure_after(_("The new items were sent to the shop.")):
        shown = [line["quantity"] for line in _new_lines(edited, write)]
        if not edits.is_edited(edited, write.mark) or shown != [item.quantity for item in write.items]:
            raise WriteUnsure(_("The shop accepted the change, but does not show it."))
        if repricing := edits.repricing(order, edited, write.mark):
            raise WriteUnsure(repricing)


def _difference_owed(order: LiveOrder, cents: int) -> str:
    message = _("The items were swapped, but the difference of %(amount)s may not have been paid back.")
    return message % {"amount": order.amount(cents)}


def _changes(order: LiveOrder, write: Swap, new_lines: Sequence[Node]) -> list[Node]:
    olds = {item.line_id: order.line(item.line_id) for item in write.items}
    if any(any(order.refunds_on(old)) for old in olds.values()):
        raise refunds.refunded_since()  # That refund would be left on the wrong line.
    rests, added = {line_id: _price_of(old) for line_id, old in olds.items()}, []
    for item, new in zip(write.items, new_lines, strict=True):
        old, rest = olds[item.line_id], rests[item.line_id]
        moved = {
            key: _share(order, old, rest[key], int(rest["quantity"]), item.quantity)
            for key in ("subtotal", "total")
        }
        rest.update({key: rest[key] - amount for key, amount in moved.items()})
        rest["quantity"] -= item.quantity
        meta = [*new["meta_data"], {"key": _SWAP_KEY, "value": write.mark}]
        added.append(new | _written(moved) | {"tax_class": old["tax_class"], "meta_data": meta})
    kept = [
        {"id": olds[line_id]["id"], **_written(rest), "quantity": int(rest["quantity"])}  # 0 removes it.
        for line_id, rest in rests.items()
    ]
    return kept + added


def _price_of(line: Node) -> dict[str, Decimal]:
    return {key: Decimal(line[key]) for key in ("quantity", "subtotal", "total")}


def _written(amounts: dict[str, Decimal]) -> Node:
    return {key: f"{amount:f}" for key, amount in amounts.items()}


def _share(order: LiveOrder, line: Node, net: Decimal, units: int, taken: int) -> Decimal:
    """The part of an amount before tax that goes with `taken` units.

    The shop rounds each line and its tax, so an even split can change the total by a cent. This is the
    nearest split that does not, and that leaves each unit its share.
    """
    if taken == units or not net:
        return net
    base = "subtotal" if Decimal(line["subtotal"]) else "total"
    rates = [Decimal(tax[base] or 0) / Decimal(line[base]) for tax in line["taxes"]]
    rounding = ROUND_HALF_DOWN if order.node["prices_include_tax"] else ROUND_HALF_UP

    def tax_on(amount: Decimal) -> int:
        return sum(order.cents((amount * rate).quantize(_STORED), rounding) for rate in rates)

    def gross(amount: Decimal) -> int:
        return order.cents(amount) + tax_on(amount)

    def faults(part: Decimal) -> tuple[bool, int, bool]:
        return (
            gross(part) + gross(net - part) != gross(net),
            abs(gross(part) - share_of_units(gross(net), units, taken)),
            tax_on(part) + tax_on(net - part) != tax_on(net),
        )

    even, step = (net * taken / units).quantize(_STORED), from_cents(1, order.record.currency) / 10
    nearest_first = (even + step * count for count in sorted(range(-100, 101), key=abs))
    return min((part for part in nearest_first if 0 <= part <= net), key=faults)


def _new_lines(node: Node, write: Swap) -> list[Node]:
    """In the order of the items, since the shop numbers them as they come."""
    lines = [line for line in node["line_items"] if meta_of(line).get(_SWAP_KEY) == write.mark]
    return sorted(lines, key=lambda line: line["id"])
