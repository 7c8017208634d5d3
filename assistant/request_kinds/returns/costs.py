"""What sending goods back costs the customer: the shop's fee, and the postage."""

from assistant import Json
from assistant.models import Request
from assistant.tools import Caller
from orders.models import Order, Postage, Reason
from orders.rules.fees import fees_on
from orders.rules.pricing import Balance, Price
from orders.rules.settlement import needs_parcel

NO_PARCEL = "no_parcel"  # In place of who pays the postage.


def costs_of(caller: Caller, order: Order, balance: Balance, price: Price, reason: str) -> Json:
    """`postage` and any `fees`, for a calculation. Neither gets worse once the customer has confirmed."""
    if not needs_parcel(reason, balance, price, keep_under_cents(caller, order)):
        return {"postage": NO_PARCEL}
    if reason != Reason.CHANGED_MIND:
        return {"postage": Postage.SHOP.value}
    postage, asked = str(caller.rules.postage), caller.rules.fees_in(order.currency)
    if (request := caller.request) and request.calculation.get("postage") == Postage.SHOP:
        postage = Postage.SHOP.value  # Its card has said so.
    if request and request.confirmed_at:
        asked = {remedy: min(cents, request.fees.get(remedy, 0)) for remedy, cents in asked.items()}
    fees = fees_on(balance, price, asked)
    return {"postage": postage} | ({"fees": fees} if fees else {})


def keep_under_cents(caller: Caller, order: Order) -> int:
    return caller.rules.keep_under_cents if order.currency == caller.rules.currency else 0


def promised_postage(request: Request, caller: Caller) -> str:
    """For its voucher. One that needs no parcel today may be asked for one later."""
    postage = request.calculation.get("postage")
    return str(postage if postage in Postage.values else caller.rules.postage)
