"""The photo that a shop can ask for above an amount. Without it nothing is refused: a person decides."""

from typing import Any

from django.db.models import Max
from django.db.models.functions import Coalesce
from django.dispatch import receiver

from assistant.conversations.attachments.adding import photo_attached
from assistant.gate.requests import conversations_showing, lock_request, save_change
from assistant.models import CARD_EVENTS, Attachment, Conversation, Event, Request, ReviewReason, Rules
from assistant.request_kinds.returns.reasons import TOOL, reason_of
from orders.actors import SYSTEM
from orders.models import Reason

VISIBLE_FAULTS = (Reason.DAMAGED, Reason.DEFECTIVE, Reason.WRONG_ITEM)


def lacks_photo(request: Request, amounts: list[tuple[int, str]], rules: Rules) -> bool:
    """`amounts` are those that the threshold adds up. With no exchange rate, other currencies are above."""
    if rules.photo_above_cents is None or reason_of(request) not in VISIBLE_FAULTS:
        return False
    is_comparable = all(currency == rules.currency for _cents, currency in amounts)
    is_above = not is_comparable or sum(cents for cents, _currency in amounts) > rules.photo_above_cents
    return is_above and not _has_photo(request)


def credit_photo(request: Request) -> None:
    """Under the customer's lock. What already waits for staff stays theirs to decide."""
    if ReviewReason.NO_PHOTO not in request.review_reasons or not _has_photo(request):
        return
    request.review["reasons"].remove(ReviewReason.NO_PHOTO)
    if request.state == Request.State.AWAITING_APPROVAL:
        request.review["reasons"].append(ReviewReason.LATE_PHOTO.value)
    save_change(request, Event.REQUEST_PHOTO_ADDED, actor=SYSTEM)


@receiver(photo_attached)
def credit_open_requests(conversation: Conversation, **_: Any) -> None:
    for request in Request.objects.filter(pk__in=_shown_in(conversation), state__in=Request.OPEN):
        credit_photo(lock_request(request))


def _has_photo(request: Request) -> bool:
    return any(_has_photo_in(conversation, request) for conversation in conversations_showing(request))


def _has_photo_in(conversation: Conversation, request: Request) -> bool:
    """Not one that served an earlier return. Cards that were open together share their photos."""
    photos = conversation.attachments.filter(kind=Attachment.Kind.PHOTO, is_from_staff=False)
    earlier = Request.objects.filter(
        pk__in=_shown_in(conversation),
        state__in=Request.CONFIRMED,
        tool=TOOL,
        arguments__reason__in=VISIBLE_FAULTS,
        confirmed_at__lt=request.proposed_at,
    )
    # While it waited, it could still be sent photos; once this request was made, they may be for this one.
    if ended_at := earlier.aggregate(at=Max(Coalesce("decided_at", "confirmed_at")))["at"]:
        photos = photos.filter(payload__entry__at__gt=min(ended_at, request.proposed_at))
    return photos.exists()


def _shown_in(conversation: Conversation) -> Any:
    return conversation.entries.filter(event__in=CARD_EVENTS).values("request_id")
