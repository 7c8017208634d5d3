"""Stores a call as a request, and answers the model at once: nothing waits on a person."""

import hashlib
import json
from datetime import timedelta

from django.utils import timezone

from assistant import Json
from assistant.gate.photos import credit_photo
from assistant.gate.possible_withdrawals import keep_replaced
from assistant.gate.requests import caller_for, reassess, save_change, show_again
from assistant.gate.review import overlaps, review
from assistant.models import Event, Request, ReviewReason
from assistant.tools import Caller, Refusal, Terms, Tool
from assistant.tools.return_facts import delivery_of, why_staff
from orders.actions.customers import lock_customer
from orders.actors import SYSTEM

PROPOSAL_LIFETIME = timedelta(hours=24)
NO_RETRY = (
    "This was sent, and it may or may not have been done. Do not try again, in this or any other way. "
    "Tell the customer that the shop will find out, and that the card will show the outcome."
)
_NEXT_STEP = {
    Request.State.PROPOSED: "Nothing is granted yet. Point the customer to the card, and ask no question.",
    Request.State.UNDER_WAY: "This is being carried out. The card will show the outcome.",
    Request.State.AWAITING_APPROVAL: "The customer has confirmed this already. It waits for staff.",
}
_PHOTO_NEEDED = (
    "The shop wants a photo of the item for this amount. Tell the customer to add one with the button on the "
    "card. They can confirm without it, and staff then decide."
)
_STAFF_CARD_STANDS = (
    "Staff have made a card for these items, and it stands. The customer can change, confirm or cancel it."
)


def propose(caller: Caller, tool: Tool, arguments: Json) -> Json:
    # A withdrawal that was stated before the erasure is still owed its return.
    if lock_customer(caller.customer.pk).erased_at and not caller.stated_at:
        raise Refusal("customer_not_found", "This customer has been erased.")
    terms = tool.assess(caller, **arguments)
    request = draft_request(caller, tool.spec.name, arguments, terms)
    already_open = _make_room(caller, request)
    if already_open:
        request = already_open
        if caller.conversation:
            show_again(caller.conversation, request, actor=caller.actor)
            credit_photo(request)  # There may be one in this conversation.
    else:
        save_change(
            request, Event.REQUEST_PROPOSED, actor=caller.actor, cause="corrected" if caller.corrected else ""
        )
    needs_photo = ReviewReason.NO_PHOTO in request.review_reasons
    return {
        "state": request.state,
        "request_id": str(request.pk),
        "amount": request.amount,
        "currency": request.currency or None,
        "already_open": bool(already_open),
        "needs_staff": any(reason != ReviewReason.NO_PHOTO for reason in request.review_reasons),
        **why_staff(request),
        **delivery_of(request, {}),
        **({"made_by_staff": True} if request.is_from_staff else {}),
        **({"needs_photo": _PHOTO_NEEDED} if needs_photo else {}),
        "next": NO_RETRY if request.is_outcome_unknown else _NEXT_STEP[Request.State(request.state)],
    }


def draft_request(caller: Caller, tool_name: str, arguments: Json, terms: Terms) -> Request:
    identity = json.dumps([tool_name, terms.identity], sort_keys=True)
    request = Request(
        customer=caller.customer,
        conversation=caller.conversation,
        message_id=caller.message_id,
        tool=tool_name,
        arguments=terms.arguments or arguments,
        fingerprint=hashlib.sha256(identity.encode()).hexdigest(),
        order=terms.order,
        calculation=terms.calculation,
        amount_cents=terms.amount_cents,
        currency=terms.order.currency if terms.order else "",
        rules=caller.rules,
        asked_at=terms.asked_at or timezone.now(),
        expires_at=timezone.now() + PROPOSAL_LIFETIME,
    )
    if earlier := caller.corrected:  # It gets no new lifetime, or its date could be kept alive for ever.
        request.original_id, request.expires_at = earlier.place, earlier.expires_at
        request.staff_names = earlier.staff_names
    request.review = review(request, terms, caller.rules)  # A forecast; confirmation decides.
    return request


def _make_room(caller: Caller, request: Request) -> Request | None:
    """Return the open request that asks for the same, if any. Otherwise withdraw proposals in its way."""
    still_open = Request.objects.filter(customer=request.customer_id, state__in=Request.OPEN)
    rivals = [each for each in still_open if overlaps(request, each) or each == caller.corrected]
    cards = [rival for rival in rivals if rival.state == Request.State.PROPOSED]
    # A person picks among the units that are left, so what they ask for is never what waits already.
    confirmed = (
        [] if caller.is_a_person and request.is_return else [each for each in rivals if each not in cards]
    )
    for rival in cards + confirmed:
        if (
            not caller.corrected
            and rival.fingerprint == request.fingerprint
            and _still_stands(rival, request)
        ):
            return rival
    may_replace_staffs = caller.is_a_person or caller.actor.kind == "staff"
    for card in cards:
        if card.is_from_staff and not may_replace_staffs and card.expires_at > timezone.now():
            if card.fingerprint == request.fingerprint:
                return card
            raise Refusal("staff_card_stands", _STAFF_CARD_STANDS, amount=card.amount, currency=card.currency)
    for card in cards:
        card.state = Request.State.CANCELLED
        save_change(
            card,
            Event.REQUEST_CANCELLED,
            actor=SYSTEM,
            cause="corrected" if card == caller.corrected else "replaced",
        )
        keep_replaced(card, request, caller)
    return None


def _still_stands(earlier: Request, request: Request) -> bool:
    if earlier.state != Request.State.PROPOSED:
        return True
    if not earlier.is_return:
        try:
            reassess(caller_for(earlier, SYSTEM), earlier)
        except Refusal:  # It was made for another version of its tool.
            return False
    is_alike = (earlier.amount_cents, earlier.fit) == (request.amount_cents, request.fit)
    return is_alike and earlier.expires_at > timezone.now()
