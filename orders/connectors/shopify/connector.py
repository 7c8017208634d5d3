import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from orders.connectors.errors import (
    WRONG_SHAPE,
    ShopError,
    ShopFault,
    ShopUnavailable,
    expecting_documented_answers,
    other_terms,
)
from orders.connectors.interface import (
    ORDERS_SEARCHED,
    Credit,
    Cursor,
    Page,
    Reading,
    ShopFacts,
    currency_code,
    cursor_after_pass,
    plain_id,
)
from orders.connectors.shopify import documents
from orders.connectors.shopify.client import AccessDenied, Client
from orders.connectors.shopify.journeys import has_returns
from orders.connectors.shopify.nodes import Node, is_cut_short, next_page, nodes_of
from orders.connectors.shopify.products import no_products_warning
from orders.connectors.shopify.records import read_order
from orders.connectors.shopify.writes import addresses, cancellations, refunds, replacements, swaps
from orders.connectors.shopify.writes.rights import missing_scopes
from orders.connectors.signatures import check_platform_signature
from orders.connectors.transport import Transport, secrets_of
from orders.connectors.writes import ShopWrite
from orders.imports.limits import LINES_PER_ORDER
from orders.mailboxes import mailbox, spellings
from orders.models import Connection, Write
from orders.money import from_cents, plain_amount

_ORDER_ID_BY_TOPIC = {"orders": "id", "refunds": "order_id", "fulfillments": "order_id"}
_WRITES = {
    Write.CANCEL: cancellations,
    Write.ADDRESS: addresses,
    Write.SWAP: swaps,
    Write.REPLACEMENT: replacements,
    Write.REFUND: refunds,
}
_CLOCK_MARGIN = timedelta(hours=1)  # A code must not start in what is still the future for Shopify.


class Shopify:
    def __init__(self, connection: Connection, transport: Transport) -> None:
        self._client = Client(connection, transport)
        self._secrets = secrets_of(connection)

    @expecting_documented_answers()
    def describe(self) -> ShopFacts:
        scopes = _scopes(self._shop)
        if "read_orders" not in scopes:
            raise ShopError(_("The app lacks the scope read_orders."))
        warnings = [warning] if (warning := self._orders_warning()) else []
        if "read_all_orders" not in scopes:
            warnings.append(_("Without the scope read_all_orders, Shopify shows only the last 60 days."))
        if "read_products" not in scopes:
            warnings.append(no_products_warning())
        if not {"write_discounts", "read_customers"} <= scopes:
            warnings.append(_("Without the scopes write_discounts and read_customers, no code is created."))
            return ShopFacts("", warnings)
        return ShopFacts(currency_code(self._shop["shop"]["currencyCode"]), warnings)

    @expecting_documented_answers()
    def changes(self, cursor: Cursor) -> Page:
        """Shopify's own cursor marks an order, not an offset, so changes and ties move nothing past it."""
        since = cursor.get("since", "").replace("+00:00", "Z")
        variables = {"filter": f"updated_at:>='{since}'" if since else None, "after": cursor.get("after")}
        try:
            answer = self._client.run(documents.CHANGED_ORDERS, **variables)
        except ShopFault:  # One order that breaks the page must not hide the rest.
            answer = self._client.run(documents.CHANGED_ORDER_IDS, **variables)
        orders = answer.json()["data"]["orders"]
        cursor = {"started_at": answer.sent_at.isoformat(), **cursor, "after": next_page(orders)}
        return Page(
            cursor if cursor["after"] else cursor_after_pass(cursor["started_at"]),
            is_last=not cursor["after"],
            readings=[read_order(node) for node in orders["nodes"] if _is_whole(node)],
            unread_ids=[
                plain_id(node["legacyResourceId"]) for node in orders["nodes"] if not _is_whole(node)
            ],
        )

    @expecting_documented_answers()
    def order(self, shop_id: str) -> Reading | None:
        global_id = f"gid://shopify/Order/{plain_id(shop_id)}"
        if not (node := self._client.data(documents.ORDER, id=global_id)["order"]):
            return None
        lines, after = node["lineItems"]["nodes"], next_page(node["lineItems"])
        while after and len(lines) <= LINES_PER_ORDER:
            more = self._more_of(node, documents.ORDER, id=global_id, after=after)["lineItems"]
            if not more["nodes"]:
                raise ValueError("an empty page of lines")
            lines += more["nodes"]
            after = next_page(more)
        if node.get("refunds"):
            node |= self._more_of(node, documents.REFUNDS, id=global_id)
        if has_returns(node) and "read_returns" in _scopes(self._shop):
            with suppress(AccessDenied):  # All its units are then taken to be in the return.
                node |= self._more_of(node, documents.RETURNS, id=global_id)
        return read_order(node)

    @expecting_documented_answers()
    def order_ids_of(self, email: str) -> dict[str, str]:
        """A search is by words, so it can also find other people's orders."""
        nodes: list[Node] = []
        for spelling in spellings(email):
            search = f"email:{json.dumps(spelling, ensure_ascii=False)}"  # Quoted, so that it stays one term.
            after = None
            while len(nodes) < ORDERS_SEARCHED:
                orders = self._client.data(documents.ORDER_NUMBERS, filter=search, after=after)["orders"]
                nodes += orders["nodes"]
                if not (after := orders["nodes"] and next_page(orders)):
                    break
        own = (node for node in nodes if mailbox(node["email"] or "") == mailbox(email))
        return {node["name"]: plain_id(node["legacyResourceId"]) for node in own}

    @expecting_documented_answers()
    def has_credit(self, credit: Credit) -> bool:
        if not (node := self._client.data(documents.CODE, code=credit.code)["codeDiscountNodeByCode"]):
            return False
        discount = node["codeDiscount"]
        if not (_has_terms_of(discount, credit) and self._is_open_to(discount["context"], credit.email)):
            raise other_terms()
        return True

    @expecting_documented_answers()
    def create_credit(self, credit: Credit) -> None:
        customer_id = self._customer_id(credit.email)
        amount = {"amount": plain_amount(credit.amount_cents, credit.currency), "appliesOnEachItem": False}
        discount = {
            "title": credit.label,
            "code": credit.code,
            "startsAt": (timezone.now() - _CLOCK_MARGIN).isoformat(timespec="seconds"),
            "usageLimit": 1,
            "context": {"customers": {"add": [customer_id]}} if customer_id else {"all": "ALL"},
            "customerGets": {"items": {"all": True}, "value": {"discountAmount": amount}},
            # It is money owed, so it must not cost the customer a promotion.
            "combinesWith": {"orderDiscounts": True, "productDiscounts": True, "shippingDiscounts": True},
        }
        outcome = self._client.data(documents.CREATE_CODE, discount=discount)["discountCodeBasicCreate"]
        errors = outcome["userErrors"]
        if any(error["code"] == "TAKEN" for error in errors):
            if not self.has_credit(credit):
                raise ShopUnavailable(_("The shop says that the code exists, but does not show it."))
        elif errors:
            message = self._client.quote(errors[0]["message"])
            raise ShopError(_("Shopify answered: %(message)s") % {"message": message})
        elif not outcome["codeDiscountNode"]:
            raise ValueError("neither a code nor an error")

    def lower_credit(self, credit: Credit) -> None:
        """Nothing to do: on Shopify a code stays used, even if its order is then cancelled or refunded."""

    @expecting_documented_answers()
    def missing_rights(self, switches: Collection[Write]) -> list[str]:
        return missing_scopes(switches, _scopes(self._shop)) if switches else []

    @expecting_documented_answers()
    def write(self, write: ShopWrite) -> str:
        return str(_WRITES[write.switch].write(self._client, write))

    @expecting_documented_answers()
    def find(self, write: ShopWrite) -> str | None:
        found: str | None = _WRITES[write.switch].find(self._client, write)
        return found

    def notified_order_id(self, headers: Mapping[str, str], body: bytes) -> str | None:
        # An app's webhooks are signed with its secret, and those made in the shop's settings with another.
        secrets = [self._secrets["client_secret"], self._secrets["webhook_secret"]]
        check_platform_signature(headers.get("X-Shopify-Hmac-SHA256", ""), body, secrets)
        if key := _ORDER_ID_BY_TOPIC.get(headers.get("X-Shopify-Topic", "").partition("/")[0]):
            with suppress(*WRONG_SHAPE, RecursionError):
                return plain_id(json.loads(body)[key])
        return None

    @cached_property
    def _shop(self) -> Any:
        return self._client.data(documents.SHOP)

    def _orders_warning(self) -> str:
        try:
            latest = nodes_of(self._client.data(documents.LATEST_ORDERS)["orders"])
        except AccessDenied as refusal:
            advice = _(
                "Shopify hides customers' names or e-mail addresses from the app. "
                "Give it access to this protected customer data."
            )
            raise ShopError(f"{advice} {refusal}") from None
        except ShopError as error:  # Codes can be created all the same.
            return _("No order could be read. %(reason)s") % {"reason": error}
        if not latest:
            return _("The shop shows no order yet, so none could be read. Test again once it has one.")
        if any(order["email"] for order in latest):
            return ""
        return _(
            "The shop's latest orders show no e-mail address, so no customer can see them. "
            "Check that the app has access to protected customer data."
        )

    def _more_of(self, order: Node, document: str, **variables: Any) -> Node:
        more: Node | None = self._client.data(document, **variables)["order"]
        if not more or more["updatedAt"] != order["updatedAt"]:
            raise ShopUnavailable(_("The order changed while it was being read."))
        return more

    def _customer_id(self, email: str) -> str | None:
        for each in spellings(email):
            if customer := self._client.data(documents.CUSTOMER, email=each)["customerByIdentifier"]:
                return str(customer["id"])
        return None

    def _is_open_to(self, context: Node, email: str) -> bool:
        if context["__typename"] == "DiscountCustomers":
            return [customer["id"] for customer in context["customers"]] == [self._customer_id(email)]
        return context["__typename"] == "DiscountBuyerSelectionAll" and not self._customer_id(email)


def _scopes(shop: Node) -> set[str]:
    granted = {scope["handle"] for scope in shop["currentAppInstallation"]["accessScopes"]}
    return granted | {scope.replace("write_", "read_") for scope in granted}


def _is_whole(order: Node) -> bool:
    """Whether a page of orders has told all of it."""
    if not order.get("lineItems") or order.get("refunds") or has_returns(order):
        return False
    return not (is_cut_short(order["lineItems"]) or is_cut_short(order.get("shippingLines")))


def _has_terms_of(discount: Node, credit: Credit) -> bool:
    if discount["__typename"] != "DiscountCodeBasic":
        return False
    items, value = discount["customerGets"]["items"], discount["customerGets"]["value"]
    return bool(
        discount["usageLimit"] == 1
        and not discount["endsAt"]
        and items["__typename"] == "AllDiscountItems"
        and value["__typename"] == "DiscountAmount"
        and not value["appliesOnEachItem"]
        and value["amount"]["currencyCode"] == credit.currency
        and Decimal(value["amount"]["amount"]) == from_cents(credit.amount_cents, credit.currency)
    )
