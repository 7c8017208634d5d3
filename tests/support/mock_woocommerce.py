"""A WooCommerce shop on loopback, which answers as WooCommerce 11 was seen to, traps included."""

import base64
import itertools
import json
import random
from datetime import datetime, timedelta
from decimal import Decimal

from tests.support.mock_shop import MockShop, Reply, platform_signature
from tests.support.mock_woocommerce_products import WooCommerceProducts
from tests.support.mock_woocommerce_writes import NO_ADDRESS, WriteRoutes, error, taxed
from tests.support.shop import EMAIL

ZONE = timedelta(hours=9)  # The shop's, ahead of GMT.
TAX_RATE = Decimal("0.2")
PARIS = NO_ADDRESS | {
    **{"first_name": "Ana", "last_name": "Roy", "company": "Atelier Roy", "address_1": "1 rue Haute"},
    **{"address_2": "Bât. B", "postcode": "75011", "city": "Paris", "country": "FR", "phone": "0600000000"},
}


def _stamp(moment):
    return moment.replace(tzinfo=None).isoformat()


class MockWooCommerce(WooCommerceProducts, WriteRoutes, MockShop):
    platform = "woocommerce"
    secrets = {
        "consumer_key": "ck_an0invented0key",
        "consumer_secret": "cs_an0invented0secret",
        "webhook_secret": "anInventedWebhookSecret",
    }

    def __init__(self):
        super().__init__()
        self.orders, self.coupons, self.currency = {}, {}, "EUR"
        self.refunds = {}  # By id, with the lines that an order's own list leaves out.
        self.drops_authorization = self.is_read_only = self.hides_emails = False
        self.sees_https = self.has_coupons = True
        self.fatal_ids = set()  # Orders on which a plugin crashes.
        self._shuffler, self._ids = random.Random(0), itertools.count(5001)

    def add_order(self, number, *items, email=EMAIL, **fields):
        """Items are (title, quantity, unit price before a tax of 20%). The id is not the number.

        A product or a variation may stand for a title.
        """
        items = items or [("Lamp", 1, "50.00")]
        lines = [{"id": next(self._ids), **_line(index, *item)} for index, item in enumerate(items, 1)]
        for line, (product, *_rest) in zip(lines, items, strict=True):
            if isinstance(product, dict):
                line |= self.line_of(product)
                self.hold_stock(line, 0 if fields.get("status") == "pending" else line["quantity"])
        tax = sum(Decimal(line["total_tax"]) for line in lines)
        created = self.now() - timedelta(days=3)
        order = {
            "id": max(self.orders, default=700) + 1,
            "number": number,
            "status": "completed",
            "currency": self.currency,
            "date_created": _stamp(created + ZONE),
            "date_created_gmt": _stamp(created),
            "date_modified_gmt": _stamp(self.now()),
            "date_paid_gmt": _stamp(created),
            "date_completed_gmt": _stamp(created),
            "payment_method": "card",
            "prices_include_tax": False,
            "parent_id": 0,
            "customer_id": 0,
            "billing": NO_ADDRESS | {"email": email, "first_name": "Ana", "last_name": "Roy"},
            "shipping": dict(NO_ADDRESS),
            "meta_data": [],
            "shipping_lines": [],
            "shipping_total": "0.00",
            "shipping_tax": "0.00",
            "total_tax": str(tax),
            "total": str(sum(Decimal(line["total"]) for line in lines) + tax),
            "line_items": lines,
            "fee_lines": [],
            "coupon_lines": [],
            "refunds": [],
        } | fields
        self.orders[order["id"]] = order
        return order

    def add_unshipped_order(self, number, *items, delivery="5.00", **fields):
        """A paid order to Paris that is being prepared. Its delivery is before tax."""
        line = {
            "id": next(self._ids),
            "method_id": "flat_rate",
            "method_title": "Colissimo",
            "instance_id": "1",
        }
        waiting = {"status": "processing", "date_completed_gmt": None, "shipping": dict(PARIS)}
        order = self.add_order(
            number, *items, shipping_lines=[line | {"total": delivery}], **waiting | fields
        )
        self.price_again(order)
        return order

    def change(self, order, **fields):
        self.wait(seconds=1)
        order.update(fields, date_modified_gmt=_stamp(self.now()))

    def refund(self, order, amount, *lines, shipping=None):
        """Lines are (place from 0, quantity, amount before tax). With quantities alone, `amount` is ""."""
        refund = {
            "id": next(self._ids),
            "amount": amount,
            "line_items": [_refund_line(order["line_items"][place], *rest) for place, *rest in lines],
            "shipping_lines": [{"total": f"-{shipping}", "total_tax": "0.00"}] if shipping else [],
            "fee_lines": [],
        }
        self.refunds[refund["id"]] = refund
        self.change(order, refunds=[{"id": refund["id"], "total": f"-{amount}"}, *order["refunds"]])
        return refund

    def webhook(self, order, topic="order.updated"):
        """The body and the headers."""
        body = json.dumps(order).encode()
        signature = platform_signature(self.secrets["webhook_secret"], body)
        return body, {"X-WC-Webhook-Topic": topic, "X-WC-Webhook-Signature": signature}

    def redeem(self, code, email=EMAIL):
        """What the checkout takes off, or None if it refuses the code."""
        coupon = self.coupons.get(code.lower())
        if not coupon or coupon["usage_count"] >= (coupon["usage_limit"] or float("inf")):
            return None
        if coupon["email_restrictions"] and email.lower() not in coupon["email_restrictions"]:
            return None
        coupon["usage_count"] += 1
        return coupon["amount"]

    def answer(self, call):
        if not call.path.startswith("/wp-json/wc/v3/"):
            return Reply(200, b"<html>Welcome to the shop</html>")
        if reply := self._refusal(call) or self.answer_write(call) or self.answer_on_products(call):
            return reply
        match call.method, call.path.split("/")[4:]:
            case "GET", ["orders"]:
                return self._list_orders(call.query)
            case "GET", ["orders", order_id] if int(order_id) in self.fatal_ids:
                return error(500, "internal_server_error")
            case "GET", ["orders", order_id] if int(order_id) in self.orders:
                return Reply(200, self.orders[int(order_id)])
            case "GET", ["orders", _]:
                return error(404, "woocommerce_rest_shop_order_invalid_id")
            case "GET", ["orders", order_id, "refunds"]:  # An unknown order has none.
                return self._list_refunds(self.orders.get(int(order_id), {"refunds": []}), call.query)
            case "GET", ["settings", "general", "woocommerce_enable_coupons"]:
                return Reply(200, {"value": "yes" if self.has_coupons else "no"})
            case _, ["coupons", *rest] if not self.has_coupons:
                return error(403, "woocommerce_rest_cannot_batch" if rest else "woocommerce_rest_cannot_view")
            case "POST", ["coupons", "batch"] if not call.json:
                return Reply(200, [])
            case "GET", ["data", "currencies", "current"]:
                return Reply(200, {"code": self.currency})
            case "GET", ["coupons"]:
                return Reply(200, [each for code, each in self.coupons.items() if code == call.query["code"]])
            case "POST", ["coupons"]:
                return self._create_coupon(call.json)
            case "PUT", ["coupons", coupon_id]:
                return self._change_coupon(int(coupon_id), call.json)
        return error(404, "rest_no_route")

    def _refusal(self, call):
        key, secret = call.query.get("consumer_key"), call.query.get("consumer_secret")
        if (header := call.headers["Authorization"]) and not self.drops_authorization:
            key, secret = base64.b64decode(header.removeprefix("Basic ")).decode().split(":")
        if key != self.secrets["consumer_key"] or not self.sees_https:
            return error(401, "woocommerce_rest_cannot_view")
        if secret != self.secrets["consumer_secret"] or (self.is_read_only and call.method != "GET"):
            return error(401, "woocommerce_rest_authentication_error")
        return None

    def _list_orders(self, query):
        size = int(query.get("per_page", 10))
        if size > 100:
            return error(400, "rest_invalid_param")
        found = [order for order in self.orders.values() if _is_listed(order, query)]
        self._shuffler.shuffle(found)  # Ties come in no fixed order.
        key = {"id": "id", "modified": "date_modified_gmt"}.get(query.get("orderby"), "date_created_gmt")
        found.sort(key=lambda order: order[key], reverse=query.get("order") != "asc")
        start = int(query.get("offset", (int(query.get("page", 1)) - 1) * size))
        page = found[start : start + size]
        if self.hides_emails:
            page = [order | {"billing": order["billing"] | {"email": ""}} for order in page]
        if "_fields" in query:
            page = [{name: order[name] for name in query["_fields"].split(",")} for order in page]
        elif any(order["id"] in self.fatal_ids for order in page):
            return error(500, "internal_server_error")
        return Reply(200, page, {"X-WP-Total": len(found), "X-WP-TotalPages": -(-len(found) // size)})

    def _list_refunds(self, order, query):
        refunds = [
            {"id": each["id"], "amount": each["total"][1:], "line_items": [], "refunded_payment": False}
            | self.refunds.get(each["id"], {})
            for each in order["refunds"]
        ]
        start, size = int(query.get("offset", 0)), int(query.get("per_page", 10))
        return Reply(200, refunds[start : start + size], {"X-WP-Total": len(refunds)})

    def _create_coupon(self, fields):
        if not (code := fields.get("code", "").lower()):
            return error(400, "rest_missing_callback_param")
        if code in self.coupons:
            return error(400, "woocommerce_rest_coupon_code_already_exists")
        defaults = {"usage_limit": None, "email_restrictions": [], "date_expires_gmt": None}
        made = {"id": next(self._ids), "code": code, "usage_count": 0, "status": "publish"}
        self.coupons[code] = defaults | fields | made
        return Reply(201, self.coupons[code])

    def _change_coupon(self, coupon_id, fields):
        for coupon in self.coupons.values():
            if coupon["id"] == coupon_id:
                coupon.update(fields)
                return Reply(200, coupon)
        return error(400, "woocommerce_rest_shop_coupon_invalid_id")


def _line(index, title, quantity, price):
    total = str(Decimal(price) * quantity)
    line = {"name": title, "sku": f"SKU{index}", "product_id": 0, "variation_id": 0, "meta_data": []}
    amounts = {"price": float(price), "subtotal": total, "total": total, "tax_class": ""}
    return taxed(line | amounts | {"quantity": quantity})


def _refund_line(line, quantity, total):
    amounts = {"total": f"{-Decimal(total):.2f}", "total_tax": f"{-Decimal(total) * TAX_RATE:.2f}"}
    taxes = [{"id": 1, "total": amounts["total_tax"]}]
    meta = [{"key": "_refunded_item_id", "value": str(line["id"])}]
    return {"id": line["id"] + 9000, "quantity": -quantity, "meta_data": meta, "taxes": taxes, **amounts}


def _is_listed(order, query):
    if order["status"] == "checkout-draft" or (order["status"] == "trash") != (
        query.get("status") == "trash"
    ):
        return False
    if "parent" in query and str(order["parent_id"]) != query["parent"]:
        return False
    if "modified_after" in query:
        after = datetime.fromisoformat(query["modified_after"])
        if after.tzinfo:  # WordPress converts it to local time, whichever column it then compares.
            after += ZONE - after.utcoffset()
        modified = datetime.fromisoformat(order["date_modified_gmt"])
        if _stamp(modified if query.get("dates_are_gmt") == "true" else modified + ZONE) <= _stamp(after):
            return False
    return query.get("search", "") in f"{order['id']} {order['billing']['email']}".lower()
