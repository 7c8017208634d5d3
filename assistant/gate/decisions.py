"""The staff's side of a request: approve it, reduce it or refuse it. The first decision wins.

Arguments named `seen_…` are what the decider's page showed. A request comes back when its outcome is unknown,
and a second click on the old page must not send it again. Its order can change while it waits, and nobody
approves over a doubt that they were not shown.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.gate.requests import (
    Conflict,
    caller_for,
    execute,
    lock_request,
    reassess,
    refresh_order_of,
    save_change,
)
from assistant.gate.rivals import check_unblocked, others_of
from assistant.gate.supervision import most_without_supervisor
from assistant.models import Event, Request
from assistant.plumbing.typed_text import checked_text
from assistant.tools import Refusal, Terms
from assistant.tools.kinds import kind_of
from orders.actors import SYSTEM, Actor

MAX_REASON_CHARACTERS = 1000


class InvalidDecision(Exception):
    pass


def current_terms(request: Request) -> Terms:
    """What approval would grant now. The order may have changed while the request waited."""
    try:
        terms = reassess(caller_for(request, SYSTEM), request)
    except Refusal:
        raise Conflict(str(kind_of(request).obstacle)) from None
    if terms.order and terms.order.currency != request.currency:
        raise Conflict(_("The order's currency has changed since this request was confirmed."))
    return terms


def approve(
    request: Request,
    *,
    seen_cents: int | None,
    staff: User,
    reason: str = "",
    seen_times_sent: int = 0,
    seen_doubts: Collection[str] = (),
) -> Request:
    """`seen_cents` is the amount that was on the approver's screen: they approve that, or nothing."""
    with _granting(request, staff, seen_doubts, seen_times_sent) as (request, terms):
        if terms.amount_cents != seen_cents:
            raise Conflict(_("The amount has changed since you opened this page. Please check it again."))
        request.amount_cents, request.staff_reason = terms.amount_cents, optional_reason(reason)
        return _grant(request, terms, Event.REQUEST_APPROVED, staff)


def reduce(
    request: Request, amount_cents: int, reason: str, *, staff: User, seen_doubts: Collection[str] = ()
) -> Request:
    with _granting(request, staff, seen_doubts) as (request, terms):
        if not kind_of(request).can_be_reduced:
            raise InvalidDecision(_("This request is granted in full, or not at all."))
        if not 0 < amount_cents < (terms.amount_cents or 0):
            raise InvalidDecision(_("A reduced amount is above zero and below the full amount."))
        request.staff_reason = checked_text(reason, MAX_REASON_CHARACTERS)
        request.amount_cents, request.reduced_from_cents = amount_cents, terms.amount_cents
        return _grant(request, terms, Event.REQUEST_REDUCED, staff)


@transaction.atomic
def refuse(request: Request, reason: str, *, staff: User, seen_times_sent: int = 0) -> Request:
    request = _take(request, staff, seen_times_sent)
    request.staff_reason = checked_text(reason, MAX_REASON_CHARACTERS)
    request.state = Request.State.REFUSED
    save_change(request, Event.REQUEST_REFUSED, actor=Actor("staff", staff.pk))
    kind_of(request).on_not_done(request)
    return request


@transaction.atomic
def mark_done(request: Request, *, staff: User, seen_times_sent: int, reason: str = "") -> Request:
    """Staff have looked on the other side, and found that a write with an unknown outcome did happen."""
    request = _take(request, staff, seen_times_sent)
    if not request.is_outcome_unknown:
        raise Conflict(_("This request has never been sent, so nothing was changed."))
    request.state = Request.State.COMPLETED
    request.staff_reason = optional_reason(reason) or request.staff_reason
    save_change(request, Event.REQUEST_FOUND_DONE, actor=Actor("staff", staff.pk))
    return request


@transaction.atomic
def grant_unasked(request: Request, terms: Terms, reason: str, *, staff: User) -> Request:
    """Staff's own request, drafted under its locks. The customer has nothing to confirm."""
    if not staff.has_perm("assistant.decide_request"):
        raise PermissionDenied
    save_change(request, Event.REQUEST_PROPOSED, actor=Actor("staff", staff.pk))
    request.staff_reason, request.decided_by = checked_text(reason, MAX_REASON_CHARACTERS), staff
    request.confirmed_at = request.decided_at = timezone.now()
    return _grant(request, terms, Event.REQUEST_APPROVED, staff, cause="unasked")


def optional_reason(typed: str) -> str:
    return checked_text(typed, MAX_REASON_CHARACTERS) if typed.strip() else ""


@contextmanager
def _granting(
    request: Request, staff: User, seen_doubts: Collection[str], seen_times_sent: int = 0
) -> Iterator[tuple[Request, Terms]]:
    refresh_order_of(request)  # If the shop does not answer, the approver has seen how old the data is.
    with transaction.atomic():
        request = _take(request, staff, seen_times_sent)
        terms = current_terms(request)
        if arisen := [str(doubt) for doubt in terms.doubts if doubt not in request.review_reasons]:
            if not set(arisen).issubset(seen_doubts):
                raise Conflict(_("There is a new reason to check this request, so nothing was changed."))
            request.review["reasons"] += arisen
        yield request, terms


def _take(request: Request, staff: User, seen_times_sent: int) -> Request:
    if not staff.has_perm("assistant.decide_request"):
        raise PermissionDenied
    request = lock_request(request)
    if request.state != Request.State.AWAITING_APPROVAL:
        raise Conflict(_("This request is no longer waiting, so nothing was changed."))
    if request.times_sent != seen_times_sent:
        raise Conflict(_("This request has been sent since you opened this page. Please check it again."))
    request.decided_by, request.decided_at = staff, timezone.now()
    return request


def _grant(request: Request, terms: Terms, event: Event, staff: User, cause: str = "") -> Request:
    _check_authority(request, staff)
    actor = Actor("staff", staff.pk)
    caller, request.calculation = caller_for(request, actor), terms.calculation
    try:
        check_unblocked(request, others_of(caller, terms.order))  # An expired voucher may be live again.
    except Refusal:
        raise Conflict(_("Another request on this order excludes this one, so nothing was done.")) from None
    try:
        result = execute(caller, request)
    except Refusal as refusal:
        raise Conflict(_("This could not be carried out: %(cause)s") % {"cause": refusal}) from None
    save_change(request, event, actor=actor, cause=cause, result=result)
    kind_of(request).on_approved(request)
    return request


def _check_authority(request: Request, staff: User) -> None:
    """Under the customer's lock, and with the amount that is about to be granted."""
    most = None if staff.has_perm("assistant.supervise_request") else most_without_supervisor(request)
    if most is not None and (request.amount_cents or 0) > most:
        raise Conflict(_("Only a supervisor can grant this amount, so nothing was changed."))
