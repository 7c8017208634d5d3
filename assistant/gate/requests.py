"""What every change to a request shares: its locks, its execution and its record."""

from contextlib import nullcontext
from copy import copy

from django.contrib.auth.models import User
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from assistant import Json, audit
from assistant.conversations.log import append, lock_conversation, raise_epoch
from assistant.gate.arguments import check_arguments
from assistant.gate.rivals import gives_way
from assistant.gate.running import crash_as_refusal, run_tool
from assistant.integrations.shop import writing
from assistant.integrations.shop.refresh import refresh_order
from assistant.models import AWAITS_STAFF, Conversation, Entry, Event, Permission, Request, Rules, TaskCause
from assistant.plumbing import hours, jobs
from assistant.tools import Caller, Refusal, Terms, Tool, find_tool
from assistant.tools.kinds import kind_of
from orders.actions.customers import lock_customer
from orders.actions.vouchers import lock_order
from orders.actors import SYSTEM, Actor

SEND_REQUEST = "sync.send_request"
DOUBT_REQUEST = "sync.doubt_request"
WRITE_IN_SHOP = "sync.write_in_shop"
LOOK_IN_SHOP = "sync.look_in_shop"
DOUBT_WRITE = "sync.doubt_write"
request_changed = Signal()  # Sent inside the transaction, with the locked request and the event.
_ON_THE_RECEIPT = (
    Event.REQUEST_PROPOSED,
    Event.REQUEST_CONFIRMED,
    Event.REQUEST_ESCALATED,
    Event.REQUEST_APPROVED,
    Event.REQUEST_REDUCED,
    Event.REQUEST_REFUSED,
    Event.REQUEST_FOUND_DONE,
    Event.REQUEST_FAILED,
    Event.REQUEST_LEFT_TO_STAFF,
)


class Conflict(Exception):
    """The request is no longer as its sender saw it. The message is translated, for that person."""


def lock_request(request: Request) -> Request:
    """Return the row as it is now, under the locks of its customer, its order and itself, in that order."""
    customer = lock_customer(request.customer_id)
    order = lock_order(request.order_id) if request.order_id else None
    locked = Request.objects.select_for_update(no_key=True).get(pk=request.pk)
    locked.customer, locked.order = customer, order
    return locked


def refresh_order_of(request: Request) -> bool:
    """Whether its order is now as the shop has it. This calls the shop: never do it in a transaction."""
    if not (request.is_open and request.order):
        return True
    return refresh_order(request.order) and (request.is_in_shop or kind_of(request).refresh(request))


def caller_for(request: Request, actor: Actor) -> Caller:
    return Caller(request.customer, actor, Rules.current(), request.conversation, request.message_id, request)


def tool_of(request: Request, rules: Rules) -> Tool:
    """Its tool, if that can still carry it out. It may have gone, changed or been switched off since."""
    tool = find_tool(request.tool)
    if tool is None:
        raise Refusal("unknown_tool", "The tool no longer exists.")
    if tool.has_kind == request.is_plain:
        raise Refusal("tool_changed", "Another tool has taken the name of the one that made this request.")
    is_owed = kind_of(request).outlives_its_switch and request.state != Request.State.PROPOSED
    if tool.permission(rules) == Permission.OFF and not is_owed:
        raise Refusal("tool_off", "The shop has switched this tool off.")
    if not tool.is_built_in:
        if not tool.is_available():
            raise Refusal("tool_off", "The shop has switched this tool off.")
        check_arguments(tool, request.arguments)
    return tool


def reassess(caller: Caller, request: Request) -> Terms:
    return tool_of(request, caller.rules).assess(caller, **request.arguments)


def has_changed(request: Request, terms: Terms) -> bool:
    """Whether it would now do something else than what was agreed to."""
    kind, now = kind_of(request), copy(request)
    now.amount_cents, now.calculation = terms.amount_cents, terms.calculation
    is_same_currency = terms.order is None or terms.order.currency == request.currency
    return not is_same_currency or kind.offer(now) != kind.offer(request)


def execute(caller: Caller, request: Request) -> Json:
    """Run a locked request, or leave it to a job if it calls out. Return what its entry should add."""
    tool = tool_of(request, caller.rules)
    _cancel_superseded(request)
    if kind_of(request).shop_write(request):
        request.state, request.is_in_shop, request.decide_by = Request.State.UNDER_WAY, True, None
        if not request.customer.is_trial and (cause := why_by_hand(request)):
            make_task(request, cause)
        else:
            jobs.enqueue(WRITE_IN_SHOP, request.pk)
        return {}
    if tool.calls_out or kind_of(request).calls_out(request):
        request.state, request.sent_at = Request.State.UNDER_WAY, None
        jobs.enqueue(SEND_REQUEST, request.pk)
        return {}
    with nullcontext() if tool.is_built_in else crash_as_refusal(tool), transaction.atomic():
        content = run_tool(caller, tool, request.arguments).content
    request.state = Request.State.COMPLETED
    return content if tool.is_built_in else as_outside_text(content)


def _cancel_superseded(request: Request) -> None:
    if request.order is None:
        return
    for earlier in request.order.requests.filter(AWAITS_STAFF).exclude(pk=request.pk):
        if gives_way(earlier, request):
            earlier.state = Request.State.CANCELLED
            save_change(earlier, Event.REQUEST_CANCELLED, actor=SYSTEM, cause="superseded")


def why_by_hand(request: Request) -> TaskCause | None:
    """None if a connection may carry it out."""
    write = kind_of(request).shop_write(request)
    assert write and request.order
    if writing.connection_for(request.order, write.switch):
        return TaskCause.NEEDS_HANDS if kind_of(request).needs_hands(request) else None
    return TaskCause.SWITCHED_OFF if writing.connection_of(request.order) else TaskCause.NO_CONNECTION


def make_task(request: Request, cause: TaskCause) -> None:
    rules = Rules.current()
    request.task_cause, request.decide_by = cause, hours.deadline_before_shipping(request, rules)
    make_urgent(request, rules)


def make_urgent(request: Request, rules: Rules) -> None:
    assert request.order
    due = hours.urgent_before_shipping(request.order.ordered_on, timezone.now(), rules)
    request.urgent_by = min(due, request.decide_by or due)


def as_outside_text(content: Json) -> Json:
    """Under a key of its own, so that it cannot pose as a voucher's code or as what staff wrote."""
    return {"result": content}


def save_change(
    request: Request, event: Event, *, actor: Actor, cause: str = "", result: Json | None = None
) -> None:
    """Save a locked request, and log the change in each conversation that shows its card."""
    if actor.kind == "staff" and event in _ON_THE_RECEIPT:
        _keep_staff_name(request, event, actor)
    conversations = conversations_showing(request)
    request.save()
    details = _entry_details(request, cause, result)
    for conversation in map(lock_conversation, conversations):
        append(conversation, event, actor=actor, **details)
        details = details | {"data": details["data"] | {"is_copy": True}}  # So that no sum counts it twice.
        if actor.kind == "staff":
            raise_epoch(conversation)
    if not conversations:
        chain = audit.customer_chain(request.customer_id)
        audit.record(chain, event, actor=actor, customer_id=request.customer_id, **details)
    request_changed.send(Request, request=request, event=event)


def _keep_staff_name(request: Request, event: Event, actor: Actor) -> None:
    if staff := User.objects.filter(pk=actor.id or 0).first():
        request.staff_names[event.value] = staff.get_full_name() or staff.get_username()


def show_again(conversation: Conversation, request: Request, *, actor: Actor, cause: str = "") -> None:
    if not request.has_card:
        request.has_card = True
        request.save(update_fields=["has_card"])
    if actor.kind == "staff" and request.state == Request.State.PROPOSED and not request.is_from_staff:
        _keep_staff_name(request, Event.REQUEST_PROPOSED, actor)  # By sending it, they make it theirs.
        request.save(update_fields=["staff_names"])
    append(conversation, Event.REQUEST_SHOWN, actor=actor, **_entry_details(request, cause))


def _entry_details(request: Request, cause: str = "", result: Json | None = None) -> Json:
    """The request as it stands, so that the log alone tells the model and the operator what happened."""
    kind, is_waiting = kind_of(request), request.state == Request.State.AWAITING_APPROVAL
    data = {
        "tool": request.tool,
        "counts_as": request.tool if kind.has_dashboard_line else None,
        "state": request.state,
        "amount_cents": request.amount_cents,
        "fee_cents": request.kept_fee_cents or None,
        "currency": request.currency,
        "remedy": request.remedy,
        "order": request.order_id,
        "voucher": request.voucher_id,
        "rules": request.rules_id,
        "review": request.review,
        "cause": cause,
        "decide_by": hours.written(request.decide_by) if request.decide_by and is_waiting else None,
        "times_sent": request.times_sent or None,
        "in_shop": request.is_in_shop or None,
        "task_cause": request.task_cause,  # A "task" is a sub-agent's, and hides its entry from the model.
    }
    content = {
        "order_number": request.order.number if request.order else None,
        "staff_reason": request.staff_reason,
        "card": kind.card_facts(request) if request.is_open else None,
        **(result or {}),
    }
    return {"request_id": request.pk, "data": _without_blanks(data), "content": _without_blanks(content)}


def _without_blanks(values: Json) -> Json:
    return {name: value for name, value in values.items() if value not in (None, "", {})}


def conversations_showing(request: Request) -> list[Conversation]:
    if request._state.adding:
        return [request.conversation] if request.conversation else []
    shown = Entry.objects.filter(request_id=request.pk, event=Event.REQUEST_SHOWN)
    ids = {key.removeprefix("conversation:") for key in shown.values_list("chain_id", flat=True)}
    if request.conversation_id:
        ids.add(str(request.conversation_id))
    return list(Conversation.objects.filter(pk__in=ids).order_by("pk"))
