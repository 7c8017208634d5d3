"""A refund's lines only say what it is for. Its transactions move the money, and each can lag or fail."""

from django.utils.translation import gettext as _

from orders.connectors.errors import ShopError
from orders.connectors.shopify.client import Client
from orders.connectors.shopify.nodes import Node, nodes_of
from orders.connectors.shopify.writes import documents
from orders.connectors.shopify.writes.standing import (
    FAILED,
    Standing,
    key_of,
    note_of,
    units_by_line,
)
from orders.connectors.writes import Refund, ShopWrite, WriteRefused, WriteUnsure, unsure_after
from orders.imports.shops.shopify.statuses import is_prepaid


def find(client: Client, refund: Refund) -> str | None:
    return "" if is_paid(Standing(client, refund), refund) else None


def write(client: Client, refund: Refund) -> str:
    order = Standing(client, refund)
    if not is_made(order, refund):
        _create(client, refund, planned(client, order, refund))
    with unsure_after(_("Shopify has recorded the refund.")):
        for _attempt in client.polls():
            order = Standing(client, refund)
            if is_paid(order, refund):
                return ""
            if any(each["status"] in FAILED for each in _payments(order, refund)):
                raise ShopError(_("Its payment failed, in whole or in part. Finish it in Shopify."))
        raise ShopError(_("Its payment is not confirmed for this amount."))


def is_made(order: Standing, write: ShopWrite) -> bool:
    return any(each["note"] == note_of(write) for each in order.node["refunds"])


def is_paid(order: Standing, refund: Refund) -> bool:
    payments = _payments(order, refund)
    paid = sum(order.cents(each["amountSet"]) for each in payments if each["status"] == "SUCCESS")
    return bool(payments) and paid == order.converted(refund.cents, near=[paid])


def planned(client: Client, order: Standing, refund: Refund) -> Node:
    """The input for Shopify, from its own quotes. It raises `WriteRefused` if the refund no longer fits."""
    order.check_no_pending_refund()
    order.check_units(refund.items, "refundableQuantity")
    # Whether what came back can be sold again is for the warehouse to say.
    lines = [
        {"lineItemId": line_id, "quantity": quantity, "restockType": "NO_RESTOCK"}
        for line_id, quantity in units_by_line(refund.items).items()
    ]
    everything = _quote(client, order, None)
    shipping, worth = _shipping(order, refund, everything["shipping"])
    if lines:
        worth += order.cents(_quote(client, order, lines)["amountSet"])
    cents = order.converted(refund.cents, near=[worth, order.held_cents])
    return {
        "orderId": order.id,
        "currency": order.currency,
        "note": note_of(refund),
        "notify": False,
        "refundLineItems": lines,
        "shipping": shipping,
        "transactions": _transactions(order, cents, everything["suggestedTransactions"]),
        "discrepancyReason": None if cents == worth else "OTHER",
    }


def _create(client: Client, refund: Refund, plan: Node) -> None:
    try:
        client.mutate(documents.REFUND, refund=plan, key=key_of(refund))
    except WriteRefused as refusal:
        # With no code to go by, only its words tell that an earlier attempt holds the key.
        if any(word in str(refusal).lower() for word in ("idempoten", "in progress")):
            raise WriteUnsure(str(refusal)) from None
        with unsure_after(str(refusal)):
            is_recorded = is_made(Standing(client, refund), refund)
        if not is_recorded:
            raise


def _payments(order: Standing, refund: Refund) -> list[Node]:
    ours = (each for each in order.node["refunds"] if each["note"] == note_of(refund))
    return [payment for each in ours for payment in nodes_of(each["transactions"])]


def _quote(client: Client, order: Standing, lines: list[Node] | None) -> Node:
    answer = client.data(documents.QUOTE, id=order.id, lines=lines, everything=lines is None)
    quote: Node = answer["order"]["suggestedRefund"]
    return quote


def _shipping(order: Standing, refund: Refund, left: Node) -> tuple[Node | None, int]:
    """The input for delivery, and its worth. Ours takes in tips and duties, which go back unnamed."""
    price = order.cents(left["amountSet"])
    worth = price + (0 if order.node["taxesIncluded"] else order.cents(left["taxSet"]))
    wanted = order.converted(refund.shipping_cents, near=[worth])
    if wanted > worth and any(nodes_of(each["refundShippingLines"]) for each in order.node["refunds"]):
        raise WriteRefused(_("Delivery has already been refunded in Shopify."))
    if not (wanted and worth):
        return None, 0
    if wanted >= worth:
        return {"fullRefund": True}, worth
    return {"amount": order.amount(wanted * price // worth)}, wanted


def _transactions(order: Standing, cents: int, suggested: list[Node]) -> list[Node]:
    """Money first: Shopify would start with gift cards, whose part a voucher gives back as a code."""
    transactions = []
    for each in sorted(suggested, key=lambda each: is_prepaid(each["gateway"] or "")):
        if part := min(cents, order.cents(each["maximumRefundableSet"] or each["amountSet"])):
            if each["parentTransaction"]["manualPaymentGateway"]:  # It would succeed, and pay nothing.
                raise WriteRefused(
                    _("The order was paid outside Shopify, which cannot send that money back.")
                )
            transactions.append(
                {
                    "orderId": order.id,
                    "parentId": each["parentTransaction"]["id"],
                    "gateway": each["gateway"],
                    "kind": "REFUND",
                    "amount": order.amount(part),
                }
            )
            cents -= part
    if cents or not transactions:
        raise WriteRefused(_("Shopify has less than this left to refund on the order."))
    return transactions
