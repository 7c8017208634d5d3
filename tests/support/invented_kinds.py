"""Request kinds that only the tests have. Nothing in the product names them."""

from django import forms
from django.db import connection

from assistant.tools import Terms
from assistant.tools.declaration import object_schema, text_schema
from assistant.tools.kinds import RequestKind
from assistant.tools.orders import ORDER_NUMBER, own_order
from orders.actions.vouchers import issue_voucher


class Cancellation(RequestKind):
    name, title, description = "cancel_purchase", "Cancellation", "Propose to cancel an order."
    parameters = {"order_number": ORDER_NUMBER}

    def assess(self, caller, order_number):
        order = own_order(caller, order_number)
        return Terms(order=order, amount_cents=order.paid_cents)

    def run(self, caller, request):
        return {}

    def conflicts_with(self, request, other):
        return True

    def is_withdrawal(self, request):
        return True


class AddressForm(forms.Form):
    street = forms.CharField(label="Street", max_length=50)
    country = forms.ChoiceField(label="Country", choices=[("FR", "France"), ("BE", "Belgium")])


class Move(RequestKind):
    name, title, description = "move_parcel", "New address", "Propose another address."
    parameters = {"order_number": ORDER_NUMBER, "street": text_schema("", 50), "country": text_schema("", 2)}
    form_class, kept_arguments = AddressForm, ["country"]
    labels = {"street": "New address"}
    review_reasons = {"abroad": "It would go to another country"}
    sent = []

    def assess(self, caller, order_number, street, country):
        doubts = [] if country == "FR" else ["abroad"]
        return Terms(order=own_order(caller, order_number), calculation={"was": "1 Old Lane"}, doubts=doubts)

    def calls_out(self, request):
        return True

    def run(self, caller, request):
        self.sent.append((request.arguments["street"], connection.in_atomic_block))
        return {}

    def details(self, request):
        return [("Old address", request.calculation["was"]), ("New address", request.arguments["street"])]


class Swap(RequestKind):
    name, title, description = "swap_items", "Exchange", "Propose an exchange."
    _ITEM = {"line": {"type": "integer"}, "quantity": {"type": "integer"}}
    parameters = {
        "order_number": ORDER_NUMBER,
        "items": {"type": "array", "items": object_schema(_ITEM)},
        "size": text_schema("", 10),
    }
    difference = "-1.20"

    def assess(self, caller, order_number, items, size):
        order = own_order(caller, order_number)
        priced = [item | {"cents": order.lines.get(number=item["line"]).paid_cents} for item in items]
        cents = sum(item["cents"] for item in priced)
        return Terms(order=order, amount_cents=cents, calculation={"items": priced, "gap": self.difference})

    def run(self, caller, request):
        request.voucher = issue_voucher(
            request.order,
            request.quantities,
            reason="changed_mind",
            remedy="replacement",
            idempotency_key=str(request.pk),
            actor=caller.actor,
        )
        return {"voucher_code": request.voucher.code}

    def api_fields(self, request):
        return {"difference": request.calculation["gap"]}


class MatchForm(forms.Form):
    seen_at = forms.CharField(label="Where did you see it?", max_length=50)


class Match(RequestKind):
    """It has an amount, a line, and a field that bears on neither."""

    name, title, description = "match_offer", "Alignement de prix", "Propose a price match."
    parameters = {"order_number": ORDER_NUMBER, "line": {"type": "integer"}, "seen_at": text_schema("", 200)}
    form_class, labels = MatchForm, {"seen_at": "Where did you see it?"}

    def assess(self, caller, order_number, line, seen_at):
        order = own_order(caller, order_number)
        cents = order.lines.get(number=line).paid_cents // 10
        items = [{"line": line, "quantity": 1, "cents": cents}]
        return Terms(order=order, amount_cents=cents, calculation={"items": items})

    def run(self, caller, request):
        return {}
