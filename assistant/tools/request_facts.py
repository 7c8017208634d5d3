"""What a model is told of any request, and of its voucher. It may repeat any of it to the customer."""

from django.utils import timezone

from assistant import Json
from assistant.models import Request, ReviewReason
from assistant.plumbing import hours
from orders.models import Remedy, Voucher
from orders.progress import progress_of

# Any other reason is a routine check: naming a limit, a cap or a doubt would teach how to pass under it.
_WHY_STAFF: dict[str, str] = {
    ReviewReason.OVER_THRESHOLD: "A person checks some amounts.",
    ReviewReason.ALWAYS_REVIEWED: "A person checks every request of this kind.",
    ReviewReason.DECIDED_BEFORE: "Staff have decided on this before.",
    ReviewReason.PAID_WITH_CREDIT: "Part of it was paid by gift card or store credit.",
    ReviewReason.EXCLUDED_PRODUCT: "The shop excludes this product from a change of mind.",
    ReviewReason.EARLIER_UNKNOWN: "An earlier request of this kind may have been done already.",
    ReviewReason.NOT_SHIPPED: "The records say that these items have not shipped.",
    ReviewReason.MAY_HAVE_SHIPPED: "All or part of the order may have shipped.",
    ReviewReason.ORDER_CANCELLED: "The records say that the order was cancelled.",
    ReviewReason.LATE: "It was asked after the deadline.",
    ReviewReason.POSSIBLY_LATE: "The records have no delivery date, so a person checks the dates.",
    ReviewReason.UNPAID: "The records show no payment for these items.",
    ReviewReason.ALREADY_REFUNDED: "The records show a refund for these items.",
    ReviewReason.RETURN_IN_SHOP: "A return of these items is already open in the shop.",
    ReviewReason.IN_TRANSIT: "The parcel may still be on its way.",
}
NOT_DONE_YET = "Accepted, but the shop has yet to do it. The card and a mail will tell when it has."
_ROUTINE = {"routine_check": "A routine check."}


def standing_of(request: Request) -> Json:
    facts: Json = {"state": request.state, "amount": request.amount}
    if request.staff_reason:
        facts["staff_reason"] = request.staff_reason
    if request.quantities:
        facts["items"] = [{"line": line, "quantity": count} for line, count in request.quantities.items()]
    if request.voucher:
        facts |= {"voucher_code": request.voucher.code, "progress": voucher_standing(request.voucher)}
    if request.has_void_voucher:
        facts["no_longer_granted"] = "Its voucher was cancelled or has expired, so it gives nothing now."
    if request.is_in_shop and request.is_open:
        return facts | {"not_done_yet": NOT_DONE_YET}
    if request.is_open and request.decide_by:
        facts["decide_by"] = hours.written(request.decide_by)
        facts["is_overdue"] = request.decide_by < timezone.now()
    return facts | why_staff(request)


def why_staff(request: Request) -> Json:
    """A missing photo is left out: the customer can still add one."""
    reasons = [each for each in request.review_reasons if each != ReviewReason.NO_PHOTO]
    told = {each: _WHY_STAFF[each] for each in reasons if each in _WHY_STAFF}
    return {"why_staff": told or _ROUTINE} if reasons and request.is_open else {}


def voucher_standing(voucher: Voucher) -> Json:
    """Its progress, with the number of the order that Comptoir made in the shop to replace its goods."""
    is_replaced = voucher.remedy == Remedy.REPLACEMENT and voucher.state == Voucher.State.SETTLED
    numbers = [step.order_number for step in voucher.steps.all() if step.order_number] if is_replaced else []
    return progress_of(voucher) | ({"replacement_order": numbers[0]} if numbers else {})
