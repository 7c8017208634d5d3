"""An order as the shop has it just before a write. WooCommerce guards nothing, so the guards are here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from django.utils.translation import gettext as _

from orders.actions.orders import OrderRecord
from orders.connectors.interface import plain_id
from orders.connectors.writes import WriteRefused
from orders.imports.errors import excerpt
from orders.imports.shops.woocommerce_deliveries import has_fulfilments
from orders.imports.shops.woocommerce_rest import Node
from orders.models import Order
from orders.money import from_cents, plain_amount
from orders.rules.flaws import Flaw

_LABELLED = "lpc_ready_to_ship"  # Colissimo's plugin has printed the label.


@dataclass(frozen=True)
class LiveOrder:
    node: Node
    refunds: Sequence[Node]  # With their lines.
    record: OrderRecord

    @property
    def path(self) -> str:
        return f"orders/{plain_id(self.node['id'])}"

    @property
    def status(self) -> str:
        return str(self.node["status"])

    @property
    def refundable_cents(self) -> int:
        """The money that the shop holds for it."""
        if self.record.unpaid_cents:
            return 0
        return self.cents(self.node["total"]) - sum(self.cents(each["amount"]) for each in self.refunds)

    def cents(self, amount: Any, rounding: str = ROUND_HALF_UP) -> int:
        return int((Decimal(amount or 0) / from_cents(1, self.record.currency)).to_integral_value(rounding))

    def amount(self, cents: int) -> str:
        return plain_amount(cents, self.record.currency)

    def line(self, line_id: str) -> Node:
        for line in self.node["line_items"]:
            if str(line["id"]) == line_id:
                return dict(line)
        raise WriteRefused(_("The order's items have been changed in the shop."))

    def refunds_on(self, line: Node) -> Iterator[Node]:
        """The lines of refunds that name this item, delivery or fee. Their figures are negative."""
        for refund in self.refunds:
            for key in ("line_items", "shipping_lines", "fee_lines"):
                for each in refund.get(key) or ():
                    if str(meta_of(each).get("_refunded_item_id")) == str(line["id"]):
                        yield each

    def units_left(self, line: Node) -> Decimal:
        """Those that were not refunded. Plugins sell by the metre, so it may not be whole."""
        return sum((Decimal(each["quantity"]) for each in self.refunds_on(line)), Decimal(line["quantity"]))

    def check_stands(self) -> None:
        if self.status in ("cancelled", "refunded", "failed", "trash", "checkout-draft"):
            raise self.wrong_status()

    def check_not_shipped(self) -> None:
        self.check_stands()
        record = self.record
        is_waiting = record.status == Order.Status.PENDING and Flaw.UNKNOWN_STATUS not in record.flaws
        if has_fulfilments(self.node) or record.parcels or self.node.get("date_completed_gmt"):
            raise WriteRefused(_("The shop shows a parcel for this order, so it may have shipped."))
        if not is_waiting or self.status == _LABELLED:
            raise self.wrong_status()

    def wrong_status(self) -> WriteRefused:
        message = _("The order's status in the shop is now “%(status)s”.")
        return WriteRefused(message % {"status": excerpt(self.status)})


def meta_of(node: Node) -> dict[str, Any]:
    return {str(entry["key"]): entry["value"] for entry in node.get("meta_data") or ()}
