"""A `write` tool that calls out runs during the turn. It is a request too, so that it runs at most once."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from django.db import connection
from django.db.models import Q

from assistant import Json
from assistant.gate.proposals import NO_RETRY, draft_request
from assistant.gate.requests import show_again
from assistant.gate.running import crash_as_refusal
from assistant.gate.sending import record_intent, send
from assistant.models import Entry, Event, Request
from assistant.tools import Caller, Tool
from orders.actions.customers import lock_customer

State = Request.State
Writing = Callable[[], AbstractContextManager[object]]


def send_at_once(caller: Caller, tool: Tool, arguments: Json, writing: Writing) -> Request | None:
    """The request that stands for this call, or None if it has to be proposed on a card after all."""
    assert not connection.in_atomic_block, "The intent must be committed before the call."
    with writing():
        lock_customer(caller.customer.pk)
        with crash_as_refusal(tool):
            request = draft_request(caller, tool.spec.name, arguments, tool.assess(caller, **arguments))
        if earlier := _already_sent(caller, request):
            if earlier.is_open and caller.conversation:
                show_again(caller.conversation, earlier, actor=caller.actor)
            return earlier
        # With one open, this may be the same wish in other words.
        is_alone = not caller.customer.requests.filter(tool=request.tool, state__in=Request.OPEN).exists()
        if request.review_reasons or not is_alone:
            return None
        request.has_card = False
        record_intent(request, actor=caller.actor)
    send(request, tool, actor=caller.actor)
    return request


def result_of(request: Request) -> Json:
    """What the model is told. It is read from the records, so a resumed turn is told the same."""
    request.refresh_from_db()
    if request.is_open:
        return {"error": "outcome_unknown", "message": NO_RETRY, "request_id": str(request.pk)}
    ends = Entry.objects.filter(
        request_id=request.pk, event__in=(Event.REQUEST_CARRIED_OUT, Event.REQUEST_FAILED)
    )
    end = ends.order_by("pk").last()
    content: Json = end.content.get("result", {}) if end else {}
    return content or {"state": request.state}


def _already_sent(caller: Caller, request: Request) -> Request | None:
    """The same write, if its outcome is still open, or if it was done for a message that is still unanswered.

    The second is a turn that was cut short and has started again.
    """
    stands = Q(state=State.UNDER_WAY) | Q(state=State.AWAITING_APPROVAL, times_sent__gt=0)
    if conversation := caller.conversation:
        unanswered = conversation.entries.filter(position__gt=conversation.answered_position)
        stands |= Q(state=State.COMPLETED, message_id__in=unanswered.values("pk"))
    return caller.customer.requests.filter(stands, fingerprint=request.fingerprint).first()
