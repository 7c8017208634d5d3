"""An order as it stands in Shopify just before or after a write, and the checks that writes share."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from uuid import NAMESPACE_URL, uuid5

from django.utils.translation import gettext as _

from orders.connectors.interface import plain_id
from orders.connectors.shopify.client import Client
from orders.connectors.shopify.nodes import Node, is_cut_short, nodes_of
from orders.connectors.shopify.writes import documents
from orders.connectors.writes import ShopWrite, Units, WriteRefused
from orders.money import plain_amount, to_cents

FAILED = ("FAILURE", "ERROR")
_NOT_STARTED = ("UNFULFILLED", "OPEN", "ON_HOLD", "SCHEDULED")


class Standing:
    """Shopify moves money in the currency that the customer paid in, so amounts here are in that one."""

    def __init__(self, client: Client, write: ShopWrite) -> None:
        node = client.data(documents.STANDING, id=global_id("Order", write.order_id))["order"]
        if not node:
            raise WriteRefused(_("Shopify does not show this order."))
        if node["currencyCode"] != write.currency:
            raise WriteRefused(_("The order is in another currency in Shopify."))
        self.node: Node = node
        self.id: str = node["id"]
        self.currency: str = node["presentmentCurrencyCode"]
        self.lines = {line["id"]: line for line in nodes_of(node["lineItems"])}

    def cents(self, bag: Node) -> int:
        return to_cents(Decimal(bag["presentmentMoney"]["amount"]), self.currency)

    def shop_cents(self, bag: Node) -> int:
        return to_cents(Decimal(bag["shopMoney"]["amount"]), self.node["currencyCode"])

    def amount(self, cents: int) -> str:
        return plain_amount(cents, self.currency)

    def converted(self, shop_cents: int, *, near: Iterable[int] = ()) -> int:
        """At the order's own rate. Shopify rounds each line, so a figure of its own that is as near wins."""
        total = self.node["totalPriceSet"]
        if self.currency == self.node["currencyCode"] or not shop_cents:
            return shop_cents
        rate = Decimal(self.cents(total)) / self.shop_cents(total)
        cents, rounding = round(shop_cents * rate), (len(self.lines) + 1) * max(rate, Decimal(1))
        return next((figure for figure in near if abs(figure - cents) <= rounding), cents)

    @property
    def held_cents(self) -> int:
        """What the customer has paid, and has not had back."""
        signs = {"SALE": 1, "CAPTURE": 1, "REFUND": -1}
        done = (each for each in self.node["transactions"] if each["status"] == "SUCCESS")
        return sum(signs.get(each["kind"], 0) * self.cents(each["amountSet"]) for each in done)

    @property
    def has_pending_refund(self) -> bool:
        refunds = (each for each in self.node["transactions"] if each["kind"] == "REFUND")
        return any(each["status"] not in ("SUCCESS", *FAILED) for each in refunds)

    def check_not_cancelled(self) -> None:
        if self.node["cancelledAt"]:
            raise WriteRefused(_("The order has been cancelled in Shopify."))

    def check_not_shipped(self) -> None:
        self.check_not_cancelled()
        has_parcel = any(each["status"] not in ("CANCELLED", *FAILED) for each in self.node["fulfillments"])
        if has_parcel or self.node["displayFulfillmentStatus"] not in _NOT_STARTED:
            raise WriteRefused(_("Shopify shows the order as shipped, or as being prepared."))

    def check_no_pending_refund(self) -> None:
        if self.has_pending_refund:
            raise WriteRefused(_("Another refund of this order is still pending in Shopify."))

    def check_units(self, items: Iterable[Units], count: str) -> None:
        """Refuse more units of a line than its field of this name counts."""
        if is_cut_short(self.node["lineItems"]):
            raise WriteRefused(_("The order has over 250 lines."))
        for line_id, quantity in units_by_line(items).items():
            if line_id not in self.lines or self.lines[line_id][count] < quantity:
                raise WriteRefused(_("Some of these items have been refunded or removed in Shopify."))


def global_id(kind: str, shop_id: str) -> str:
    return f"gid://shopify/{kind}/{plain_id(shop_id)}"


def units_by_line(items: Iterable[Units]) -> Counter[str]:
    units = Counter[str]()
    for item in items:
        units[global_id("LineItem", item.line_id)] += item.quantity
    return +units


def note_of(write: ShopWrite) -> str:
    """The mark as the shop's staff see it. It is never translated, since it must be found again."""
    return f"Comptoir {write.mark}"


def key_of(write: ShopWrite) -> str:
    """The mark as a UUID, which fits wherever Shopify limits length or characters."""
    return str(uuid5(NAMESPACE_URL, f"comptoir:{write.switch}:{write.order_id}:{write.mark}"))
