"""The customer's latest orders, which a language model is given unasked so that a return needs no lookup."""

from collections import Counter

from django.conf import settings
from django.db.models import prefetch_related_objects

from assistant import Json
from assistant.harness.model_choice import has_language_model
from assistant.harness.sizes import estimate
from assistant.models import Permission, Request, Rules
from assistant.tools.kinds import kind_of
from assistant.tools.orders import (
    cancellation_among,
    exclusion_facts,
    list_orders,
    lookup_order,
    reserved_units,
    summary_of,
)
from assistant.tools.voucher_facts import sending_facts
from orders.models import Customer, Line, Order, Shipment, Voucher, VoucherLine
from orders.money import plain_amount
from orders.queries import orders_of

MOST_ORDERS, MOST_LINES, MOST_RETURNS = 5, 20, 5
FEW_ORDERS, FEW_LINES = 3, 3
TITLE_CHARACTERS = 80
# For the orders and their lines.
ROOM_TOKENS = 600
CONTEXT_SHARE = 0.05
_STOPPED = {"earlier_orders_record": "no longer kept up to date"}


def orders_news(customer: Customer | None, rules: Rules, told: Json | None) -> Json:
    """For the content of a turn's first entry, unless the model has been told the same already."""
    # Where a shop has its customers agree to a lookup, or allows none, this would be a way around it.
    may_read = all(tool.permission(rules) == Permission.READ for tool in (list_orders, lookup_order))
    record = _record(customer, rules) if customer and may_read and has_language_model() else None
    record = record or (told and _STOPPED)
    return {} if record == told else {"orders": record}


def _record(customer: Customer, rules: Rules) -> Json | None:
    found = list(orders_of(customer)[: MOST_ORDERS + 1])  # One more says whether they need counting.
    if not (orders := found[:MOST_ORDERS]):
        return None
    lines = list(Line.objects.filter(order__in=orders))
    shipments = list(Shipment.objects.filter(order__in=orders))
    # A proposal commits to nothing, and the model would be told all the orders again for each.
    confirmed = Request.objects.filter(customer=customer, order__in=orders, state__in=Request.CONFIRMED)
    requests = list(confirmed.order_by("proposed_at"))
    on_vouchers = VoucherLine.objects.filter(voucher__order__in=orders).exclude(
        voucher__state__in=Voucher.VOID
    )
    returned = Counter[int]()
    for line_id, quantity in on_vouchers.values_list("line", "quantity"):
        returned[line_id] += quantity
    told: dict[Order, Json] = {}
    for order in orders:
        own = [each for each in requests if each.order_id == order.pk]
        reserved = reserved_units(own)
        bought = [line for line in lines if line.order_id == order.pk and line.quantity]
        taken = {line.pk: returned[line.pk] + reserved[line.number] for line in bought}
        if cancellation_among(own):
            taken = {line.pk: line.quantity for line in bought}
        parcels = [each for each in shipments if each.order_id == order.pk]
        told[order] = _order_facts(order, parcels, bought, taken, rules)
    _trim(told)

    by_id = {order.pk: order for order in told}
    returns = [each for each in requests if each.order_id in by_id]
    latest = returns[-MOST_RETURNS:]
    prefetch_related_objects(latest, "voucher__lines", "voucher__remainders")
    for request in returns:
        request.order = order = by_id[request.order_id or 0]
        kind, facts = kind_of(request), told[order]
        if request in latest:
            facts.setdefault(kind.listed_under, []).append(kind.facts(request))
        else:
            facts[f"earlier_{kind.listed_under}"] = facts.get(f"earlier_{kind.listed_under}", 0) + 1
    older = (len(orders) if found == orders else customer.orders.count()) - len(told)
    return {"orders": list(told.values()), "older_orders": older} | sending_facts(latest, rules)


def _order_facts(
    order: Order, shipments: list[Shipment], lines: list[Line], taken: dict[int, int], rules: Rules
) -> Json:
    """With the names that `lookup_order` uses, and nothing that goes without saying."""
    facts = summary_of(order)
    if delivered_on := order.journey_of(shipments).delivered_on:
        facts["delivered_on"] = delivered_on.isoformat()
    facts["lines"] = []
    for line in lines[:MOST_LINES]:
        left = max(line.quantity - taken[line.pk], 0)
        facts["lines"].append(
            {
                "line": line.number,
                "title": _shortened(line.name),
                "quantity": line.quantity,
                **({"returnable_quantity": left} if taken[line.pk] else {}),
                "paid": plain_amount(line.paid_cents, order.currency),
                **exclusion_facts(line, rules),
            }
        )
    return facts | ({"more_lines": len(lines) - MOST_LINES} if len(lines) > MOST_LINES else {})


def _trim(told: dict[Order, Json]) -> None:
    """First the oldest orders give way, then the last lines of the longest, so that it crowds none out."""
    room = min(ROOM_TOKENS, settings.CONTEXT_TOKENS * CONTEXT_SHARE)
    while estimate(list(told.values())) > room:
        longest = max(reversed(told.values()), key=lambda facts: len(facts["lines"]))
        if len(told) <= FEW_ORDERS and len(longest["lines"]) > FEW_LINES:
            longest["lines"].pop()
            longest["more_lines"] = longest.get("more_lines", 0) + 1
        elif len(told) > 1:
            told.popitem()
        else:
            return


def _shortened(name: str) -> str:
    """Its end is kept, where the size or the colour is."""
    half = TITLE_CHARACTERS // 2
    return name if len(name) <= TITLE_CHARACTERS else f"{name[:half]}…{name[-half:]}"
