"""Edits an order that has not shipped. An edit is a draft, checked to the cent before its commit."""

import json
from collections import Counter
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from orders.connectors.errors import ShopError, ShopUnavailable
from orders.connectors.shopify.client import Client
from orders.connectors.shopify.nodes import Node, nodes_of
from orders.connectors.shopify.writes import documents, refunds
from orders.connectors.shopify.writes.standing import Standing, global_id, key_of, note_of
from orders.connectors.shopify.writes.variants import (
    check_stock,
    read_variants,
    units_by_variant,
    variant_ids,
)
from orders.connectors.writes import Refund, Swap, Wanted, WriteRefused, WriteUnsure, unsure_after


def find(client: Client, swap: Swap) -> str | None:
    if not _is_edited(swap, read_variants(client, swap)):
        return None
    difference = _difference(swap)
    return refunds.find(client, difference) if difference.cents else ""


def write(client: Client, swap: Swap) -> str:
    order, variants = Standing(client, swap), read_variants(client, swap)
    difference = _difference(swap)
    if not _is_edited(swap, variants):
        _check(client, order, swap, variants)
        _edit(client, order, swap, variants)
    if difference.cents:
        with unsure_after(_("The items are swapped in Shopify, but the difference may not be refunded.")):
            order = Standing(client, swap)
            owed = -order.cents(order.node["totalOutstandingSet"])
            if not refunds.is_made(order, difference) and owed < order.converted(
                difference.cents, near=[owed]
            ):
                raise ShopError(_("Shopify no longer shows it as owed."))
            refunds.write(client, difference)
    return ""


def _difference(swap: Swap) -> Refund:
    cents = sum(item.cents for item in swap.items)
    return Refund(order_id=swap.order_id, mark=swap.mark, currency=swap.currency, cents=cents)


def _is_edited(swap: Swap, variants: Node) -> bool:
    """An edit keeps no mark that can be read back, so a note left just before lists the earlier lines."""
    if not variants["metafield"]:
        return False
    before, added = json.loads(variants["metafield"]["value"]), Counter[str]()
    for line in nodes_of(variants["lineItems"]):
        if line["id"] not in before and line["variant"]:
            added[line["variant"]["id"]] += line["quantity"]
    return units_by_variant(swap.items, variants) <= added


def _check(client: Client, order: Standing, swap: Swap, variants: Node) -> None:
    order.check_not_shipped()
    order.check_units(swap.items, "unfulfilledQuantity")
    is_paid = order.node["displayFinancialStatus"] in ("PAID", "PARTIALLY_REFUNDED")
    if not is_paid or order.cents(order.node["totalOutstandingSet"]):
        raise WriteRefused(_("Shopify shows a balance on this order, to pay or to refund."))
    check_stock(client, units_by_variant(swap.items, variants))
    if (difference := _difference(swap)).cents:
        refunds.planned(client, order, difference)  # Swap nothing if the difference could not go back.


def _edit(client: Client, order: Standing, swap: Swap, variants: Node) -> None:
    try:
        draft = _Draft(client, order, note_of(swap))
        for item, variant_id in zip(swap.items, variant_ids(swap.items, variants), strict=True):
            draft.swap(item, variant_id)
        client.mutate(
            documents.LEAVE_NOTE, id=order.id, key=key_of(swap), value=json.dumps(list(order.lines))
        )
    except WriteUnsure as error:  # The order itself is as it was.
        raise ShopUnavailable(str(error)) from None
    client.mutate(documents.COMMIT_EDIT, id=draft.id, note=note_of(swap))


class _Draft:
    """Shopify adds a variant at today's price. A discount brings it down to what the customer paid."""

    def __init__(self, client: Client, order: Standing, label: str) -> None:
        self._client, self._order, self._label = client, order, label
        self._left = {line_id: line["currentQuantity"] for line_id, line in order.lines.items()}
        self.id, self._balance = order.id, 0
        self._stage(documents.BEGIN_EDIT)

    def swap(self, item: Wanted, variant_id: str) -> None:
        target = self._balance - self._order.converted(item.cents)
        line_id = global_id("LineItem", item.line_id)
        self._left[line_id] -= item.quantity
        drafted_id = global_id("CalculatedLineItem", item.line_id)
        self._stage(documents.SET_QUANTITY, line=drafted_id, quantity=self._left[line_id])
        without = self._balance
        added = self._add(variant_id, item.quantity)
        if self._balance > target:
            # The balance may hold tax on top of the price, which a discount lowers in proportion.
            listed = item.quantity * self._order.cents(added["originalUnitPriceSet"])
            off = round(Decimal(listed) * (self._balance - target) / (self._balance - without))
            each, odd_units = divmod(off, item.quantity)
            if odd_units:  # A discount is by the unit, so those that take one more cent need their own line.
                self._stage(documents.SET_QUANTITY, line=added["id"], quantity=item.quantity - odd_units)
                self._discount(self._add(variant_id, odd_units), each + 1)
            self._discount(added, each)
        if self._balance != target:
            raise WriteRefused(_("Shopify cannot put the new item on the order at the price that was paid."))

    def _add(self, variant_id: str, quantity: int) -> Node:
        line: Node = self._stage(documents.ADD_VARIANT, variant=variant_id, quantity=quantity)[
            "calculatedLineItem"
        ]
        return line

    def _discount(self, line: Node, unit_cents: int) -> None:
        if unit_cents:
            value = {"amount": self._order.amount(unit_cents), "currencyCode": self._order.currency}
            discount = {"description": self._label, "fixedValue": value}
            self._stage(documents.ADD_DISCOUNT, line=line["id"], discount=discount)

    def _stage(self, document: str, **variables: Any) -> Node:
        staged = self._client.mutate(document, id=self.id, **variables)
        self.id = staged["calculatedOrder"]["id"]
        self._balance = self._order.cents(staged["calculatedOrder"]["totalOutstandingSet"])
        return staged
