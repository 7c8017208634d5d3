"""Counts what models cost, what went wrong in calls, and what the harness stopped."""

from collections.abc import Sequence

from assistant.dashboard.reading import Row
from assistant.dashboard.tally import Tally
from assistant.models import MODEL_CALL_EVENTS, Event, Handover

MEASURES = ("input_tokens", "cached_tokens", "output_tokens", "cost_micros")
# The harness's own refusals. Any other is the tool's.
GUARD_RULES = frozenset(
    {
        "unknown_tool",
        "not_allowed_here",
        "invalid_arguments",
        "tool_off",
        "too_many_calls",
        "repeated_call",
        "too_many_proposals",
        "not_from_customer",
    }
)


def count_usage(rows: Sequence[Row], tally: Tally) -> None:
    for row in rows:
        if row.event in MODEL_CALL_EVENTS:
            for measure in MEASURES:
                tally.add(row.at, "model", measure, count=row.data.get(measure) or 0)


def count_faults(rows: Sequence[Row], tally: Tally) -> None:
    for row in rows:
        if fault := _fault_in(row):
            tally.add(row.at, "fault", *fault)


def _fault_in(row: Row) -> tuple[str, str, str] | None:
    """Its kind, its cause and its tool."""
    if row.event == Event.TOOL_CALLED and row.data.get("decision") == "declined":
        rule = row.data.get("rule", "")
        return "guard" if rule in GUARD_RULES else "error", rule, row.data.get("tool") or ""
    if row.event == Event.MODEL_FAILED:
        return "model", row.data.get("failure", ""), ""
    if row.event == Event.MODEL_REPLIED and row.data.get("catch"):
        return "guard", "unsupported_statement", ""
    if row.event in MODEL_CALL_EVENTS and row.data.get("removed"):
        return "guard", "code_or_link_removed", ""
    if row.event == Event.HANDED_OFF and row.data.get("cause") == Handover.STEP_LIMIT:
        return "guard", "step_limit", ""
    return None
