from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from django.db.models import Q, prefetch_related_objects
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.integrations.shop.refresh import fetch_order, refresh_parcels
from assistant.models import Permission, Request, Rules, Withdrawal
from assistant.tools.cancelled_orders import cancelled_refund
from assistant.tools.declaration import Audience, Caller, Refusal, Result, text_schema, tool
from assistant.tools.delivery_facts import delivery_facts
from assistant.tools.kinds import facts_by_line, listed_facts
from assistant.tools.voucher_facts import details_of, sending_facts
from orders import queries
from orders.balances import balance_of
from orders.models import Line, Order, Voucher
from orders.money import plain_amount
from orders.rules.eligibility import Journey, Windows, guarantee_deadline, has_deadlines, withdrawal_deadline
from orders.rules.exclusions import exclusion_of
from orders.sql import release_connection

ORDERS_FOR_OWN_TOOLS = 100
LISTED_ORDERS = 20
ORDER_NUMBER = text_schema("", 100)


def own_order(caller: Caller, order_number: str, *, ask_the_shop: bool = False) -> Order:
    """Ask the shop only from a read tool: the others run in a transaction."""
    if caller.request and caller.request.order_id:  # A number typed loosely may fit another order by now.
        if order := queries.orders_of(caller.customer).filter(pk=caller.request.order_id).first():
            return order
        raise Refusal("order_not_found", "The order is no longer this customer's.")
    try:
        return queries.find_order(caller.customer, order_number)
    except queries.OrderNotFound:
        if ask_the_shop and fetch_order(caller.customer, order_number):
            return own_order(caller, order_number)
        raise Refusal("order_not_found", "This customer has no order with this number.") from None
    except queries.AmbiguousOrder as error:
        message = "Several of the customer's orders fit; ask which one."
        raise Refusal("ambiguous_order", message, order_numbers=error.numbers) from None


def reserved_units(requests: Iterable[Request]) -> Counter[int]:
    """A request that waits or is under way holds its units. A mere proposal holds none."""
    waiting = (request for request in requests if request.state in Request.PENDING)
    return sum((Counter(request.quantities) for request in waiting), Counter())


def cancellation_among(requests: Iterable[Request]) -> Request | None:
    """One that waits, is under way or is done. No unit of its order can then be returned."""
    holding = (*Request.PENDING, Request.State.COMPLETED)
    return next((each for each in requests if each.state in holding and each.is_whole_order), None)


@tool(
    "List recent orders and their items, if no record has the right one.",
    permission=Permission.READ,
    label=_("Looking through your orders"),
    audience=Audience.CUSTOMERS | Audience.TOKENS,
)
def list_orders(caller: Caller) -> Json:
    orders = queries.orders_of(caller.customer)
    recent = list(orders.prefetch_related("lines")[:LISTED_ORDERS])
    hints = _returns_in(recent)
    return {
        "orders": [summary_of(order) | {"items": _items(order)} | hints[order.pk] for order in recent],
        "older_orders": orders.count() - LISTED_ORDERS if len(recent) == LISTED_ORDERS else 0,
    }


@tool(
    "Show an order's card; get its tracking link, arrival date, address, deadlines, returns and lines. If "
    "cut, page with from_line.",
    permission=Permission.READ,
    parameters={"order_number": ORDER_NUMBER, "from_line": {"type": "integer", "minimum": 1}},
    optional=["from_line"],
    label=_("Looking up your order"),
    audience=Audience.CUSTOMERS | Audience.TOKENS,
)
def lookup_order(caller: Caller, order_number: str, from_line: int = 1) -> Result:
    """A page is as long as the model's context allows: the harness cuts the list, and says so."""
    order = own_order(caller, order_number, ask_the_shop=True)
    if from_line == 1 and refresh_parcels(order):
        order = own_order(caller, order_number)
    details = _details(caller, order)
    if from_line == 1:
        return Result(details, order)
    if lines := [line for line in details["lines"] if line["line"] >= from_line]:
        return Result(summary_of(order) | {"lines": lines})
    last = max((line["line"] for line in details["lines"]), default=0)
    raise Refusal("unknown_line", f"The order's last line is {last}.")


def _details(caller: Caller, order: Order) -> Json:
    theirs = Request.objects.filter(order=order, customer=caller.customer)
    standing = theirs.exclude(state__in=[Request.State.CANCELLED, Request.State.EXPIRED])
    requests = list(standing.order_by("proposed_at"))
    prefetch_related_objects([each for each in requests if each.voucher_id], "voucher__lines")
    balance, of_kinds = balance_of(order, reserved_units(requests)), facts_by_line(order, caller.rules)
    journey, cancellation = order.journey, cancellation_among(requests)
    details = {
        "delivered_on": journey.delivered_on and journey.delivered_on.isoformat(),
        "tracking_numbers": [each.tracking_number for each in order.shipments.all() if each.tracking_number],
        **delivery_facts(order, caller.rules, cancellation),
        "shipping": plain_amount(order.shipping_cents, order.currency),
        "lines": [
            {
                "line": line.number,
                "sku": line.sku,
                "title": line.name,
                "quantity": line.quantity,
                "returnable_quantity": 0 if cancellation else balance.lines[line.number].returnable,
                "paid": plain_amount(line.paid_cents, order.currency),
                **exclusion_facts(line, caller.rules),
                **of_kinds[line.number],
            }
            for line in order.lines.all()
            if line.quantity
        ],
        "deadlines": _deadlines(journey, caller.rules.windows),
        "returns": [],
        **listed_facts(requests, partial(details_of, order=order, rules=caller.rules)),
        **sending_facts(requests, caller.rules),
    }
    if order.shop_refunds_cents:
        details["refunded_by_shop"] = plain_amount(order.shop_refunds_cents, order.currency)
    if order.cancellation or order.status == Order.Status.CANCELLED:
        details["refund"] = cancelled_refund(order)
    if order.given_back_cents:
        details["given_back_for_exchanges"] = plain_amount(order.given_back_cents, order.currency)
    if order.unpaid_cents:
        details["unpaid"] = plain_amount(order.unpaid_cents, order.currency)
    if waiting := [each for each in Withdrawal.about(order) if each.is_waiting and not each.is_possible]:
        details["withdrawal_with_staff_since"] = timezone.localdate(waiting[0].stated_at).isoformat()
    return summary_of(order) | details


def customer_order(caller: Caller, order_number: str) -> Json:
    """For a shop's own tools: what `lookup_order` gives. It calls no shop: a lock may be held."""
    with _briefly_connected():
        return _details(caller, own_order(caller, order_number))


def customer_orders(caller: Caller) -> list[Json]:
    """For a shop's own tools: the latest orders first, each as `list_orders` gives it."""
    with _briefly_connected():
        recent = queries.orders_of(caller.customer).prefetch_related("lines")[:ORDERS_FOR_OWN_TOOLS]
        return [summary_of(order) | {"items": _items(order)} for order in recent]


@contextmanager
def _briefly_connected() -> Iterator[None]:
    """The tool may go on to wait for the network."""
    try:
        yield
    finally:
        release_connection()


def summary_of(order: Order) -> Json:
    return {
        "order_number": order.number,
        "status": order.status,
        "ordered_on": order.ordered_on.isoformat(),
        "total": plain_amount(order.total_cents, order.currency),
        "currency": order.currency,
    }


def _returns_in(orders: list[Order]) -> dict[int | None, Json]:
    """By order, just enough to tell which one a question on a label or a refund is about."""
    hints: dict[int | None, Json] = {
        order.pk: {"has_refunds": True} if order.shop_refunds_cents else {} for order in orders
    }
    waits = Q(state=Request.State.AWAITING_APPROVAL) & ~Q(remedy="")
    standing = Request.objects.filter(waits | Q(voucher__isnull=False), order__in=orders)
    for order_id, state in standing.values_list("order", "voucher__state"):
        if state not in Voucher.VOID:
            hints[order_id]["has_refunds" if state == Voucher.State.SETTLED else "has_open_return"] = True
    return hints


def _items(order: Order) -> list[Json]:
    lines = (line for line in order.lines.all() if line.quantity)
    return [{"line": line.number, "title": line.name, "quantity": line.quantity} for line in lines]


def exclusion_facts(line: Line, rules: Rules) -> Json:
    ground = exclusion_of(line.sku, line.title, rules.excluded_products)
    return {"staff_decide_a_change_of_mind": ground} if ground else {}


def _deadlines(journey: Journey, windows: Windows) -> Json:
    if not has_deadlines(journey, timezone.localdate(), windows):
        periods = {"changed_mind_days": windows.withdrawal_days, "fault_months": windows.guarantee_months}
        return {"changed_mind": None, "fault": None, "counted_from": "delivery, not yet recorded"} | periods
    return {
        "changed_mind": withdrawal_deadline(journey, windows).isoformat(),
        "fault": guarantee_deadline(journey, windows).isoformat(),
        "counted_from": "delivery" if journey.delivered_on else "order",
    }
