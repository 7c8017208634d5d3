"""Carries out a request whose tool calls out: commit the intent, call, commit the outcome.

An intent with no outcome is never sent again by code. It goes to staff.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from assistant import Json
from assistant.conversations.log import lock_conversation
from assistant.gate.requests import (
    DOUBT_REQUEST,
    DOUBT_WRITE,
    SEND_REQUEST,
    WRITE_IN_SHOP,
    as_outside_text,
    caller_for,
    lock_request,
    save_change,
    show_again,
    tool_of,
)
from assistant.gate.review import is_always_reviewed
from assistant.gate.running import report_crash, run_tool
from assistant.models import Event, Job, Request, ReviewReason, Rules
from assistant.plumbing import jobs
from assistant.plumbing.hours import reply_deadline
from assistant.plumbing.outcomes import Outcome, Verdict
from assistant.tools import NotSent, OutcomeUnknown, Refusal, Tool
from orders.actors import SYSTEM, Actor

State = Request.State
LONGEST_WAIT = timedelta(minutes=3)  # An answer that comes later is still recorded.
WAIT_FOR_ANOTHER = timedelta(seconds=3)
_NO_ANSWER = {
    "error": "no_answer",
    "message": "No answer was recorded. The server may have stopped meanwhile.",
}
_RESTORED = {
    "error": "restored",
    "message": "The shop was restored from a backup, and this may have been sent after that was made.",
}
_TRIAL = {"trial": True, "message": "Staff are trying the chat, so nothing was really sent."}


def record_intent(request: Request, *, actor: Actor) -> None:
    """Whoever commits this for a locked request, and nobody else, may then `send` it."""
    request.state, request.sent_at = State.UNDER_WAY, timezone.now()
    request.times_sent += 1
    save_change(request, Event.REQUEST_SENT, actor=actor)


def send(request: Request, tool: Tool, *, actor: Actor) -> Outcome:
    """The outcome has a transaction of its own: it is a fact, whatever has become of the turn or the job."""
    outcome = _call(request, tool, actor)
    with transaction.atomic():
        _record_outcome(lock_request(request), request.times_sent, outcome)
    return outcome


def escalate_unanswered() -> None:
    """Those whose worker died, or still hangs. For a write to a shop, a job looks for its mark."""
    long_ago = timezone.now() - LONGEST_WAIT
    unanswered = Request.objects.filter(state=State.UNDER_WAY, is_in_shop=False, sent_at__lte=long_ago)
    for request in unanswered[:100]:
        with transaction.atomic():
            locked = lock_request(request)
            if unanswered.filter(pk=locked.pk).exists():
                _leave_in_doubt(locked, _NO_ANSWER)


def doubt_the_unsent() -> None:
    """For a restore: what waited then has probably been sent since. A job logs it, as that needs the key."""
    doubts = [(DOUBT_REQUEST, job.subject) for job in Job.objects.filter(kind=SEND_REQUEST)]
    in_shops = Request.objects.filter(state=State.UNDER_WAY, is_in_shop=True)
    doubts += [(DOUBT_WRITE, str(pk)) for pk in in_shops.values_list("pk", flat=True)]
    Job.objects.bulk_create(
        [Job(kind=kind, subject=subject, due_at=timezone.now()) for kind, subject in doubts],
        ignore_conflicts=True,
    )
    Job.objects.filter(kind__in=(SEND_REQUEST, WRITE_IN_SHOP)).delete()


@jobs.job(DOUBT_REQUEST)
@transaction.atomic
def _doubt(request_id: str) -> None:
    if request := _lock_if_unsent(request_id):
        request.sent_at, request.times_sent = timezone.now(), request.times_sent + 1
        _leave_in_doubt(request, _RESTORED)


@transaction.atomic
def _give_up(request_id: str, error: str) -> None:
    if not (request := _lock_if_unsent(request_id)):
        return
    if request.times_sent:
        _leave_in_doubt(request, {"error": "not_sent", "message": error})
    else:
        _escalate(request, ReviewReason.NOT_SENT)


@jobs.job(SEND_REQUEST, most_attempts=5, on_give_up=_give_up)
def send_agreed(request_id: str) -> timedelta | None:
    with transaction.atomic():
        request = _lock_if_unsent(request_id)
        if request is None or (tool := _cleared_tool(request)) is None:
            return None
        if _of_its_kind(request).filter(state=State.UNDER_WAY, sent_at__isnull=False).exists():
            return WAIT_FOR_ANOTHER  # Whose outcome may yet be unknown.
        record_intent(request, actor=SYSTEM)
    if (outcome := send(request, tool, actor=SYSTEM)).verdict == Verdict.NOT_SENT:
        raise jobs.TryAgain(outcome.content.get("message", ""))
    return None


def _of_its_kind(request: Request) -> QuerySet[Request]:
    return request.customer.requests.filter(tool=request.tool).exclude(pk=request.pk)


def _lock_if_unsent(request_id: str) -> Request | None:
    request = lock_request(Request.objects.get(pk=request_id))
    return request if request.state == State.UNDER_WAY and request.sent_at is None else None


def _cleared_tool(request: Request) -> Tool | None:
    """The settings may have changed while the job waited. If they stop the request, this records it."""
    rules = Rules.current()
    try:
        tool = tool_of(request, rules)
    except Refusal as refusal:
        _fail_unsent(request, refusal.content)
        return None
    if request.decided_by_id:
        return tool
    if is_always_reviewed(tool, rules):
        _escalate(request, ReviewReason.ALWAYS_REVIEWED)
    elif _of_its_kind(request).filter(state=State.AWAITING_APPROVAL, times_sent__gt=0).exists():
        _escalate(request, ReviewReason.EARLIER_UNKNOWN)
    else:
        return tool
    return None


def _call(request: Request, tool: Tool, actor: Actor) -> Outcome:
    if request.customer.is_trial:
        return Outcome(Verdict.DONE, _TRIAL)
    caller = caller_for(request, actor)
    try:
        return Outcome(Verdict.DONE, run_tool(caller, tool, request.arguments).content)
    except OutcomeUnknown as doubt:
        return Outcome(Verdict.UNKNOWN, doubt.content)
    except Refusal as refusal:
        may_wait = isinstance(refusal, NotSent) and request.has_card  # A turn cannot.
        return Outcome(Verdict.NOT_SENT if may_wait else Verdict.NOT_DONE, refusal.content)
    except Exception as error:
        report_crash(tool)
        # Only its type: its text may quote an address with a key in it.
        message = f"The tool raised {type(error).__name__}. The server's log has the details."
        return Outcome(Verdict.UNKNOWN, {"error": "tool_failed", "message": message})


def _record_outcome(request: Request, times_sent: int, outcome: Outcome) -> None:
    is_awaited = request.is_open and request.times_sent == times_sent and request.sent_at is not None
    if outcome.verdict == Verdict.DONE and request.state != State.COMPLETED:
        _complete(request, outcome.content)
    elif is_awaited and outcome.verdict == Verdict.NOT_SENT and request.state == State.UNDER_WAY:
        request.sent_at, request.times_sent = None, times_sent - 1
        save_change(request, Event.REQUEST_NOT_SENT, actor=SYSTEM, result=as_outside_text(outcome.content))
    elif is_awaited and outcome.verdict == Verdict.NOT_DONE and times_sent == 1:
        _fail(request, outcome.content)
    elif is_awaited and request.state == State.UNDER_WAY:  # A second sending's failure settles nothing.
        _leave_in_doubt(request, outcome.content)
    else:
        cause, result = outcome.verdict.name.lower(), as_outside_text(outcome.content)
        save_change(request, Event.REQUEST_ANSWERED_LATE, actor=SYSTEM, cause=cause, result=result)


def _complete(request: Request, content: Json) -> None:
    if request.state == State.REFUSED:  # It has been done all the same, and the card must say so.
        request.staff_reason, request.decided_by, request.decided_at = "", None, None
    request.state = State.COMPLETED
    cause = "trial" if request.customer.is_trial else "" if request.has_card else "at_once"
    save_change(
        request, Event.REQUEST_CARRIED_OUT, actor=SYSTEM, cause=cause, result=as_outside_text(content)
    )


def _fail(request: Request, content: Json) -> None:
    request.state, request.staff_reason = State.FAILED, ""  # An approver's words would read as the cause.
    save_change(request, Event.REQUEST_FAILED, actor=SYSTEM, result=as_outside_text(content))


def _fail_unsent(request: Request, content: Json) -> None:
    if request.times_sent:
        _leave_in_doubt(request, content)
    else:
        _fail(request, content)


def _leave_in_doubt(request: Request, content: Json) -> None:
    _wait_for_staff(request, ReviewReason.OUTCOME_UNKNOWN)
    if request.conversation and not request.has_card:
        show_again(lock_conversation(request.conversation), request, actor=SYSTEM)
    save_change(request, Event.REQUEST_LEFT_IN_DOUBT, actor=SYSTEM, result=as_outside_text(content))


def _escalate(request: Request, reason: ReviewReason) -> None:
    _wait_for_staff(request, reason)
    save_change(request, Event.REQUEST_ESCALATED, actor=SYSTEM)


def _wait_for_staff(request: Request, reason: ReviewReason) -> None:
    now = timezone.now()
    request.state, request.review = State.AWAITING_APPROVAL, {"reasons": [reason.value]}
    request.confirmed_at = request.confirmed_at or now  # The queue is ordered by it.
    request.decide_by = reply_deadline(now, Rules.current())
    request.decided_by = request.decided_at = None
