"""What a return is worth, what stands in its way, and which units are left to return."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import datetime

from django.utils import timezone

from assistant import Json
from assistant.gate.rivals import conflict
from assistant.models import Request, ReviewReason
from assistant.request_kinds.returns.costs import costs_of
from assistant.request_kinds.returns.reasons import TOOL, reason_of
from assistant.request_kinds.returns.statements import statement_time
from assistant.tools.declaration import Caller, Refusal, Terms
from assistant.tools.orders import own_order, reserved_units
from orders.balances import balance_of
from orders.models import Order, Reason, Remedy, Voucher, VoucherLine
from orders.rules.eligibility import Doubt, find_doubt
from orders.rules.exclusions import exclusion_of
from orders.rules.fees import kept
from orders.rules.pricing import Balance, ImpossibleReturn, Price, price_return
from orders.rules.proof import doubt_about_missing, unproved

MOST_LINES = 200
WHOLE_NUMBER = {"type": "integer", "minimum": 1, "maximum": 1_000_000}


def assess_return(
    caller: Caller,
    order_number: str,
    items: list[Json],
    reason: str = Reason.CHANGED_MIND.value,
    fit: str = "",
    comment: str = "",
) -> Terms:
    order = own_order(caller, order_number)
    quantities = Counter[int]()
    for item in items:
        quantities[item["line"]] += item["quantity"]

    def is_alike(request: Request) -> bool:
        return request.quantities == quantities and reason_of(request) == reason

    balance, price, others = price_units(caller, order, quantities, is_alike)
    asked_at = statement_time(caller, order, reason, quantities)
    costs = costs_of(caller, order, balance, price, reason)
    remedy = caller.request.remedy if caller.request else ""
    fees = costs.get("fees", {})
    credit_cents = balance.beyond_money(price.total_cents - fees.get(Remedy.REFUND, 0))
    goodwill_cents = balance.goodwill_off(price)
    return Terms(
        identity=[order.pk, sorted(quantities.items()), reason],
        order=order,
        amount_cents=price.total_cents - kept(remedy, fees.get(remedy, 0)),
        calculation={
            **priced_rows(order, price),
            **({"goodwill_cents": goodwill_cents} if goodwill_cents else {}),  # A part of what is capped.
            **costs,
            **({"credit_cents": credit_cents} if credit_cents else {}),  # If the remedy is a refund.
        },
        doubts=doubts_about(caller, order, balance, price, reason, asked_at, others),
        asked_at=asked_at,
        arguments={
            "order_number": order_number,
            "items": items,
            "reason": reason,
            **({"fit": fit} if fit and reason == Reason.CHANGED_MIND else {}),
            **({"comment": comment} if comment else {}),
        },
    )


def price_units(
    caller: Caller,
    order: Order,
    quantities: Mapping[int, int],
    is_alike: Callable[[Request], bool],
    *,
    with_delivery: bool = True,
) -> tuple[Balance, Price, list[Request]]:
    """Price units that nothing else holds. Also gives the other requests that hold some."""
    # One that rules this out, such as a cancellation, is left for the gate to name.
    wanted = Request(tool=TOOL, order=order, calculation=arguments_for(order, quantities, ""))
    pending = Request.objects.filter(order=order, state__in=Request.PENDING)
    waiting = [request for request in pending if not conflict(wanted, request)]
    own = [caller.request] if caller.request else _asked_again(caller, order, waiting, is_alike)
    others = [request for request in waiting if request not in own]
    balance = balance_of(order, reserved_units(others))
    try:
        return balance, price_return(balance, quantities, with_delivery=with_delivery), others
    except ImpossibleReturn as error:
        raise Refusal(error.code, f"{error} Tell the customer why, and offer a person.") from None


def priced_rows(order: Order, price: Price) -> Json:
    """For a calculation."""
    return {
        "items": [
            {"line": each.line, "quantity": each.quantity, "cents": each.cents} for each in price.items
        ],
        "shipping_cents": price.shipping_cents,
        "capped_cents": price.uncapped_cents - price.total_cents,
        **({"is_unpaid": True} if order.unpaid_cents else {}),  # Then that may be what caps it.
    }


def arguments_for(order: Order, quantities: Mapping[int, int], reason: str) -> Json:
    """Those of the call with which a person makes a return by hand."""
    items = [{"line": line, "quantity": count} for line, count in sorted(quantities.items()) if count]
    return {"order_number": f"{order.source}/{order.number}", "items": items, "reason": reason}


def returnable_units(order: Order, claimed: Mapping[int, Counter[int]] | None = None) -> dict[int, int]:
    """By line number, for the lines that have some. `claimed` is from `claimed_units`, if it is at hand."""
    if order.cancellation:
        return {}
    taken = (claimed or claimed_units([order.pk]))[order.pk]
    return dict(Counter({line.number: line.quantity for line in order.lines.all()}) - taken)


def claimed_units(order_ids: Collection[int]) -> dict[int, Counter[int]]:
    """By order and line: on a live voucher, or waiting for staff. Two queries, however many orders."""
    claimed = {order_id: Counter[int]() for order_id in order_ids}
    returned = VoucherLine.objects.filter(voucher__in=Voucher.objects.live().filter(order__in=order_ids))
    for order_id, line, quantity in returned.values_list("voucher__order", "line__number", "quantity"):
        claimed[order_id][line] += quantity
    for request in Request.objects.filter(order__in=order_ids, state__in=Request.PENDING):
        claimed[request.order_id or 0].update(request.quantities)
    return claimed


def _asked_again(
    caller: Caller, order: Order, waiting: Iterable[Request], is_alike: Callable[[Request], bool]
) -> list[Request]:
    """A model that asks again for what waits must find that request, not trip over the units that it holds.

    A person means other units, and so does a model once there is a card for those.
    """
    alike = [] if caller.is_a_person else list(filter(is_alike, waiting))
    return [] if alike and any(map(is_alike, order.requests.filter(state=Request.State.PROPOSED))) else alike


def doubts_about(
    caller: Caller,
    order: Order,
    balance: Balance,
    price: Price,
    reason: str,
    asked_at: datetime,
    waiting: list[Request],
) -> tuple[ReviewReason, ...]:
    journey, quantities = order.journey, Counter({item.line: item.quantity for item in price.items})
    # A customer may withdraw before the parcel arrives, which makes no date odd once it has.
    asked_on = max(timezone.localdate(asked_at), min(journey.earliest_receipt, timezone.localdate()))
    found = [find_doubt(journey, reason, asked_on, caller.rules.windows), *unproved(balance, price)]
    if reason == Reason.MISSING and Doubt.NOT_SHIPPED not in found:
        alike = reserved_units(each for each in waiting if reason_of(each) == reason)
        found.append(doubt_about_missing(balance, journey, quantities + alike, asked_on))
    doubts = [ReviewReason(doubt) for doubt in dict.fromkeys(found) if doubt]
    if reason == Reason.CHANGED_MIND and caller.rules.excluded_products:
        lines = order.lines.filter(number__in=quantities)
        if any(exclusion_of(line.sku, line.title, caller.rules.excluded_products) for line in lines):
            doubts.append(ReviewReason.EXCLUDED_PRODUCT)
    return tuple(doubts)
