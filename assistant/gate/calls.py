"""Known tool, JSON Schema, permission, budget, run, audit."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from django.db import transaction

from assistant import Json, audit
from assistant.conversations.log import append
from assistant.gate.arguments import are_same_call, valid_arguments
from assistant.gate.proposals import propose
from assistant.gate.running import crash_as_refusal, run_tool
from assistant.gate.writes_at_once import Writing, result_of, send_at_once
from assistant.language.llm.types import ToolCall, ToolResult
from assistant.models import Entry, Event, Permission
from assistant.tools import Caller, Refusal, Result, Tool, find_tool, offered_tools

MAX_CALLS = 24

Decided = tuple[Json, Result]  # What the audit entry says of a call, and what the model is told.


def call_tool(
    caller: Caller,
    call: ToolCall,
    earlier_calls: Sequence[ToolCall] = (),
    *,
    writing: Writing = transaction.atomic,
    origin: Callable[[ToolCall], Json] = lambda call: {},
) -> ToolResult:
    """Never raises for what a model wrote: every "no" is a result, which the model can correct.

    A write and its audit entry share the transaction that `writing` opens. A read runs before it.
    A write that calls out runs between two of them, so its caller must hold no transaction.
    `origin` is called in the last, and gives the ids that tell the entry where the call came from.
    """
    started = time.monotonic()
    try:
        conclude = _begin(caller, call, earlier_calls, writing)
    except Refusal as refusal:
        conclude = partial(_declined, refusal)
    ready = time.monotonic()
    with writing():
        started += time.monotonic() - ready  # Waiting for the calls before it is not this one's time.
        try:
            decision, result = conclude()
        except Refusal as refusal:
            decision, result = _declined(refusal)
        timing = {"duration_ms": round((time.monotonic() - started) * 1000)}
        entry = _audit(caller, call, decision | timing | origin(call), result)
        if result.on_logged and not caller.is_for_a_suggestion:
            result.on_logged(entry)
    return ToolResult(call.id, call.name, result.content)


def only_reads(caller: Caller, call: ToolCall) -> bool:
    tool = find_tool(call.name)
    return tool is not None and tool.permission(caller.rules) == Permission.READ


def _begin(
    caller: Caller, call: ToolCall, earlier_calls: Sequence[ToolCall], writing: Writing
) -> Callable[[], Decided]:
    """Do what must come before the transaction that logs the call, and return what is left to do in it."""
    tool = _known_tool(caller, call.name)
    if caller.objection:
        raise caller.objection
    arguments = valid_arguments(tool, call.arguments)
    permission = _permission(caller, tool)
    _check_budget(caller, call, earlier_calls)
    if permission == Permission.READ:
        with crash_as_refusal(tool):
            result = run_tool(caller, tool, arguments)
        return lambda: ({"decision": "ran", "rule": permission}, result)
    if permission == Permission.WRITE and not tool.calls_out:
        return partial(_write, caller, tool, arguments)
    if permission == Permission.WRITE and (request := send_at_once(caller, tool, arguments, writing)):
        decision = {"decision": "ran", "rule": permission, "request": str(request.pk)}
        return lambda: (decision, Result(result_of(request)))
    return partial(_propose, caller, tool, arguments, permission)


def _write(caller: Caller, tool: Tool, arguments: Json) -> Decided:
    with crash_as_refusal(tool), transaction.atomic():  # If it fails halfway, it leaves nothing behind.
        return {"decision": "ran", "rule": Permission.WRITE}, run_tool(caller, tool, arguments)


def _propose(caller: Caller, tool: Tool, arguments: Json, permission: Permission) -> Decided:
    with crash_as_refusal(tool), transaction.atomic():
        return {"decision": "proposed", "rule": permission}, Result(propose(caller, tool, arguments))


def _declined(refusal: Refusal) -> Decided:
    return {"decision": "declined", "rule": refusal.rule}, Result(refusal.content)


def _known_tool(caller: Caller, name: str) -> Tool:
    audience, tool = caller.audience, find_tool(name)
    if tool and audience in tool.audience and (caller.only is None or name in caller.only):
        return tool
    offered = [each.spec.name for each in offered_tools(caller.rules, audience)]
    names = ", ".join(each for each in offered if caller.only is None or each in caller.only)
    if name in offered:
        raise Refusal("not_allowed_here", f"You may not call this tool. Yours are: {names}.")
    raise Refusal("unknown_tool", f"There is no such tool. The tools are: {names}.")


def _permission(caller: Caller, tool: Tool) -> Permission:
    permission = tool.permission(caller.rules)
    if permission == Permission.OFF:
        raise Refusal("tool_off", "The shop has switched this tool off.")
    if caller.signed_in is None and tool.spec.name == "handoff":
        return tool.least_permission  # A guest can confirm no request, and must still reach a person.
    return permission


def _check_budget(caller: Caller, call: ToolCall, earlier_calls: Sequence[ToolCall]) -> None:
    if caller.calls_spent + len(earlier_calls) >= MAX_CALLS:
        raise Refusal("too_many_calls", "No more calls in this turn. Answer with what you have.")
    if any(are_same_call(call, earlier) for earlier in earlier_calls):
        raise Refusal("repeated_call", "You have just made this very call. Use its result, above.")


def _audit(caller: Caller, call: ToolCall, decision: Json, result: Result) -> Entry:
    # An invented name is the model's own text, so it stays out of the part that is kept for good.
    data = {"tool": call.name if find_tool(call.name) else None, **decision, "rules": caller.rules.pk}
    content = {"name": call.name, "arguments": call.arguments, "result": result.content}
    customer_id = caller.signed_in.pk if caller.signed_in else None
    record = partial(audit.record, actor=caller.actor, customer_id=customer_id, data=data, content=content)
    if caller.conversation and caller.is_for_a_suggestion:
        return record(caller.conversation.chain_key, Event.SUGGESTION_CALLED)
    if result.order:
        data["order"] = result.order.pk
    if result.variants:
        data["variants"] = [variant.pk for variant in result.variants]
    if caller.conversation:
        return append(caller.conversation, Event.TOOL_CALLED, actor=caller.actor, data=data, content=content)
    chain = audit.customer_chain(customer_id) if customer_id else audit.staff_chain(caller.actor)
    return record(chain, Event.TOOL_CALLED)
