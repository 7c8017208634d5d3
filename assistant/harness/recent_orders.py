"""The customer's latest orders, which a language model is given unasked so that a return needs no lookup."""

from collections.abc import Iterable

from django.conf import settings
from django.db.models import Count, QuerySet

from assistant.harness.model_choice import has_language_model
from assistant.harness.sizes import estimate
from assistant.llm.types import Json
from assistant.models import Permission, Request, Rules
from assistant.tools.orders import exclusion_facts, list_orders, lookup_order, reserved_units, summary_of
from assistant.tools.return_facts import return_facts, sending_facts
from orders.balances import balance_of
from orders.models import Customer, Line, Order, Shipment, Voucher
from orders.money import plain_amount
from orders.precompiled import as_prefetched, precompiled
from orders.queries import orders_of
from orders.rules.pricing import Balance

MOST_ORDERS = 5
MOST_LINES = 10
MOST_RETURNS = 5
TITLE_CHARACTERS = 80
# For the orders and their lines. The latest order is given whatever it takes.
ROOM_TOKENS = 500
CONTEXT_SHARE = 0.05
_STOPPED = {"earlier_orders_record": "no longer kept up to date"}


def orders_news(customer: Customer | None, rules: Rules, told: Json | None) -> Json:
    """For the content of a turn's first entry, unless the model has been told the same already."""
    # Where a shop has its customers agree to a lookup, or allows none, this would be a way around it.
    may_read = all(tool.permission(rules) == Permission.READ for tool in (list_orders, lookup_order))
    if customer and may_read and has_language_model():
        record = _record(customer, rules)
    elif told:
        record = _STOPPED
    else:
        return {}
    return {} if record == told else {"orders": record}


def _record(customer: Customer, rules: Rules) -> Json:
    orders = _recent(customer.pk)
    if not orders:
        return {"orders": [], "older_orders": 0}
    lines, shipments, requests = _lines(customer.pk), _shipments(customer.pk), _confirmed(customer.pk)
    with_vouchers = _with_vouchers(customer.pk)
    room = min(ROOM_TOKENS, settings.CONTEXT_TOKENS * CONTEXT_SHARE)
    told: dict[Order, Json] = {}
    for order in orders:
        as_prefetched(
            order,
            lines=[each for each in lines if each.order_id == order.pk],
            shipments=[each for each in shipments if each.order_id == order.pk],
        )
        reserved = reserved_units(each for each in requests if each.order_id == order.pk)
        balance = balance_of(order, reserved) if reserved or order.pk in with_vouchers else None
        facts = _order_facts(order, balance, rules)
        room -= estimate(facts)
        if room < 0 and told:
            break
        told[order] = facts

    by_id = {order.pk: order for order in told}
    returns = [each for each in requests if each.order_id in by_id]
    for request in returns:
        request.order = by_id[request.order_id]
        facts = told[request.order]
        if request in returns[-MOST_RETURNS:]:
            facts.setdefault("returns", []).append(return_facts(request))
        else:
            facts["earlier_returns"] = facts.get("earlier_returns", 0) + 1
    older = (_count(customer.pk).get() if len(orders) == MOST_ORDERS else len(orders)) - len(told)
    return {"orders": list(told.values()), "older_orders": older} | sending_facts(returns, rules)


def _order_facts(order: Order, balance: Balance | None, rules: Rules) -> Json:
    """With the names that `lookup_order` uses, and nothing that goes without saying."""
    facts = summary_of(order)
    if order.delivered_on:
        facts["delivered_on"] = order.delivered_on.isoformat()
    lines, facts["lines"] = [line for line in order.lines.all() if line.quantity], []
    for line in lines[:MOST_LINES]:
        left = balance.lines[line.number].returnable if balance else line.quantity
        facts["lines"].append(
            {
                "line": line.number,
                "title": _shortened(line.name),
                "quantity": line.quantity,
                **({"returnable_quantity": left} if left != line.quantity else {}),
                "paid": plain_amount(line.paid_cents, order.currency),
                **exclusion_facts(line, rules),
            }
        )
    return facts | ({"more_lines": len(lines) - MOST_LINES} if len(lines) > MOST_LINES else {})


def _shortened(name: str) -> str:
    """Its end is kept, where the size or the colour is."""
    half = TITLE_CHARACTERS // 2
    return name if len(name) <= TITLE_CHARACTERS else f"{name[:half]}…{name[-half:]}"


def _latest(customer_id: int) -> QuerySet[Order]:
    return orders_of(customer_id)[:MOST_ORDERS]


_recent = precompiled(_latest)


@precompiled
def _count(customer_id: int) -> Iterable[int]:
    theirs = Order.objects.filter(customer=customer_id).values("customer")
    return theirs.annotate(count=Count("pk")).values_list("count", flat=True)


@precompiled
def _with_vouchers(customer_id: int) -> Iterable[int]:
    recent = _latest(customer_id).values("pk")
    return Voucher.objects.live().filter(order__in=recent).values_list("order", flat=True)


@precompiled
def _lines(customer_id: int) -> QuerySet[Line]:
    return Line.objects.filter(order__in=_latest(customer_id).values("pk"))


@precompiled
def _shipments(customer_id: int) -> QuerySet[Shipment]:
    return Shipment.objects.filter(order__in=_latest(customer_id).values("pk"))


@precompiled
def _confirmed(customer_id: int) -> QuerySet[Request]:
    """A proposal commits to nothing, and the model would be told all the orders again for each."""
    theirs = Request.objects.filter(customer=customer_id, order__in=_latest(customer_id).values("pk"))
    return theirs.filter(state__in=Request.CONFIRMED).select_related("voucher").order_by("proposed_at")
