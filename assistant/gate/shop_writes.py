"""Carries out a granted request in its shop, by the steps of `sending`: intent, call, outcome.

It has been granted, so nothing here fails it or asks for another decision. What code cannot do, or cannot be
sure of, becomes a task for staff.
"""

from django.db import transaction
from django.utils import timezone

from assistant.gate.requests import (
    DOUBT_WRITE,
    LOOK_IN_SHOP,
    WRITE_IN_SHOP,
    caller_for,
    has_changed,
    lock_request,
    make_task,
    reassess,
    save_change,
    tool_of,
    why_by_hand,
)
from assistant.gate.review import is_always_reviewed
from assistant.gate.sending import record_intent
from assistant.integrations.shop import writing
from assistant.integrations.shop.refresh import refresh_order
from assistant.models import Event, Request, TaskCause
from assistant.plumbing import jobs
from assistant.plumbing.outcomes import Outcome, Verdict
from assistant.tools import Refusal
from assistant.tools.kinds import kind_of
from orders.actors import SYSTEM, Actor

State = Request.State
MOST_TRIES = 3  # Over half a minute: the parcel will not wait for a shop that is down.
MOST_LOOKS = 5  # Over two and a half minutes. Shopify cancels some time after it has answered.


def finish(request: Request, event: Event, *, actor: Actor, cause: str = "") -> None:
    """The shop now has it, so our own records follow. The request is locked."""
    result = kind_of(request).run(caller_for(request, actor), request)
    request.state = State.COMPLETED
    save_change(request, event, actor=actor, cause=cause, result=result)


@transaction.atomic
def _stop_trying(request_id: str, error: str) -> None:
    if (request := _lock_if_with_code(request_id)) and request.sent_at:
        jobs.enqueue(LOOK_IN_SHOP, request.pk)
    elif request:
        _leave_to_staff(request, TaskCause.SHOP_DOWN, error)


@transaction.atomic
def _stop_looking(request_id: str, error: str) -> None:
    if request := _lock_if_with_code(request_id):
        _leave_to_staff(request, TaskCause.UNSURE, error)


@jobs.job(WRITE_IN_SHOP, most_attempts=MOST_TRIES, on_give_up=_stop_trying)
def write_in_shop(request_id: str) -> None:
    found = Request.objects.get(pk=request_id)
    is_refreshed = bool(found.order and found.state == State.UNDER_WAY and refresh_order(found.order))
    with transaction.atomic():
        request = _lock_if_with_code(request_id)
        if request is None or not _is_cleared(request, is_refreshed=is_refreshed):
            return
        assert request.order
        connection, write = writing.connection_of(request.order), kind_of(request).shop_write(request)
        assert connection and write
        record_intent(request, actor=SYSTEM)
    outcome = writing.write(connection, write)
    _record_outcome(request, outcome)
    if outcome.verdict == Verdict.NOT_SENT:
        raise jobs.TryAgain(outcome.content["message"])


@jobs.job(LOOK_IN_SHOP, most_attempts=MOST_LOOKS, on_give_up=_stop_looking)
def look_for_mark(request_id: str) -> None:
    request = Request.objects.get(pk=request_id)
    if request.state != State.UNDER_WAY or request.is_task:
        return
    assert request.order
    connection, write = writing.connection_of(request.order), kind_of(request).shop_write(request)
    if connection is None or write is None:
        raise jobs.GiveUp("")
    outcome = writing.find(connection, write)
    if outcome.verdict != Verdict.DONE:
        refresh_order(request.order)  # Staff may have to finish it, and must see which part is done.
        raise jobs.TryAgain(outcome.content["message"])
    _record_outcome(request, outcome)


@jobs.job(DOUBT_WRITE)
@transaction.atomic
def _doubt_after_restore(request_id: str) -> None:
    """Code or staff have probably done it since the backup was made."""
    request = lock_request(Request.objects.get(pk=request_id))
    if request.is_task:
        _leave_to_staff(request, TaskCause.RESTORED)
    elif request.state == State.UNDER_WAY:
        request.sent_at, request.times_sent = timezone.now(), 1
        save_change(request, Event.REQUEST_UNANSWERED, actor=SYSTEM, cause="restored")
        jobs.enqueue(LOOK_IN_SHOP, request.pk)


def _lock_if_with_code(request_id: str) -> Request | None:
    request = lock_request(Request.objects.get(pk=request_id))
    return request if request.state == State.UNDER_WAY and not request.is_task else None


def _is_cleared(request: Request, *, is_refreshed: bool) -> bool:
    """Whether to call the shop now. If not, this queues a look, finishes a trial or makes a task."""
    if request.sent_at:  # Its worker died between the intent and the outcome.
        jobs.enqueue(LOOK_IN_SHOP, request.pk)
    elif request.customer.is_trial:
        finish(request, Event.REQUEST_CARRIED_OUT, actor=SYSTEM, cause="trial")
    elif cause := why_by_hand(request) or _what_changed(request):
        _leave_to_staff(request, cause)
    elif not is_refreshed:
        raise jobs.TryAgain("")  # The shop did not answer. The connection's page says why.
    else:
        return True
    return False


def _what_changed(request: Request) -> TaskCause | None:
    caller = caller_for(request, SYSTEM)
    try:
        if is_always_reviewed(tool_of(request, caller.rules), caller.rules) and not request.decided_by_id:
            return TaskCause.CHANGED
        terms = reassess(caller, request)
    except Refusal:
        return TaskCause.CHANGED
    is_as_granted = not has_changed(request, terms) and set(terms.doubts) <= set(request.review_reasons)
    return None if is_as_granted else TaskCause.CHANGED


def _record_outcome(request: Request, outcome: Outcome) -> None:
    said = {"shop_said": outcome.content.get("message")}
    with transaction.atomic():
        request = lock_request(request)
        if outcome.verdict == Verdict.DONE and request.state != State.COMPLETED:
            if not request.is_open:  # Even if staff gave up on it meanwhile, the card must say what is so.
                request.staff_reason = ""
            finish(request, Event.REQUEST_CARRIED_OUT, actor=SYSTEM)
        elif request.state != State.UNDER_WAY or request.is_task:
            cause = outcome.verdict.name.lower()
            save_change(request, Event.REQUEST_ANSWERED_LATE, actor=SYSTEM, cause=cause, result=said)
        elif "is_untraceable" in outcome.content:
            _leave_to_staff(request, TaskCause.UNSURE, outcome.content["message"])
        elif outcome.verdict == Verdict.UNKNOWN:
            save_change(request, Event.REQUEST_UNANSWERED, actor=SYSTEM, result=said)
            jobs.enqueue(LOOK_IN_SHOP, request.pk)
        else:
            request.sent_at, request.times_sent = None, 0
            if outcome.verdict == Verdict.NOT_SENT:
                save_change(request, Event.REQUEST_NOT_SENT, actor=SYSTEM, result=said)
            else:
                _leave_to_staff(request, TaskCause.REFUSED, outcome.content["message"])
    if request.order and outcome.verdict in (Verdict.DONE, Verdict.NOT_DONE):
        refresh_order(request.order)  # To read the refund back, or to show staff why the shop refused.


def _leave_to_staff(request: Request, cause: TaskCause, shop_said: str = "") -> None:
    make_task(request, cause)
    save_change(request, Event.REQUEST_LEFT_TO_STAFF, actor=SYSTEM, result={"shop_said": shop_said})
