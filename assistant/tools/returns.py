"""The tool that moves money. The model names units and a reason; code does the rest."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.models import Fit, Permission, Request, ReviewReason
from assistant.tools.declaration import Audience, Caller, Refusal, Terms, object_schema, tool
from assistant.tools.orders import ORDER_NUMBER, own_order, reserved_units
from assistant.tools.statements import statement_time
from orders.actions.vouchers import issue_voucher
from orders.balances import balance_of
from orders.models import Order, Reason, Voucher, VoucherLine
from orders.queries import orders_of
from orders.rules.eligibility import Doubt, find_doubt
from orders.rules.exclusions import exclusion_of
from orders.rules.pricing import Balance, ImpossibleReturn, Price, price_return
from orders.rules.proof import doubt_about_missing, unproved

MOST_LINES = 200
_WHOLE_NUMBER = {"type": "integer", "minimum": 1, "maximum": 1_000_000}


def assess_return(
    caller: Caller,
    order_number: str,
    items: list[Json],
    reason: str = Reason.CHANGED_MIND.value,
    fit: str = "",
    comment: str = "",
) -> Terms:
    order = _stored_order(caller, caller.request) if caller.request else own_order(caller, order_number)
    quantities = Counter[int]()
    for item in items:
        quantities[item["line"]] += item["quantity"]

    waiting = list(Request.objects.filter(order=order, state=Request.State.AWAITING_APPROVAL))
    own = [caller.request] if caller.request else _asked_again(caller, order, waiting, quantities, reason)
    others = [request for request in waiting if request not in own]
    balance = balance_of(order, reserved_units(others))
    try:
        price = price_return(balance, quantities)
    except ImpossibleReturn as error:
        raise Refusal(error.code, f"{error} Tell the customer why, and offer a person.") from None

    asked_at = statement_time(caller, order, reason, quantities)
    credit_cents = balance.beyond_money(price.total_cents)
    return Terms(
        identity=[order.pk, sorted(quantities.items()), reason],
        order=order,
        amount_cents=price.total_cents,
        calculation={
            "items": [
                {"line": each.line, "quantity": each.quantity, "cents": each.cents} for each in price.items
            ],
            "shipping_cents": price.shipping_cents,
            "capped_cents": price.uncapped_cents - price.total_cents,
            **({"is_unpaid": True} if order.unpaid_cents else {}),  # Then that may be what caps it.
            **({"credit_cents": credit_cents} if credit_cents else {}),  # If the remedy is a refund.
        },
        doubts=_doubts(caller, order, balance, price, reason, asked_at, others),
        asked_at=asked_at,
        arguments={
            "order_number": order_number,
            "items": items,
            "reason": reason,
            **({"fit": fit} if fit and reason == Reason.CHANGED_MIND else {}),
            **({"comment": comment} if comment else {}),
        },
    )


@tool(
    "Propose a return from one order, or show its card again. Code prices it; the customer confirms and "
    "picks a remedy.",
    permission=Permission.CONFIRM,
    parameters={
        "order_number": ORDER_NUMBER,
        "items": {
            "type": "array",
            "minItems": 1,
            "maxItems": MOST_LINES,
            "items": object_schema({"line": _WHOLE_NUMBER, "quantity": _WHOLE_NUMBER}),
        },
        "reason": {"type": "string", "enum": Reason.values, "description": "Omit if none is given."},
        "fit": {"type": "string", "enum": Fit.values},
        "comment": {"type": "string", "description": "The customer's words.", "maxLength": 1000},
    },
    optional=["reason", "fit", "comment"],
    label=_("Preparing your return"),
    assess=assess_return,
    audience=Audience.CUSTOMERS | Audience.TOKENS,
)
def create_return_voucher(caller: Caller, **_arguments: object) -> Json:
    request = caller.request
    assert request and request.order, "The gate runs a confirm tool only through its request."
    request.voucher = issue_voucher(
        request.order,
        request.quantities,
        reason=request.arguments["reason"],
        remedy=request.remedy,
        amount_cents=request.amount_cents,
        idempotency_key=str(request.pk),
        actor=caller.actor,
        asked_at=request.asked_at,
        language=_language_of(request),
        sending_days=caller.rules.sending_days,
        keep_under_cents=caller.rules.keep_under_cents if request.currency == caller.rules.currency else 0,
    )
    return {"voucher_code": request.voucher.code}


def returnable_units(order: Order, claimed: Mapping[int, Counter[int]] | None = None) -> dict[int, int]:
    """By line number, for the lines that have some. `claimed` is from `claimed_units`, if it is at hand."""
    taken = (claimed or claimed_units([order.pk]))[order.pk]
    return dict(Counter({line.number: line.quantity for line in order.lines.all()}) - taken)


def claimed_units(order_ids: Collection[int]) -> dict[int, Counter[int]]:
    """By order and line: on a live voucher, or waiting for staff. Two queries, however many orders."""
    claimed = {order_id: Counter[int]() for order_id in order_ids}
    returned = VoucherLine.objects.filter(voucher__in=Voucher.objects.live().filter(order__in=order_ids))
    for order_id, line, quantity in returned.values_list("voucher__order", "line__number", "quantity"):
        claimed[order_id][line] += quantity
    for request in Request.objects.filter(order__in=order_ids, state=Request.State.AWAITING_APPROVAL):
        claimed[request.order_id or 0].update(request.quantities)
    return claimed


def _language_of(request: Request) -> str:
    asked_in = request.conversation or request.withdrawals.first()
    return asked_in.language if asked_in else ""


def _stored_order(caller: Caller, request: Request) -> Order:
    """By id, since a number typed loosely may fit another order by now. It must still be the customer's."""
    if order := orders_of(caller.customer).filter(requests=request).first():
        return order
    raise Refusal("order_not_found", "The order is no longer this customer's.")


def _asked_again(
    caller: Caller, order: Order, waiting: Iterable[Request], quantities: dict[int, int], reason: str
) -> list[Request]:
    """A model that asks again for what waits must find that request, not trip over the units that it holds.

    A person means other units, and so does a model once there is a card for those.
    """

    def is_alike(request: Request) -> bool:
        return request.quantities == quantities and request.arguments.get("reason") == reason

    alike = [] if caller.is_a_person else list(filter(is_alike, waiting))
    return [] if alike and any(map(is_alike, order.requests.filter(state=Request.State.PROPOSED))) else alike


def _doubts(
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
        alike = reserved_units(each for each in waiting if each.arguments.get("reason") == reason)
        found.append(doubt_about_missing(balance, journey, quantities + alike, asked_on))
    doubts = [ReviewReason(doubt) for doubt in dict.fromkeys(found) if doubt]
    if reason == Reason.CHANGED_MIND and caller.rules.excluded_products:
        lines = order.lines.filter(number__in=quantities)
        if any(exclusion_of(line.sku, line.title, caller.rules.excluded_products) for line in lines):
            doubts.append(ReviewReason.EXCLUDED_PRODUCT)
    return tuple(doubts)
