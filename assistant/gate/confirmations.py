"""The customer's side of a request: confirm it, cancel it, or let it expire."""

from dataclasses import replace

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant import Json
from assistant.conversations.log import lock_conversation
from assistant.conversations.withdrawals import record_confirmed_withdrawal
from assistant.gate.daily_cap import fits_daily_cap
from assistant.gate.origins import is_unasked, repricing_cause
from assistant.gate.proposals import draft_request
from assistant.gate.requests import (
    Conflict,
    as_outside_text,
    caller_for,
    conversations_showing,
    execute,
    has_changed,
    lock_request,
    make_urgent,
    reassess,
    refresh_order_of,
    save_change,
    show_again,
)
from assistant.gate.review import review
from assistant.gate.rivals import check_unblocked, others_of
from assistant.models import Entry, Event, Request, ReviewReason
from assistant.tools import Caller, Refusal, Terms
from assistant.tools.editors import InvalidChoice
from assistant.tools.kinds import kind_of
from orders.actors import SYSTEM, Actor

State = Request.State


def confirm(request: Request, remedy: str, *, actor: Actor, is_refreshed: bool | None = None) -> Request:
    """Run the request, or send it to staff. Confirming again with the same remedy changes nothing.

    A caller that holds a transaction calls `refresh_order_of` before it, and passes on the answer.
    """
    if not (remedies := kind_of(request).remedies_for(request)):
        remedy = ""
    elif remedy not in remedies:
        raise InvalidChoice(_("Choose one of: %(remedies)s.") % {"remedies": ", ".join(remedies)})

    if is_refreshed is None:
        is_refreshed = refresh_order_of(request)
    with transaction.atomic():
        request = lock_request(request)
        if request.state == State.PROPOSED:
            _confirm_proposal(request, remedy, actor, is_refreshed=is_refreshed)
    # Raised only now, so that an expiry and the card that replaces it are kept.
    if request.state not in (State.AWAITING_APPROVAL, State.UNDER_WAY, State.COMPLETED, State.FAILED):
        raise Conflict(_why_too_late(request))
    if request.remedy != remedy:
        raise Conflict(_("This request was already confirmed with another remedy."))
    return request


@transaction.atomic
def cancel(request: Request, *, actor: Actor) -> Request:
    request = lock_request(request)
    if request.state == State.COMPLETED:
        raise Conflict(_("This request has been carried out, so it can no longer be cancelled."))
    if request.is_open and not request.can_be_cancelled:
        raise Conflict(_("This request may have been carried out already, so it can no longer be cancelled."))
    if request.is_open:
        request.state = State.CANCELLED
        save_change(request, Event.REQUEST_CANCELLED, actor=actor)
        kind_of(request).on_declined(request)
    return request


def expire_proposals() -> None:
    for request in Request.objects.filter(state=State.PROPOSED, expires_at__lte=timezone.now())[:100]:
        with transaction.atomic():
            locked = lock_request(request)
            if locked.state == State.PROPOSED:
                _expire(locked, "too_old")


def _why_too_late(request: Request) -> str:
    kind = kind_of(request)
    expiry = Entry.objects.filter(request_id=request.pk, event=Event.REQUEST_EXPIRED).first()
    cause = kind.expiry_causes.get(expiry.data["cause"]) if expiry else None
    return str(cause or kind.afterword(request) or _("This request can no longer be confirmed."))


def _confirm_proposal(request: Request, remedy: str, actor: Actor, *, is_refreshed: bool) -> None:
    caller = caller_for(request, actor)
    if request.expires_at <= timezone.now():
        return _expire(request, "too_old")
    try:
        terms = reassess(caller, request)
        if has_changed(request, terms):
            return _propose_anew(caller, request, terms)
        if not is_refreshed:
            terms = replace(terms, doubts=(*terms.doubts, ReviewReason.SHOP_UNREACHABLE))
        return _carry_out_or_escalate(caller, request, terms, remedy)
    except Refusal as refusal:
        request.refresh_from_db()
        return _expire(request, refusal.rule, as_outside_text(refusal.content) if request.is_plain else None)


@transaction.atomic
def _carry_out_or_escalate(caller: Caller, request: Request, terms: Terms, remedy: str) -> None:
    kind, others = kind_of(request), others_of(caller, terms.order)
    check_unblocked(request, others)
    if remedy and request.fees:
        request.amount_cents = request.cents_with(remedy)
    request.remedy, request.confirmed_at = remedy, timezone.now()
    request.calculation, request.rules = terms.calculation, caller.rules
    if kind.is_withdrawal(request) and caller.actor.kind == "customer":  # Staff cannot withdraw for them.
        stated_at = (
            request.confirmed_at if is_unasked(request) else None
        )  # Their click is all that they said.
        record_confirmed_withdrawal(request, actor=caller.actor, stated_at=stated_at)
    request.review = review(request, terms, others, caller.rules)
    if not request.review_reasons and not fits_daily_cap(request, caller.rules):
        request.review["reasons"] = [ReviewReason.DAILY_CAP.value]
    if request.review_reasons:
        request.state, request.decide_by = State.AWAITING_APPROVAL, kind.deadline(request, caller.rules)
        if kind.must_precede_shipping(request):
            make_urgent(request, caller.rules)
        save_change(request, Event.REQUEST_ESCALATED, actor=caller.actor)
    else:
        result = execute(caller, request)
        save_change(request, Event.REQUEST_CONFIRMED, actor=caller.actor, result=result)
    kind.on_confirmed(request)


def _propose_anew(caller: Caller, stale: Request, terms: Terms) -> None:
    """Nobody is held to a price that they did not see."""
    _expire(stale, "price_changed")
    fresh = draft_request(caller, stale.tool, stale.arguments, terms)
    fresh.staff_names = stale.staff_names  # Still theirs, if staff made it.
    save_change(fresh, Event.REQUEST_PROPOSED, actor=SYSTEM, cause=repricing_cause(stale))
    for conversation in conversations_showing(stale):
        if conversation.pk != fresh.conversation_id:
            show_again(lock_conversation(conversation), fresh, actor=SYSTEM)


def _expire(request: Request, cause: str, result: Json | None = None) -> None:
    request.state = State.EXPIRED
    save_change(request, Event.REQUEST_EXPIRED, actor=SYSTEM, cause=cause, result=result)
    if cause != "price_changed":  # A new price comes on a new card.
        kind_of(request).on_abandoned(request)
