"""The mock Shopify's mutations. Like the real ones, they check little: most of it is the caller's job."""

import re
from decimal import ROUND_HALF_UP, Decimal
from functools import wraps
from itertools import count

from tests.support.mock_shop import HANG_UP
from tests.support.shopify_orders import amount_of, carriage, discount, line, money, tax, transaction

WRITE_SCOPES = {"write_orders", "write_order_edits", "read_products"}
ADDRESS = {
    **{"name": "Ana Roy", "firstName": "Ana", "lastName": "Roy", "company": None, "phone": "+33612345678"},
    **{"address1": "3 rue des Lilas", "address2": None, "zip": "69003", "city": "Lyon"},
    **{"province": None, "provinceCode": None, "countryCodeV2": "FR"},
}
_IDS = count(47_000_000_001)


class _UserError(Exception):
    pass


def _mutation(scope, *fields, errors="userErrors"):
    def decorate(method):
        @wraps(method)
        def run(self, **arguments):
            self._require(scope)
            try:
                return {errors: [], **method(self, **arguments)}
            except _UserError as error:
                return {errors: [{"code": "INVALID", "message": str(error)}], **dict.fromkeys(fields)}

        return run

    return decorate


class ShopifyWrites:
    """An order with a `rate` was paid in another currency, of which one of the shop's buys that much."""

    def __init__(self):
        super().__init__()
        self.variants, self._jobs, self._drafts, self._keys = {}, {}, {}, {}
        self.job_polls = 1  # How often a cancellation is seen unfinished.
        self.job_error = None
        self.refund_status = {}  # By gateway, for those whose refunds do not succeed.
        self.search_lags = True

    def add_variant(self, name, price, stock=5, **fields):
        shop_id = str(next(_IDS))
        variant = {"id": f"gid://shopify/ProductVariant/{shop_id}", "legacyResourceId": shop_id}
        variant |= {"name": name, "price": price, "inventoryQuantity": stock, "inventoryPolicy": "DENY"}
        self.variants[variant["id"]] = variant | {"inventoryItem": {"tracked": True}} | fields
        return self.variants[variant["id"]]

    def add_unshipped_order(self, name, *items, **fields):
        fields = {"displayFulfillmentStatus": "UNFULFILLED", "shippingAddress": dict(ADDRESS)} | fields
        order = self.add_order(name, *items, **fields)
        for each in order["lines"]:
            each["unfulfilledQuantity"] = each["quantity"]
        return order

    def lose(self, operation, *, is_run, reply=HANG_UP):
        """Give this reply to the next call of a named operation, after running it or instead."""

        def answer(call):
            if not re.search(rf"(mutation|query) {operation}\(", call.body.decode()):
                return usual(call)
            self.answer = usual
            if is_run:
                usual(call)
            return reply

        usual, self.answer = self.answer, answer

    def paid_back(self, order):
        """What has gone back to the customer, as (gateway, amount)."""
        refunds = (each for each in order["transactions"] if each["kind"] == "REFUND")
        return [(each["gateway"], f"{_amount(each):.2f}") for each in refunds if each["status"] == "SUCCESS"]

    def finish_jobs(self):
        for job in self._jobs.values():
            if not job["done"]:
                self._finish(job)

    @property
    def write_root(self):
        return {
            "node": self._job,
            "productVariant": self._variant,
            "orderCancel": self._cancel,
            "orderUpdate": self._update,
            "refundCreate": self._create_refund,
            "metafieldsSet": self._set_metafields,
            "orderEditBegin": self._begin_edit,
            "orderEditSetQuantity": self._set_quantity,
            "orderEditAddVariant": self._add_variant,
            "orderEditAddLineItemDiscount": self._add_discount,
            "orderEditCommit": self._commit_edit,
            "orderCreate": self._create_order,
        }

    def write_fields(self, order):
        """The fields of an order that only writes ask for."""
        return {
            "id": _id_of(order),
            "cancellation": order.get("cancellation"),
            "sourceIdentifier": order.get("sourceIdentifier"),
            "totalCapturableSet": order.get("totalCapturableSet", money(0)),
            "metafield": lambda namespace, key: order.get("metafields", {}).get((namespace, key)),
            "suggestedRefund": lambda **arguments: _suggested_refund(order, **arguments),
        }

    def _stored(self, order_id):
        if not (order := self.orders.get(order_id.removeprefix("gid://shopify/Order/"))):
            raise _UserError("Order does not exist")
        return order

    def _variant(self, id):
        self._require("read_products")
        variant = self.variants.get(id)
        return variant and {"availableForSale": _has_stock(variant, 1)} | variant

    @_mutation("write_orders", "jobResult", errors="orderCancelUserErrors")
    def _cancel(self, orderId, restock, staffNote, refundMethod=None, **_options):
        if (order := self._stored(orderId))["cancelledAt"]:
            raise _UserError("Cannot cancel an order that has already been canceled")
        job = {"id": f"gid://shopify/OrderCancelJobResult/{next(_IDS)}", "__typename": "OrderCancelJobResult"}
        job |= {"done": False, "status": "STARTED", "errors": [], "polls": self.job_polls}
        self._jobs[job["id"]] = job | {"work": (order, staffNote, restock, refundMethod)}
        return {"jobResult": job}

    def _job(self, id):
        job = self._jobs[id]
        job["polls"] -= 1
        if job["polls"] < 0 and not job["done"]:
            self._finish(job)
        return job

    def _finish(self, job):
        order, note, restock, refund_method = job["work"]
        if error := self.job_error or (order["cancelledAt"] and "Already canceled"):
            job.update(done=True, status="FAILED", errors=[{"message": error}])
            return
        items = [(each, each["currentQuantity"]) for each in order["lines"]]
        for each, quantity in items if restock else ():
            _take_stock(each.get("variant"), -quantity)
        payments = _refundable(order) if refund_method else []
        self._record_refund(order, items, _delivery_left(order), payments, None)
        self.change(order, cancelledAt=order["updatedAt"], cancellation={"staffNote": note})
        job.update(done=True, status="SUCCEEDED")

    @_mutation("write_orders", "order")
    def _update(self, input):
        order = self._stored(input["id"])
        self.change(order, shippingAddress=_address(input["shippingAddress"]))
        return {"order": {"id": input["id"]}}

    @_mutation("write_orders", "refund")
    def _create_refund(self, input):
        document, variables = self.exchanges[-1]
        key = variables[re.search(r"@idempotent\(key: \$(\w+)\)", document)[1]]
        if key in self._keys:
            if self._keys[key][0] != input:
                raise _UserError("The same idempotency key cannot be used with different parameters.")
            return self._keys[key][1]
        order = self._stored(input["orderId"])
        if input["currency"] != order["presentmentCurrencyCode"]:
            raise _UserError("Currency must match the presentment currency")
        left = {parent["id"]: (parent, most) for parent, most in _refundable(order)}
        payments = []
        for each in input["transactions"]:
            parent, most = left.get(each["parentId"], (None, 0))
            if (amount := _rounded(Decimal(each["amount"]) / order.get("rate", 1))) > most:
                raise _UserError("Refund amount is greater than the net payment received")
            payments.append((parent, amount))
        delivery, asked = _delivery_left(order), input.get("shipping") or {}
        if not asked.get("fullRefund"):
            part = Decimal(asked.get("amount", 0)) / order.get("rate", 1)
            delivery = (_rounded(part), _rounded(delivery[1] * part / delivery[0])) if part else (0, 0)
        self._record_refund(order, _items(order, input["refundLineItems"]), delivery, payments, input["note"])
        self._keys[key] = input, {"refund": {"id": order["refunds"][-1]["id"]}}
        return self._keys[key][1]

    def _record_refund(self, order, items, delivery, payments, note):
        named = [(each, quantity, *_worth(each, quantity)) for each, quantity in items if quantity]
        self.refund(order, None, *named, shipping=delivery if delivery[0] else None)
        made = [
            transaction(
                amount, parent["gateway"], "REFUND", self.refund_status.get(parent["gateway"], "SUCCESS")
            )
            | {"parentId": parent["id"]}
            for parent, amount in payments
        ]
        paid = sum(_amount(each) for each in made if each["status"] == "SUCCESS")
        order["refunds"][-1].update(
            note=note, transactions=made, totalRefundedSet=money(sum(map(_amount, made)))
        )
        order["transactions"] += made
        _add(order, "totalRefundedSet", paid)
        _add(order, "currentTotalPriceSet", -_gross(order, *delivery))
        _add(order, "totalOutstandingSet", min(paid, max(-amount_of(order["totalOutstandingSet"]), 0)))
        if paid:
            order["displayFinancialStatus"] = "PARTIALLY_REFUNDED" if _refundable(order) else "REFUNDED"

    @_mutation("write_orders")
    def _set_metafields(self, metafields):
        for each in metafields:
            self._stored(each["ownerId"]).setdefault("metafields", {})[each["namespace"], each["key"]] = each
        return {}

    @_mutation("write_order_edits", "calculatedOrder")
    def _begin_edit(self, id):
        draft = {"id": f"gid://shopify/CalculatedOrder/{next(_IDS)}", "order": self._stored(id)}
        self._drafts[draft["id"]] = draft | {"removed": [], "added": {}}
        return self._calculated(draft["id"])

    @_mutation("write_order_edits", "calculatedOrder")
    def _set_quantity(self, id, lineItemId, quantity, restock):
        draft = self._drafts[id]
        if lineItemId in draft["added"]:
            draft["added"][lineItemId]["quantity"] = quantity
            return self._calculated(id)
        (old,) = (
            each for each in draft["order"]["lines"] if each["id"] == lineItemId.replace("Calculated", "")
        )
        if old["currentQuantity"] - quantity > old["unfulfilledQuantity"]:
            raise _UserError("The line item cannot be edited because it is fulfilled")
        others = [each for each in draft["removed"] if each[0] is not old]
        draft["removed"] = [*others, (old, old["currentQuantity"] - quantity, restock)]
        return self._calculated(id)

    @_mutation("write_order_edits", "calculatedOrder", "calculatedLineItem")
    def _add_variant(self, id, variantId, quantity, allowDuplicates=False):
        draft, variant = self._drafts[id], self.variants[variantId]
        present = [*draft["order"]["lines"], *draft["added"].values()]
        if not allowDuplicates and any(each.get("variant") is variant for each in present):
            raise _UserError("The variant is already on the order")
        added = {"id": f"gid://shopify/CalculatedLineItem/{next(_IDS)}", "variant": variant, "off": 0}
        draft["added"][added["id"]] = added | {"quantity": quantity}
        added["originalUnitPriceSet"] = money(variant["price"])
        return self._calculated(id) | {"calculatedLineItem": presented(added, draft["order"])}

    @_mutation("write_order_edits", "calculatedOrder")
    def _add_discount(self, id, lineItemId, discount):
        draft = self._drafts[id]
        off = Decimal(discount["fixedValue"]["amount"]) / draft["order"].get("rate", 1)
        draft["added"][lineItemId]["off"] = off  # For each unit.
        return self._calculated(id)

    def _calculated(self, id):
        draft = self._drafts[id]
        order = draft["order"]
        balance = amount_of(order["totalOutstandingSet"])
        balance += sum(_gross(order, *_worth(each, each["quantity"])) for each in _added_lines(draft))
        balance -= sum(
            _gross(order, *_worth(each, quantity)) for each, quantity, _restock in draft["removed"]
        )
        return {"calculatedOrder": presented({"id": id, "totalOutstandingSet": money(balance)}, order)}

    @_mutation("write_order_edits", "order")
    def _commit_edit(self, id, notifyCustomer, staffNote):
        balance = self._calculated(id)["calculatedOrder"]["totalOutstandingSet"]
        draft = self._drafts.pop(id)
        order, added = draft["order"], _added_lines(draft)
        for each, quantity, restock in draft["removed"]:
            _take_stock(each.get("variant"), -quantity * restock)
        self._record_refund(order, [each[:2] for each in draft["removed"]], (0, 0), [], None)
        for each in added:
            _take_stock(each["variant"], each["quantity"])
            for total in ("totalPriceSet", "currentTotalPriceSet"):
                _add(order, total, _gross(order, *_worth(each, each["quantity"])))
        self.change(order, lines=order["lines"] + added, totalOutstandingSet=money(amount_of(balance)))
        return {"order": {"id": _id_of(order)}}

    @_mutation("write_orders", "order")
    def _create_order(self, order, options):
        wanted = [(self.variants[each["variantId"]], each) for each in order["lineItems"]]
        if options.get("inventoryBehaviour") == "DECREMENT_OBEYING_POLICY":
            if not all(_has_stock(variant, each["quantity"]) for variant, each in wanted):
                raise _UserError("Unable to reserve inventory")
            for variant, each in wanted:
                _take_stock(variant, each["quantity"])
        lines = [
            line(
                variant["name"],
                each["quantity"],
                amount_of(each["priceSet"]) if "priceSet" in each else variant["price"],
                variant=variant,
                requiresShipping=each.get("requiresShipping", False),
            )
            for variant, each in wanted
        ]
        created = self.add_unshipped_order(
            f"#{9001 + len(self.orders)}",
            *lines,
            email=order["email"],
            days_ago=0,
            shippingAddress=order["shippingAddress"] and _address(order["shippingAddress"]),
            shippingLines=[carriage(0) | {"title": each["title"]} for each in order["shippingLines"]],
            transactions=[],
            is_searchable=not self.search_lags,
            **{name: order[name] for name in ("sourceIdentifier", "tags", "note")},
        )
        return {"order": created}


def presented(value, order):
    """A copy of part of an order, with each amount also in the currency that the customer paid in."""
    if "rate" not in order:
        return value
    if isinstance(value, list):
        return [presented(each, order) for each in value]
    if not isinstance(value, dict):
        return value
    if "shopMoney" in value:
        return value | {"presentmentMoney": {"amount": str(_rounded(amount_of(value) * order["rate"]))}}
    return {name: presented(each, order) for name, each in value.items()}


def _suggested_refund(order, refundLineItems, refundShipping, suggestFullRefund, **_options):
    """It starts with gift cards, and names only the payments that it needs."""
    everything = [(each, each["refundableQuantity"]) for each in order["lines"]]
    items = everything if suggestFullRefund else _items(order, refundLineItems or [])
    delivery = _delivery_left(order) if refundShipping else (0, 0)
    total = left = _gross(order, *delivery) + sum(_gross(order, *_worth(*item)) for item in items)
    left -= min(amount_of(order["totalOutstandingSet"]), 0) if suggestFullRefund else 0
    suggested = []
    for parent, most in sorted(_refundable(order), key=lambda pair: pair[0]["gateway"] != "gift_card"):
        if part := min(most, left):
            amounts = {"amountSet": money(part), "maximumRefundableSet": money(most)}
            suggested.append({"gateway": parent["gateway"], "parentTransaction": parent, **amounts})
            left -= part
    shipping = {"amountSet": money(delivery[0]), "taxSet": money(delivery[1])}
    quote = {"amountSet": money(total), "shipping": shipping, "suggestedTransactions": suggested}
    return presented(quote, order)


def _refundable(order):
    """Each payment of which something is left, and how much."""
    refunds = [
        each for each in order["transactions"] if each["kind"] == "REFUND" and each["status"] != "FAILURE"
    ]
    paid = [each for each in order["transactions"] if (each["kind"], each["status"]) == ("SALE", "SUCCESS")]
    left = (
        _amount(parent)
        - sum(_amount(each) for each in refunds if each.get("parentId", paid[0]["id"]) == parent["id"])
        for parent in paid
    )
    return [(parent, most) for parent, most in zip(paid, left, strict=True) if most > 0]


def _delivery_left(order):
    price = sum(amount_of(each["discountedPriceSet"]) for each in order["shippingLines"])
    taxes = sum(amount_of(due["priceSet"]) for each in order["shippingLines"] for due in each["taxLines"])
    for each in (each for refund in order["refunds"] for each in refund["refundShippingLines"]):
        price, taxes = price - amount_of(each["subtotalAmountSet"]), taxes - amount_of(each["taxAmountSet"])
    return price, taxes


def _items(order, asked):
    lines = {each["id"]: each for each in order["lines"]}
    if any(not 0 < each["quantity"] <= lines[each["lineItemId"]]["refundableQuantity"] for each in asked):
        raise _UserError("Quantity cannot refund more items than were purchased")
    return [(lines[each["lineItemId"]], each["quantity"]) for each in asked]


def _worth(item, quantity):
    """The subtotal and the tax of some of a line's units."""
    subtotal = item["quantity"] * amount_of(item["originalUnitPriceSet"])
    subtotal -= sum(amount_of(each["allocatedAmountSet"]) for each in item["discountAllocations"])
    taxes = sum(amount_of(each["priceSet"]) for each in item["taxLines"])
    return tuple(_rounded(Decimal(each) * quantity / item["quantity"]) for each in (subtotal, taxes))


def _added_lines(draft):
    """No discount of the order reaches them. They are taxed like its first line."""
    order, lines = draft["order"], []
    for each in draft["added"].values():
        variant, off = each["variant"], _rounded(each["off"] * each["quantity"])
        net = Decimal(variant["price"]) * each["quantity"] - off
        percents = [Decimal(str(due["ratePercentage"])) for due in order["lines"][0]["taxLines"]]
        taxes = [
            tax(_rounded(net * percent / (100 + percent * order["taxesIncluded"])), float(percent))
            for percent in percents
        ]
        manual = discount(off) | {"discountApplication": {"__typename": "ManualDiscountApplication"}}
        fields = {"discounts": [manual] if off else [], "taxes": taxes, "unshipped": each["quantity"]}
        lines.append(
            line(
                variant["name"],
                each["quantity"],
                variant["price"],
                variant.get("sku"),
                variant=variant,
                **fields,
            )
        )
    return lines


def _address(given):
    """Whatever was not sent is lost."""
    if given["countryCode"] in ("US", "CA") and not given.get("provinceCode"):
        raise _UserError("Select a state / province")
    address = {name: given.get(name) or None for name in ADDRESS}
    name = " ".join(filter(None, [address["firstName"], address["lastName"]]))
    return address | {"name": name, "countryCodeV2": given["countryCode"], "zip": given["zip"].upper()}


def _has_stock(variant, quantity):
    is_unlimited = variant["inventoryPolicy"] == "CONTINUE" or not variant["inventoryItem"]["tracked"]
    return is_unlimited or variant["inventoryQuantity"] >= quantity


def _take_stock(variant, quantity):
    if variant and "inventoryQuantity" in variant:
        variant["inventoryQuantity"] -= quantity


def _gross(order, subtotal, taxes):
    return subtotal + (0 if order["taxesIncluded"] else taxes)


def _add(order, total, amount):
    order[total] = money(amount_of(order[total]) + amount)


def _amount(payment):
    return amount_of(payment["amountSet"])


def _rounded(amount):
    return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)


def _id_of(order):
    return f"gid://shopify/Order/{order['legacyResourceId']}"
