from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.models import QuerySet, prefetch_related_objects
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant import hours
from assistant.llm.types import Json
from assistant.models import Permission, Request, Withdrawal
from assistant.shop.refresh import fetch_order
from assistant.tools.declaration import Audience, Caller, Refusal, Result, text_schema, tool
from orders import queries
from orders.balances import balance_of
from orders.models import Line, Order
from orders.money import plain_amount
from orders.precompiled import precompiled
from orders.progress import progress_of
from orders.rules.eligibility import guarantee_deadline, withdrawal_deadline
from orders.rules.exclusions import exclusion_of

ORDERS_FOR_OWN_TOOLS = 100
LISTED_ORDERS = 20
ORDER_NUMBER = text_schema("As the customer typed it, or as list_orders gave it.", 100)


def own_order(caller: Caller, order_number: str, *, ask_the_shop: bool = False) -> Order:
    """Ask the shop only from a read tool: the others run in a transaction."""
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
    """A request that waits for staff holds its units. A mere proposal holds none."""
    waiting = (request for request in requests if request.state == Request.State.AWAITING_APPROVAL)
    return sum((Counter(request.quantities) for request in waiting), Counter())


@tool(
    "List the customer's most recent orders and their items. Use it when they give no order number.",
    permission=Permission.READ,
    label=_("Looking through your orders"),
    audience=Audience.CUSTOMERS | Audience.TOKENS,
)
def list_orders(caller: Caller) -> Json:
    orders = queries.orders_of(caller.customer)
    recent = list(orders.prefetch_related("lines")[:LISTED_ORDERS])
    return {
        "orders": [_summary(order) | {"items": _items(order)} for order in recent],
        "older_orders": orders.count() - LISTED_ORDERS if len(recent) == LISTED_ORDERS else 0,
    }


@tool(
    "Get one of the customer's orders: status, tracking, numbered lines with the quantity that can still "
    "be returned, return deadlines, and where earlier returns stand. "
    "The customer is shown a card of the order.",
    permission=Permission.READ,
    parameters={"order_number": ORDER_NUMBER},
    label=_("Looking up your order"),
    audience=Audience.CUSTOMERS | Audience.TOKENS,
)
def lookup_order(caller: Caller, order_number: str) -> Result:
    order = own_order(caller, order_number, ask_the_shop=True)
    return Result(_details(caller, order), order)


@precompiled
def _requests_for(order_id: int, customer_id: int) -> QuerySet[Request]:
    theirs = Request.objects.filter(order=order_id, customer=customer_id)
    standing = theirs.exclude(state__in=[Request.State.CANCELLED, Request.State.EXPIRED])
    return standing.select_related("voucher").order_by("proposed_at")


def _details(caller: Caller, order: Order) -> Json:
    requests = _requests_for(order.pk, caller.customer.pk)
    prefetch_related_objects(requests, "voucher__lines")
    balance = balance_of(order, reserved_units(requests))
    journey, windows = order.journey, caller.rules.windows
    details = {
        "delivered_on": journey.delivered_on and journey.delivered_on.isoformat(),
        "tracking_numbers": [each.tracking_number for each in order.shipments.all() if each.tracking_number],
        "shipping": plain_amount(order.shipping_cents, order.currency),
        "lines": [
            {
                "line": line.number,
                "sku": line.sku,
                "title": line.name,
                "quantity": line.quantity,
                "returnable_quantity": balance.lines[line.number].returnable,
                "paid": plain_amount(line.paid_cents, order.currency),
                **_exclusion(caller, line),
            }
            for line in order.lines.all()
            if line.quantity
        ],
        "deadlines": {
            "changed_mind": withdrawal_deadline(journey, windows).isoformat(),
            "fault": guarantee_deadline(journey, windows).isoformat(),
            "counted_from": "delivery" if journey.delivered_on else "order",
        },
        "returns": [_return(request) for request in requests],
    }
    if order.unpaid_cents:
        details["unpaid"] = plain_amount(order.unpaid_cents, order.currency)
    if waiting := [each for each in Withdrawal.about(order) if each.is_waiting and not each.is_possible]:
        details["withdrawal_with_staff_since"] = timezone.localdate(waiting[0].stated_at).isoformat()
    return _summary(order) | details


def customer_order(caller: Caller, order_number: str) -> Json:
    """For a shop's own tools: what `lookup_order` gives. It calls no shop: a lock may be held."""
    with _briefly_connected():
        return _details(caller, own_order(caller, order_number))


def customer_orders(caller: Caller) -> list[Json]:
    """For a shop's own tools: the latest orders first, each as `list_orders` gives it."""
    with _briefly_connected():
        recent = queries.orders_of(caller.customer).prefetch_related("lines")[:ORDERS_FOR_OWN_TOOLS]
        return [_summary(order) | {"items": _items(order)} for order in recent]


@contextmanager
def _briefly_connected() -> Iterator[None]:
    """The tool may go on to wait for the network."""
    try:
        yield
    finally:
        if not connection.in_atomic_block:
            connection.close()


def _summary(order: Order) -> Json:
    return {
        "order_number": order.number,
        "status": order.status,
        "ordered_on": order.ordered_on.isoformat(),
        "total": plain_amount(order.total_cents, order.currency),
        "currency": order.currency,
    }


def _items(order: Order) -> list[Json]:
    lines = (line for line in order.lines.all() if line.quantity)
    return [{"line": line.number, "title": line.name, "quantity": line.quantity} for line in lines]


def _exclusion(caller: Caller, line: Line) -> Json:
    ground = exclusion_of(line.sku, line.title, caller.rules.excluded_products)
    return {"staff_decide_a_change_of_mind": ground} if ground else {}


def _return(request: Request) -> Json:
    return {
        "state": request.state,
        "amount": request.amount,
        "remedy": request.remedy or None,
        "voucher_code": request.voucher_code,
        **({"staff_reason": request.staff_reason} if request.staff_reason else {}),
        "items": [{"line": line, "quantity": quantity} for line, quantity in request.quantities.items()],
        **({"progress": progress_of(request.voucher)} if request.voucher else {}),
        **_promise(request),
    }


def _promise(request: Request) -> Json:
    if not (request.is_open and request.decide_by):
        return {}
    return {"decide_by": hours.written(request.decide_by), "is_overdue": request.decide_by < timezone.now()}
