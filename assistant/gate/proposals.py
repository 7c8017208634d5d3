"""Stores a call as a request, and answers the model at once: nothing waits on a person."""

import hashlib
import json
from datetime import timedelta

from django.utils import timezone

from assistant import Json
from assistant.gate.requests import caller_for, reassess, save_change, show_again
from assistant.gate.review import review
from assistant.gate.rivals import check_unblocked, conflict, others_of, overlaps
from assistant.models import Event, Request
from assistant.tools import Caller, Refusal, Terms, Tool
from assistant.tools.kinds import kind_of, kind_tools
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
_STAFF_CARD_STANDS = (
    "Staff have made a card for these items, and it stands. The customer can change, confirm or cancel it."
)


def propose(caller: Caller, tool: Tool, arguments: Json) -> Json:
    # A withdrawal that was stated before the erasure is still owed its return.
    if lock_customer(caller.customer.pk).erased_at and not caller.stated_at:
        raise Refusal("customer_not_found", "This customer has been erased.")
    terms = tool.assess(caller, **arguments)
    others = others_of(caller, terms.order)
    request = draft_request(caller, tool.spec.name, arguments, terms, others)
    already_open = _make_room(caller, request, others)
    if already_open:
        request = already_open
        if caller.conversation:
            show_again(caller.conversation, request, actor=caller.actor)
            kind_of(request).on_shown(request)
    else:
        save_change(
            request, Event.REQUEST_PROPOSED, actor=caller.actor, cause="corrected" if caller.corrected else ""
        )
    return {
        "state": request.state,
        "request_id": str(request.pk),
        "amount": request.amount,
        "currency": request.currency or None,
        "already_open": bool(already_open),
        **kind_of(request).proposal_facts(request),
        **({"made_by_staff": True} if request.is_from_staff else {}),
        "next": NO_RETRY if request.is_outcome_unknown else _NEXT_STEP[Request.State(request.state)],
    }


def draft_request(
    caller: Caller, tool_name: str, arguments: Json, terms: Terms, others: list[Request] | None = None
) -> Request:
    """Not saved. `others` is from `others_of`, if it is at hand."""
    asked = arguments | {"order_number": terms.order.pk} if terms.order else arguments
    identity = json.dumps([tool_name, asked if terms.identity is None else terms.identity], sort_keys=True)
    shops_currency = "" if terms.amount_cents is None else caller.rules.currency
    request = Request(
        customer=caller.customer,
        conversation=caller.conversation,
        message_id=caller.message_id,
        tool=tool_name,
        is_plain=tool_name not in kind_tools(),
        arguments=terms.arguments or arguments,
        fingerprint=hashlib.sha256(identity.encode()).hexdigest(),
        order=terms.order,
        calculation=terms.calculation,
        amount_cents=terms.amount_cents,
        currency=terms.order.currency if terms.order else shops_currency,
        rules=caller.rules,
        asked_at=terms.asked_at or timezone.now(),
        expires_at=timezone.now() + PROPOSAL_LIFETIME,
    )
    if earlier := caller.corrected:  # It gets no new lifetime, or its date could be kept alive for ever.
        request.original_id, request.expires_at = earlier.place, earlier.expires_at
        request.staff_names = earlier.staff_names
    others = others_of(caller, terms.order) if others is None else others
    request.review = review(request, terms, others, caller.rules)  # A forecast; confirmation decides.
    return request


def _make_room(caller: Caller, request: Request, others: list[Request]) -> Request | None:
    """Return the open request that asks for the same, if any. Otherwise withdraw proposals in its way."""
    rivals = [
        each
        for each in others
        if each.is_open
        and each.customer_id == request.customer_id  # The order's former owner's are not theirs to see.
        and (overlaps(request, each) or conflict(request, each) or each == caller.corrected)
    ]
    proposed = [each for each in others if each.state == Request.State.PROPOSED]
    cards = [each for each in proposed if each in rivals or kind_of(request).replaces(request, each)]
    # A person picks among the units that are left, so what they ask for is never what waits already.
    is_picked = caller.is_a_person and request.quantities
    confirmed = [] if is_picked else [each for each in rivals if each not in cards]
    for rival in [] if caller.corrected else cards + confirmed:
        if rival.fingerprint == request.fingerprint and _still_stands(rival, request, caller):
            return rival
    check_unblocked(request, others)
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
        kind_of(card).on_replaced(card, request, caller)
    return None


def _still_stands(earlier: Request, request: Request, caller: Caller) -> bool:
    if earlier.state != Request.State.PROPOSED:
        return True
    if caller.is_staff and not _is_dated_alike(earlier, request):
        return False
    if earlier.is_plain or request.is_plain:
        try:
            reassess(caller_for(earlier, SYSTEM), earlier)
        except Refusal:  # It was made for another tool of this name, or another version of it.
            return False
    is_alike = kind_of(earlier).offer(earlier) == kind_of(request).offer(request)
    return is_alike and earlier.expires_at > timezone.now()


def _is_dated_alike(card: Request, request: Request) -> bool:
    """Staff have seen from when their request counts, and may be mending the date of an earlier card."""
    if request.message_id or (card.is_from_staff and card.message_id):
        return card.message_id == request.message_id
    return timezone.localdate(card.asked_at) == timezone.localdate(request.asked_at)
