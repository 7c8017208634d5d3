"""Pays money back through the order's gateway. WooCommerce repeats a repeated refund, so each has a mark."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _

from orders.connectors.woocommerce.client import Client
from orders.connectors.woocommerce.live_order import LiveOrder
from orders.connectors.writes import Refund, WriteRefused, WriteUnsure, unsure_after
from orders.imports.shops.woocommerce_refunds import our_reason
from orders.imports.shops.woocommerce_rest import Node
from orders.money import allocate
from orders.rules.flaws import Flaw


class Part(NamedTuple):
    """What a refund pays on one item, delivery or fee."""

    line: Node
    cents: int
    quantity: Decimal | int = 0


def refund(client: Client, order: LiveOrder, write: Refund) -> None:
    if was_paid(order, write.mark):
        return
    if order.status == "trash":
        raise order.wrong_status()
    known = write.known_refunds_cents
    if known is not None and (order.record.shop_refunds_cents or 0) > known:
        raise WriteRefused(_("The shop has made a refund on this order. Please check what it was for."))
    check_payable(client, order, write.cents)
    cents, units = Counter[str](), Counter[str]()
    for item in write.items:
        cents[item.line_id] += item.cents
        units[item.line_id] += item.quantity
    parts = []
    for line_id in cents:
        line = order.line(line_id)
        # The shop takes our store credit for a discount, so a line can be worth more than it shows.
        discount = sum(
            order.cents(line[f"subtotal{x}"]) - order.cents(line[f"total{x}"]) for x in ("", "_tax")
        )
        left, most_cents = order.units_left(line), left_on(order, line) + max(discount, 0)
        is_beyond = any(order.refunds_on(line)) and cents[line_id] > most_cents + 1
        if is_beyond or units[line_id] >= left + 1:
            raise refunded_since()
        is_measure = Decimal(line["quantity"]) % 1  # A cut length is one unit to us.
        parts.append(Part(line, cents[line_id], left if is_measure and units[line_id] else units[line_id]))
    if write.shipping_cents and (charges := charges_of(order)):
        left_cents = [max(left_on(order, line), 0) for line in charges]
        if write.shipping_cents > sum(left_cents) + len(order.node["line_items"]) + len(charges):
            raise refunded_since()  # By more than the rounding of each line.
        parts += map(Part, charges, allocate(write.shipping_cents, left_cents))
    pay(client, order, write.mark, write.cents, parts)


def was_paid(order: LiveOrder, mark: str) -> bool:
    """Raises if the refund stopped between its record and the gateway's answer."""
    marked = [each for each in order.refunds if our_reason(mark) in (each.get("reason") or "")]
    if not all(each["refunded_payment"] is True for each in marked):
        raise _unconfirmed()
    return bool(marked)


def check_payable(client: Client, order: LiveOrder, cents: int) -> None:
    if order.record.flaws.keys() & {Flaw.REFUND_UNSURE, Flaw.REFUND_PENDING}:
        raise WriteRefused(_("An earlier refund of this order is in doubt. Check it in the shop."))
    if order.record.unpaid_cents:
        raise WriteRefused(_("The shop does not show this order as paid, so nothing can be paid back."))
    if not 0 < cents <= order.refundable_cents:
        raise other_amount(order, cents)
    gateways = client.call("GET", "payment_gateways", {"_fields": "id,method_supports"}).json()
    method = order.node["payment_method"]
    if not any(each["id"] == method and "refunds" in each["method_supports"] for each in gateways):
        message = _(
            "The shop cannot send money back by “%(method)s”. "
            "Pay %(amount)s to the customer yourself, then record it in the shop as a manual refund."
        )
        title = client.quote(order.node.get("payment_method_title") or method)
        raise WriteRefused(message % {"method": title, "amount": _with_currency(order, cents)})


def pay(
    client: Client, order: LiveOrder, mark: str, cents: int, parts: Sequence[Part], *, restock: bool = False
) -> None:
    if sum(shares := [part.cents for part in parts]) > cents:  # The order has a rebate that is on no line.
        shares = allocate(cents, shares)
    lines = [
        _refund_line(order, part._replace(cents=share))
        for part, share in zip(parts, shares, strict=True)
        if share or part.quantity
    ]
    # The reason is saved before the gateway is called, and meta only after. Both flags default to true.
    body = {"amount": order.amount(cents), "reason": our_reason(mark), "line_items": lines}
    made = client.change("POST", f"{order.path}/refunds", body | {"api_refund": True, "api_restock": restock})
    with unsure_after(_("The shop has recorded the refund.")):
        is_paid = made["refunded_payment"] is True and order.cents(made["amount"]) == cents
    if not is_paid:
        raise _unconfirmed()


def charges_of(order: LiveOrder) -> list[Node]:
    """Delivery and fees, which Comptoir counts as one."""
    lines = (*order.node["shipping_lines"], *order.node["fee_lines"])
    return [line for line in lines if Decimal(line["total"]) > 0]


def left_on(order: LiveOrder, line: Node) -> int:
    return sum(
        order.cents(Decimal(each["total"]) + Decimal(each["total_tax"]))
        for each in (line, *order.refunds_on(line))
    )


def other_amount(order: LiveOrder, cents: int) -> WriteRefused:
    message = _("The shop holds %(left)s for this order, and the request is for %(amount)s.")
    left = _with_currency(order, order.refundable_cents)
    return WriteRefused(message % {"left": left, "amount": _with_currency(order, cents)})


def _refund_line(order: LiveOrder, part: Part) -> Node:
    """Split as what is left of the line, so that the last refund takes its tax exactly to nothing."""
    net, taxes = 0, Counter[int]()
    for each in (part.line, *order.refunds_on(part.line)):
        net += order.cents(each["total"])
        for tax in each["taxes"]:
            taxes[tax["id"]] += order.cents(tax["total"])
    taxes = +taxes
    net, *shares = allocate(part.cents, [max(net, 0), *taxes.values()])
    return {
        "id": part.line["id"],
        "quantity": float(part.quantity) if part.quantity % 1 else int(part.quantity),
        "refund_total": order.amount(net),
        "refund_tax": [
            {"id": rate, "refund_total": order.amount(share)}
            for rate, share in zip(taxes, shares, strict=True)
        ],
    }


def _with_currency(order: LiveOrder, cents: int) -> str:
    return f"{order.amount(cents)} {order.record.currency}"


def refunded_since() -> WriteRefused:
    return WriteRefused(_("The shop has already refunded some of this. Check the order's refunds there."))


def _unconfirmed() -> WriteUnsure:
    return WriteUnsure(
        _(
            "The shop shows the refund, but not that the money left. Look at your payment provider, delete "
            "that refund in the shop, and enter it again: as a manual refund if the money did leave."
        )
    )
