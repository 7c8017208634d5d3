"""The customer's side of a request: confirm it, cancel it, or let it expire."""

from dataclasses import replace

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant import Json
from assistant.conversations.log import lock_conversation
from assistant.conversations.withdrawals import close_statements, record_confirmed_withdrawal
from assistant.gate.daily_cap import fits_daily_cap
from assistant.gate.origins import repricing_cause
from assistant.gate.possible_withdrawals import close_declined, close_returned, keep_expired
from assistant.gate.proposals import draft_request
from assistant.gate.requests import (
    Conflict,
    as_outside_text,
    caller_for,
    conversations_showing,
    execute,
    lock_request,
    reassess,
    refresh_order_of,
    save_change,
    show_again,
)
from assistant.gate.review import review
from assistant.models import Event, Request, ReviewReason
from assistant.plumbing.hours import decision_deadline
from assistant.tools import Caller, Refusal, Terms
from assistant.tools.returns import returnable_units
from orders.actors import SYSTEM, Actor

State = Request.State


class InvalidRemedy(Exception):
    pass


def confirm(request: Request, remedy: str, *, actor: Actor, is_refreshed: bool | None = None) -> Request:
    """Run the request, or send it to staff. Confirming again with the same remedy changes nothing.

    A caller that holds a transaction calls `refresh_order_of` before it, and passes on the answer.
    """
    if not request.remedies:
        remedy = ""
    elif remedy not in request.remedies:
        raise InvalidRemedy(_("Choose one of: %(remedies)s.") % {"remedies": ", ".join(request.remedies)})

    if is_refreshed is None:
        is_refreshed = refresh_order_of(request)
    with transaction.atomic():
        request = lock_request(request)
        if request.state == State.PROPOSED:
            _confirm_proposal(request, remedy, actor, is_refreshed=is_refreshed)
    # Raised only now, so that an expiry and the card that replaces it are kept.
    if request.state not in (State.AWAITING_APPROVAL, State.UNDER_WAY, State.COMPLETED, State.FAILED):
        raise Conflict(_("This request can no longer be confirmed."))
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
        close_declined(request)
    return request


def expire_proposals() -> None:
    for request in Request.objects.filter(state=State.PROPOSED, expires_at__lte=timezone.now())[:100]:
        with transaction.atomic():
            locked = lock_request(request)
            if locked.state == State.PROPOSED:
                _expire(locked, "too_old")


def _confirm_proposal(request: Request, remedy: str, actor: Actor, *, is_refreshed: bool) -> None:
    caller = caller_for(request, actor)
    if request.expires_at <= timezone.now():
        return _expire(request, "too_old")
    try:
        terms = reassess(caller, request)
        if _has_new_price(request, terms):
            return _propose_anew(caller, request, terms)
        if not is_refreshed:
            terms = replace(terms, doubts=(*terms.doubts, ReviewReason.SHOP_UNREACHABLE))
        return _carry_out_or_escalate(caller, request, terms, remedy)
    except Refusal as refusal:
        request.refresh_from_db()
        return _expire(request, refusal.rule, None if request.is_return else as_outside_text(refusal.content))


def _has_new_price(request: Request, terms: Terms) -> bool:
    currency = terms.order.currency if terms.order else ""
    return (terms.amount_cents, currency) != (request.amount_cents, request.currency)


@transaction.atomic
def _carry_out_or_escalate(caller: Caller, request: Request, terms: Terms, remedy: str) -> None:
    request.remedy, request.confirmed_at = remedy, timezone.now()
    request.calculation, request.rules = terms.calculation, caller.rules
    if request.is_withdrawal and caller.actor.kind == "customer":  # Staff cannot withdraw for them.
        record_confirmed_withdrawal(request)
    request.review = review(request, terms, caller.rules)
    if not request.review_reasons and not fits_daily_cap(request, caller.rules):
        request.review["reasons"] = [ReviewReason.DAILY_CAP.value]
    if request.review_reasons:
        request.state, request.decide_by = State.AWAITING_APPROVAL, decision_deadline(request, caller.rules)
        save_change(request, Event.REQUEST_ESCALATED, actor=caller.actor)
    else:
        result = execute(caller, request)
        save_change(request, Event.REQUEST_CONFIRMED, actor=caller.actor, result=result)
    if request.is_return:
        close_returned(request)
    if request.is_withdrawal and request.order and not returnable_units(request.order):
        close_statements(request.order)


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
        keep_expired(request)
