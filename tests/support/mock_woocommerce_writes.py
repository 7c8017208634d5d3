"""How WooCommerce 11 changes an order. It guards nothing, repeats what is repeated, and prices again."""

from decimal import ROUND_HALF_UP, Decimal

from tests.support.mock_shop import HANG_UP, Reply

RATES = {"": (1, Decimal("0.2")), "reduced-rate": (2, Decimal("0.055"))}  # By class, in France alone.
GATEWAYS = {
    "card": ["products", "refunds"],
    "bacs": ["products"],
    "cheque": ["products"],
    "cod": ["products"],
}
NO_ADDRESS = dict.fromkeys(
    ("first_name", "last_name", "company", "address_1", "address_2", "city", "state", "postcode", "country"),
    "",
)
_TAKES_STOCK = ("processing", "on-hold", "completed")
_LINE_KINDS = ("line_items", "shipping_lines", "fee_lines")


def error(status, code, message="Sorry."):
    return Reply(status, {"code": code, "message": message, "data": {"status": status}})


def taxed(line, country="FR"):
    """Give the line its taxes, from its amounts before tax."""
    rate_id, rate = RATES[line.get("tax_class", "")]
    exact = {
        key: Decimal(line[key]) * rate * (country == "FR") for key in ("subtotal", "total") if key in line
    }
    line |= {f"{key}_tax": str(_rounded(tax)) for key, tax in exact.items()}
    line["taxes"] = [{"id": rate_id} | {key: f"{tax:.6f}" for key, tax in exact.items()}] * (country == "FR")
    return line


class WriteRoutes:
    """The part of `MockWooCommerce` that writes, with the products and the gateway that it needs."""

    def __init__(self):
        super().__init__()
        self.products = {}  # With their variations, by id.
        self.gateway_calls = []  # Each refund that moved money: the order's id, and the amount.
        self.gateway_error = ""  # What the card gateway answers, if it refuses.
        self.dies_at_gateway = ""  # "before" or "after" the money moves, in the next refund.
        self._lost = []

    def lose(self, method, *, is_run, reply=HANG_UP):
        """Give this reply to the next write by this method, after running it or instead."""
        self._lost.append((method, is_run, reply))

    def answer_write(self, call):
        """None if the route is not one of these."""
        if self._lost and self._lost[0][0] == call.method:
            _method, is_run, reply = self._lost.pop(0)
            if is_run:
                self._route(call)
            return reply
        return self._route(call)

    def _route(self, call):
        match call.method, call.path.split("/")[4:]:
            case "GET", ["payment_gateways"]:
                gateways = GATEWAYS.items()
                return Reply(
                    200, [{"id": key, "enabled": True, "method_supports": can} for key, can in gateways]
                )
            case "POST" | "PUT", ["orders", "batch"] if not call.json:
                return Reply(200, [])
            case "POST", ["orders"]:
                return self._create_order(call.json)
            case "PUT", ["orders", order_id]:
                if order := self.orders.get(int(order_id)):
                    return Reply(200, self.edit_order(order, call.json))
                return error(400, "woocommerce_rest_shop_order_invalid_id")
            case "POST", ["orders", order_id, "refunds"]:
                if order := self.orders.get(int(order_id)):
                    return self.create_refund(order, call.json)
                return error(500, "woocommerce_rest_invalid_order_id")
        return None

    def _create_order(self, fields):
        if fields.get("billing", {}).get("email") == "":
            return error(400, "rest_invalid_param")
        plain = {key: fields[key] for key in ("parent_id", "currency", "customer_id") if key in fields}
        order = self.add_order("", status="pending", line_items=[], payment_method="", **plain)
        order |= {"number": str(order["id"]), "date_completed_gmt": None}
        order["shipping_lines"] = [
            {"id": next(self._ids), **each} for each in fields.get("shipping_lines", ())
        ]
        return Reply(201, self.edit_order(order, fields))

    def edit_order(self, order, fields):
        for key in fields.keys() & {"billing", "shipping"}:
            order[key] = order[key] | fields[key]
        for posted in fields.get("line_items", ()):
            self._edit_line(order, posted)
        _set_meta(order, fields.get("meta_data", ()))
        if fields.keys() & {"billing", "shipping", "line_items"}:
            self.price_again(order)
        self.change(order, status=fields.get("status", order["status"]))
        if fields.get("status") in (*_TAKES_STOCK, "cancelled"):
            for line in order["line_items"]:
                self.hold_stock(line, line["quantity"] if order["status"] in _TAKES_STOCK else 0)
        return order

    def _edit_line(self, order, posted):
        line = next((each for each in order["line_items"] if each["id"] == posted.get("id")), None)
        if line and posted.get("quantity") == 0:
            self.hold_stock(line, 0)
            order["line_items"].remove(line)
            return
        product = self.products.get(posted.get("variation_id") or posted.get("product_id"))
        if line is None:
            price = str(Decimal(product["price"]) * posted["quantity"])
            line = {
                "id": next(self._ids),
                "subtotal": price,
                "total": price,
                "tax_class": "",
                "meta_data": [],
            }
            order["line_items"].append(line)
        if product:  # On a line that exists, this moves no stock.
            line |= self.line_of(product, line["meta_data"])
        line |= {key: posted[key] for key in ("quantity", "subtotal", "total", "tax_class") if key in posted}
        _set_meta(line, posted.get("meta_data", ()))
        if order["status"] in _TAKES_STOCK:
            self.hold_stock(line, line["quantity"])

    def line_of(self, product, meta=()):
        """What an order's line copies from a product or a variation."""
        line = {"name": product["name"], "sku": product["sku"], "meta_data": list(meta)}
        line["product_id"] = product["parent_id"] or product["id"]
        line["variation_id"] = product["id"] if product["parent_id"] else 0
        for each in product["attributes"]:
            _set_meta(line, [{"key": each["slug"], "value": each["option"], "display_key": each["name"]}])
        return line

    def hold_stock(self, line, units):
        """Each line counts the units that it has taken. Stock is never checked, and can go below zero."""
        product = self.products.get(line["variation_id"] or line["product_id"])
        if product and not product["manage_stock"]:  # A variation may draw on its parent's stock.
            product = self.products.get(product["parent_id"])
        if product and product["manage_stock"]:
            product["stock_quantity"] -= units - _held(line)
            product["stock_status"] = "instock" if product["stock_quantity"] > 0 else "outofstock"
            _set_meta(line, [{"key": "_reduced_stock", "value": str(units)}])

    def price_again(self, order):
        country = order["shipping"]["country"] or "FR"
        lines = [taxed(line, country) for kind in _LINE_KINDS for line in order[kind]]
        order["shipping_total"] = str(_sum(order["shipping_lines"], "total"))
        order["shipping_tax"] = str(_sum(order["shipping_lines"], "total_tax"))
        order["total_tax"] = str(_sum(lines, "total_tax"))
        order["total"] = str(_sum(lines, "total") + _sum(lines, "total_tax"))

    def create_refund(self, order, fields):
        amount, moves_money = fields["amount"], fields.get("api_refund", True)
        refusal = self.gateway_error if moves_money else ""
        if moves_money and "refunds" not in GATEWAYS.get(order["payment_method"], ()):
            refusal = "The payment gateway for this order does not support automatic refunds."
        left = Decimal(order["total"]) + _sum(order["refunds"], "total") - Decimal(amount)
        if refusal := "Invalid refund amount." if left < 0 else refusal:
            return error(500, "woocommerce_rest_cannot_create_order_refund", refusal)
        refund, posted = (
            self.refund(order, amount),
            {each["id"]: each for each in fields.get("line_items", ())},
        )
        refund |= {"reason": fields.get("reason", ""), "refunded_payment": False}
        for kind in _LINE_KINDS:  # An unknown line is dropped.
            refund[kind] = [_refunded(posted[line["id"]]) for line in order[kind] if line["id"] in posted]
        dies, self.dies_at_gateway = self.dies_at_gateway, ""
        if moves_money and dies != "before":
            self.gateway_calls.append((order["id"], amount))
        if dies:
            return Reply(502, b"Bad gateway")
        refund["refunded_payment"] = moves_money
        for line in order["line_items"] if fields.get("api_restock", True) else ():
            if _held(line) and line["id"] in posted:
                self.hold_stock(line, _held(line) - posted[line["id"]].get("quantity", 0))
        if not left:
            order["status"] = "refunded"
        return Reply(201, refund)


def _refunded(posted):
    taxes = [{"id": tax["id"], "total": f"-{tax['refund_total']}"} for tax in posted.get("refund_tax", ())]
    return {
        "quantity": -posted.get("quantity", 0),
        "total": f"-{posted['refund_total']}",
        "total_tax": str(_sum(taxes, "total")),
        "taxes": taxes,
        "meta_data": [{"key": "_refunded_item_id", "value": str(posted["id"])}],
    }


def _set_meta(node, entries):
    """A null value deletes the key."""
    by_key = {entry["key"]: entry for entry in (*node["meta_data"], *entries)}
    node["meta_data"] = [entry for entry in by_key.values() if entry["value"] is not None]


def _held(line):
    return sum(int(entry["value"]) for entry in line["meta_data"] if entry["key"] == "_reduced_stock")


def _rounded(amount):
    return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)


def _sum(nodes, key):
    return sum((_rounded(node[key]) for node in nodes), Decimal("0.00"))
