"""Ties calls to the steps of a plan. The model words a step; only the gate's records tick it."""

import json
from collections.abc import Iterable, Sequence

from assistant import Json
from assistant.language.llm.types import ToolCall
from assistant.models import Entry, Event
from orders.numbers import matching_numbers

LATER_TURNS = 2  # A step may wait for the customer's answer. After that, a like call is about something else.
_NO_ATTEMPT = ("invalid_arguments", "repeated_call", "not_allowed_here", "too_many_calls")


def step_for(call: ToolCall, entries: Sequence[Entry]) -> Json:
    """The ids that tie the call's entry to the step that it carries out, if there is one."""
    plan = _current_plan(entries)
    if plan is None:
        return {}
    steps, attempts = plan.content.get("steps", []), last_attempts(plan, entries)
    fitting = [number for number, step in enumerate(steps, 1) if _fits(call, step)]
    untried = [number for number in fitting if number not in attempts]
    failed = [number for number in fitting if number in attempts and has_failed(attempts[number])]
    return next(({"plan": plan.position, "step": number} for number in untried + failed), {})


def last_attempts(plan: Entry, entries: Iterable[Entry]) -> dict[int, Entry]:
    """By step number."""
    calls = (entry for entry in entries if entry.data.get("plan") == plan.position)
    return {call.data["step"]: call for call in calls if call.data["rule"] not in _NO_ATTEMPT}


def has_failed(attempt: Entry) -> bool:
    return attempt.data["decision"] not in ("ran", "proposed")


def _current_plan(entries: Sequence[Entry]) -> Entry | None:
    turns = 0
    for entry in reversed(entries):
        turns += entry.event == Event.TURN_STARTED
        if turns > LATER_TURNS:
            break
        if entry.event == Event.PLAN_MADE:
            return entry
    return None


def _fits(call: ToolCall, step: Json) -> bool:
    if call.name != step["tool"]:
        return False
    called, planned = _order_number(call), step.get("order_number")
    if not (called and planned):
        return True
    return bool(matching_numbers(called, [planned]) or matching_numbers(planned, [called]))


def _order_number(call: ToolCall) -> str:
    try:
        return str(json.loads(call.arguments)["order_number"])[:100]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
