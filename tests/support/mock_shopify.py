"""A Shopify store on loopback, as its documentation and schema describe it, traps included."""

import base64
import json
import re
import secrets
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from urllib.parse import parse_qsl

from tests.support.mock_graphql import Operation
from tests.support.mock_shop import MockShop, Reply, platform_signature
from tests.support.mock_shopify_products import ShopifyProducts
from tests.support.mock_shopify_writes import ShopifyWrites, presented
from tests.support.shop import EMAIL
from tests.support.shopify_orders import amount_of, carriage, exported_orders, line, money, transaction

OLD_TOKEN = "shpat_an0invented0lasting0token"
MOST_COST = 1000
_SCOPES = ("read_orders", "read_all_orders", "read_customers", "write_discounts", "read_products")
_NO_ADDRESS = dict.fromkeys(
    ["name", "company", "address1", "address2", "zip", "city", "provinceCode", "countryCodeV2"]
)


class _Refusal(Exception):
    """Its arguments are a code and a message."""


def _stamp(moment):
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


class MockShopify(ShopifyProducts, ShopifyWrites, MockShop):
    platform = "shopify"
    secrets = {"client_id": "an0invented0client", "client_secret": "shpss_an0invented0secret"}

    def __init__(self):
        super().__init__()
        self.products = {}
        self.orders, self.codes, self.currency = {}, {}, "EUR"
        self.scopes, self.tokens, self.token_seconds = set(_SCOPES), {OLD_TOKEN}, 86399
        self.points = float("inf")  # What is left in the bucket. Tests of throttling lower it.
        self.fatal_ids, self.hides_emails = set(), False
        self.exchanges = []  # Each document that ran, with its variables.

    def add_order(self, name, *items, email=EMAIL, shipping="0", total=None, days_ago=3, **fields):
        """A paid, shipped order. Items are lines, or (title, quantity, unit price) and optionally a SKU.

        With any discount or added tax, state the `total`: it is not worked out from the lines.
        """
        lines = [line(*item) if isinstance(item, tuple) else item for item in items or [("Lamp", 1, "60.00")]]
        if total is None:
            goods = sum(each["quantity"] * amount_of(each["originalUnitPriceSet"]) for each in lines)
            total = goods + Decimal(shipping)
        order = {
            "legacyResourceId": str(max(map(int, self.orders), default=5_000_000_000) + 1),
            "name": name,
            "email": email,
            "createdAt": _stamp(self.now() - timedelta(days=days_ago)),
            "updatedAt": _stamp(self.now()),
            "cancelledAt": None,
            "currencyCode": self.currency,
            "presentmentCurrencyCode": self.currency,
            "displayFinancialStatus": "PAID",
            "displayFulfillmentStatus": "FULFILLED",
            "billingAddress": {"name": "Ana Roy"},
            "shippingAddress": None,
            "returnStatus": "NO_RETURN",
            "taxesIncluded": True,
            "dutiesIncluded": False,
            **dict.fromkeys(["totalPriceSet", "currentTotalPriceSet"], money(total)),
            **dict.fromkeys(["totalTaxSet", "totalRefundedSet", "totalOutstandingSet"], money(0)),
            "totalTipReceivedSet": money(0),
            "originalTotalDutiesSet": None,
            "originalTotalAdditionalFeesSet": None,
            **{name: [] for name in ("discountCodes", "fulfillments", "refunds", "returns")},
            "transactions": [transaction(total)],
            "shippingLines": [carriage(shipping)],
            "lines": lines,
        } | fields
        self.orders[order["legacyResourceId"]] = order
        return order

    def add_export(self, text):
        """Hold the orders of a Shopify CSV, as the store that exported it would."""
        for first, fields in exported_orders(text):
            fulfilment = first["Fulfillment Status"].replace("partial", "partially_fulfilled")
            cancelled_at = first.get("Cancelled at")
            self.add_order(
                first["Name"],
                email=first["Email"] or None,
                total=first["Total"],
                createdAt=_stamp(datetime.fromisoformat(first["Created at"])),
                cancelledAt=_stamp(datetime.fromisoformat(cancelled_at)) if cancelled_at else None,
                displayFinancialStatus=(first.get("Financial Status") or "paid").upper(),
                displayFulfillmentStatus=fulfilment.upper() or "UNFULFILLED",
                billingAddress={"name": first.get("Billing Name")},
                **dict.fromkeys(["currencyCode", "presentmentCurrencyCode"], first["Currency"]),
                **fields,
            )

    def change(self, order, **fields):
        self.wait(seconds=1)
        order.update(fields, updatedAt=_stamp(self.now()))

    def refund(self, order, amount, *items, shipping=None, status="SUCCESS"):
        """Items are (line, quantity, subtotal, tax), and `shipping` is (subtotal, tax).

        With no amount, it is how an edit removes units.
        """
        refunded_items, named = [], Decimal()
        for item, quantity, subtotal, tax in items:
            item["currentQuantity"] = item["refundableQuantity"] = item["currentQuantity"] - quantity
            item["unfulfilledQuantity"] = max(item["unfulfilledQuantity"] - quantity, 0)
            amounts = {"subtotalSet": money(subtotal), "totalTaxSet": money(tax)}
            refunded_items.append({"lineItem": item, "quantity": quantity, **amounts})
            named += Decimal(subtotal) + (0 if order["taxesIncluded"] else Decimal(tax))
        delivery = shipping and {"subtotalAmountSet": money(shipping[0]), "taxAmountSet": money(shipping[1])}
        transactions = [transaction(amount, kind="REFUND", status=status)] if amount else []
        paid = Decimal(amount) if amount and status == "SUCCESS" else 0
        refund = {
            "id": f"gid://shopify/Refund/{len(order['refunds']) + 1}",
            "note": None,
            "totalRefundedSet": money(amount),
            "transactions": transactions,
            "refundLineItems": refunded_items,
            "refundShippingLines": [{"id": "gid://shopify/RefundShippingLine/1", **delivery}]
            if delivery
            else [],
        }
        self.change(
            order,
            refunds=[*order["refunds"], refund],
            transactions=order["transactions"] + transactions,
            currentTotalPriceSet=money(amount_of(order["currentTotalPriceSet"]) - named),
            totalRefundedSet=money(amount_of(order["totalRefundedSet"]) + paid),
            displayFinancialStatus="PARTIALLY_REFUNDED" if paid else order["displayFinancialStatus"],
        )

    def webhook(self, order, topic="orders/updated"):
        """The body and the headers."""
        order_id = int(order["legacyResourceId"])
        ids = {"id": order_id} if topic.startswith("orders/") else {"id": 1, "order_id": order_id}
        body = json.dumps(ids).encode()
        signature = platform_signature(self.secrets["client_secret"], body)
        return body, {"X-Shopify-Topic": topic, "X-Shopify-Hmac-SHA256": signature}

    def redeem(self, code, email=EMAIL):
        """What the checkout takes off, such as "60.00", or None if it refuses the code."""
        with self.lock:
            discount = self.codes.get(code.upper())
            if not discount or discount["uses"] >= (discount.get("usageLimit") or float("inf")):
                return None
            customer, allowed = self._customer({"emailAddress": email}), discount["context"].get("customers")
            is_open = not allowed or (customer and customer["id"] in allowed["add"])
            if not is_open or datetime.fromisoformat(discount["startsAt"]) > self.now():
                return None
            discount["uses"] += 1
            return discount["customerGets"]["value"]["discountAmount"]["amount"]

    @property
    def root(self):
        return {
            "shop": {"currencyCode": self.currency},
            "currentAppInstallation": {"accessScopes": [{"handle": each} for each in sorted(self.scopes)]},
            "orders": self._orders,
            "order": self._order,
            "customerByIdentifier": self._customer,
            "codeDiscountNodeByCode": self._code,
            "discountCodeBasicCreate": self._create_code,
            **self.write_root,
            **self.product_root(_connection),
        }

    def answer(self, call):
        if call.path == "/admin/oauth/access_token":
            return self._grant(dict(parse_qsl(call.body.decode())))
        if call.path != "/admin/api/2026-10/graphql.json":
            return Reply(404, {"errors": "Not Found"})
        if call.headers["X-Shopify-Access-Token"] not in self.tokens:
            return Reply(401, {"errors": "[API] Invalid API key or access token"})
        return Reply(200, self._run(call.json["query"], call.json["variables"]))

    def _grant(self, form):
        if form != {"grant_type": "client_credentials", **self.secrets}:
            return Reply(400, {"error": "invalid_client"})
        self.tokens.add(token := f"shpat_{secrets.token_hex(16)}")
        return Reply(200, {"access_token": token, "expires_in": self.token_seconds})

    def _run(self, document, variables):
        operation = Operation(document, variables)
        cost = operation.cost()
        bucket = {"currentlyAvailable": min(self.points, 2000), "restoreRate": 100.0}
        extensions = {"cost": {"requestedQueryCost": cost, "throttleStatus": bucket}}
        try:
            if cost > MOST_COST:
                raise _Refusal("MAX_COST_EXCEEDED", f"Query cost is {cost}")
            if cost > self.points:
                raise _Refusal("THROTTLED", "Throttled")
            self.points -= cost
            self.exchanges.append((document, variables))
            reply = {"data": operation.run(self.root), "extensions": extensions}
        except _Refusal as refusal:
            return {"errors": [_error(*refusal.args)], "extensions": extensions}
        if self.hides_emails and " email " in document:
            reply["errors"] = [_error("ACCESS_DENIED", "This app is not approved to use the email field.")]
        return reply

    def _require(self, scope):
        if not {scope, scope.replace("read_", "write_")} & self.scopes:
            raise _Refusal("ACCESS_DENIED", f"Access denied. Required access: `{scope}` access scope.")

    def _visible_orders(self):
        self._require("read_orders")
        oldest = "" if "read_all_orders" in self.scopes else _stamp(self.now() - timedelta(days=60))
        return [order for order in self.orders.values() if order["createdAt"] >= oldest]

    def _orders(self, first, sortKey, after=None, query=None, reverse=False):
        field = {"UPDATED_AT": "updatedAt", "CREATED_AT": "createdAt"}[sortKey]
        found = [order for order in self._visible_orders() if _matches(order, query)]
        keyed = [([order[field], order["legacyResourceId"]], self._node(order)) for order in found]
        return _connection(keyed, first, after, reverse)

    def _order(self, id):
        wanted = re.fullmatch(r"gid://shopify/Order/(\d+)", id)[1]
        found = (order for order in self._visible_orders() if order["legacyResourceId"] == wanted)
        return next(map(self._node, found), None)

    def _node(self, order):
        order = self.write_fields(order) | presented(order, order)
        order["shippingLines"] = [
            {"title": "Standard", "code": None, "source": None} | each for each in order["shippingLines"]
        ]
        hidden = {"email": None} if self.hides_emails else {}
        paged = {
            "lineItems": partial(self._lines, order),
            "returns": partial(self._returns, order),
            "fulfillments": [
                _paged(each, "fulfillmentLineItems", "events") for each in order["fulfillments"]
            ],
            "shippingAddress": order["shippingAddress"] and _NO_ADDRESS | order["shippingAddress"],
            "refunds": [
                _paged(each, "transactions", "refundLineItems", "refundShippingLines")
                for each in order["refunds"]
            ],
        }
        return _paged(order, "shippingLines") | hidden | paged

    def _returns(self, order, **page):
        self._require("read_returns")
        return _page([_paged(each, "returnLineItems") for each in order["returns"]], **page)

    def _lines(self, order, first, after=None, reverse=False):
        if order["legacyResourceId"] in self.fatal_ids:
            raise _Refusal("INTERNAL_SERVER_ERROR", "Internal error.")
        return _page(order["lines"], first, after, reverse)

    def _customer(self, identifier):
        self._require("read_customers")
        email = identifier["emailAddress"].lower()
        ids = [key for key, order in self.orders.items() if (order["email"] or "").lower() == email]
        return {"id": f"gid://shopify/Customer/{ids[0]}"} if ids else None

    def _code(self, code):
        self._require("read_discounts")
        if not (discount := self.codes.get(code.upper())):
            return None
        value = discount["customerGets"]["value"]["discountAmount"]
        amount = {"amount": str(float(value["amount"])), "currencyCode": self.currency}
        context = {"__typename": "DiscountBuyerSelectionAll"}
        if allowed := discount["context"].get("customers"):
            context = {"__typename": "DiscountCustomers", "customers": [{"id": id} for id in allowed["add"]]}
        basic = {
            "__typename": "DiscountCodeBasic",
            "usageLimit": discount.get("usageLimit"),
            "endsAt": discount.get("endsAt"),
            "context": context,
            "customerGets": {
                "items": {"__typename": "AllDiscountItems"},
                "value": {"__typename": "DiscountAmount", **value, "amount": amount},
            },
        }
        return {"codeDiscount": basic}

    def _create_code(self, basicCodeDiscount):
        self._require("write_discounts")
        code = basicCodeDiscount["code"].upper()
        if code in self.codes:
            return {"codeDiscountNode": None, "userErrors": [{"code": "TAKEN", "message": "Not unique."}]}
        self.codes[code] = basicCodeDiscount | {"uses": 0}
        node = {"id": f"gid://shopify/DiscountCodeNode/{len(self.codes)}"}
        return {"codeDiscountNode": node, "userErrors": []}


def _error(code, message):
    return {"message": message, "extensions": {"code": code}}


def _matches(order, query):
    if since := re.fullmatch(r"updated_at:>='(.+Z)'", query or ""):
        return order["updatedAt"] >= since[1]
    if email := re.fullmatch(r'email:(".+")', query or ""):
        return json.loads(email[1]) in (order["email"] or "").lower()  # Not an exact match.
    if source := re.fullmatch(r'source_identifier:"(.+)"', query or ""):
        return order.get("sourceIdentifier") == source[1] and order["is_searchable"]
    return True  # A filter that is not understood is ignored.


def _paged(node, *names):
    """The node, with these lists as connections."""
    return node | {name: partial(_page, node[name]) for name in names}


def _page(nodes, first, after=None, reverse=False, **_filters):
    return _connection(list(enumerate(nodes)), first, after, reverse)


def _connection(keyed, first, after, reverse=False):
    """A cursor holds the last sort key, not a position."""
    assert first <= 250
    keyed.sort(key=lambda pair: pair[0], reverse=reverse)
    if after:
        mark = json.loads(base64.b64decode(after))
        keyed = [(key, node) for key, node in keyed if (key < mark if reverse else key > mark)]
    page = keyed[:first]
    end = base64.b64encode(json.dumps(page[-1][0]).encode()).decode() if page else None
    page_info = {"hasNextPage": len(keyed) > first, "endCursor": end}
    return {"nodes": [node for _key, node in page], "pageInfo": page_info}
