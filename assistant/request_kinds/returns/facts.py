"""What a model is told of a return. It may repeat any of it to the customer."""

from assistant import Json
from assistant.models import Request, ReviewReason
from assistant.request_kinds.returns.reasons import fit_of, reason_of
from assistant.tools.request_facts import standing_of, why_staff
from assistant.tools.voucher_facts import fee_facts
from orders.models import Remedy
from orders.money import plain_amount

_PHOTO_NEEDED = (
    "The shop wants a photo of the item for this amount. Tell the customer to add one with the button on the "
    "card. They can confirm without it, and staff then decide."
)


def return_facts(request: Request) -> Json:
    facts: Json = {"state": request.state, "amount": request.amount, "remedy": request.remedy or None}
    facts |= {"voucher_code": None} | standing_of(request)
    return facts | fee_facts(request) | _delivery(request, facts.get("progress", {}))


def proposal_facts(request: Request) -> Json:
    return {
        "needs_staff": any(reason != ReviewReason.NO_PHOTO for reason in request.review_reasons),
        **why_staff(request),
        **_delivery(request, {}),
        **fee_facts(request),
        **({"needs_photo": _PHOTO_NEEDED} if ReviewReason.NO_PHOTO in request.review_reasons else {}),
    }


def card_facts(request: Request) -> Json:
    card = {
        "items": [{"line": line, "quantity": count} for line, count in request.quantities.items()],
        "reason": reason_of(request),
        "fit": fit_of(request),
        "made_by_staff": request.is_from_staff,
        "corrected_by_customer": bool(request.original_id),
    }
    return {name: value for name, value in card.items() if value} | fee_facts(request)


def _delivery(request: Request, progress: Json) -> Json:
    """Whether the amount includes what the customer paid for delivery, if they paid any."""
    stands = progress["stage"] not in ("cancelled", "expired") if progress else request.is_open
    was_charged = request.order and request.order.shipping_cents
    if not (stands and was_charged) or request.remedy == Remedy.REPLACEMENT:
        return {}
    cents = request.voucher.shipping_cents if request.voucher else request.calculation.get("shipping_cents")
    if cents and not progress.get("without_delivery"):
        return {"delivery": {"is_refunded": True, "amount": plain_amount(cents, request.currency)}}
    return {"delivery": {"is_refunded": False, "why": "It goes back once, with the order's last item."}}
