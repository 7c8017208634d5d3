"""The main agent's ways to deal with a request in several parts."""

from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.conversations.log import append
from assistant.models import Entry, Event, Permission
from assistant.tools.catalogue import offered_tools
from assistant.tools.declaration import (
    Audience,
    Caller,
    Harness,
    Refusal,
    Result,
    is_context_roomy,
    object_schema,
    text_schema,
    tool,
)

MAX_TASKS = 5
MAX_PLAN_STEPS = 8
_STEP = {
    "title": text_schema("Short, in their language.", 100),
    "tool": text_schema("", 64),
    "order_number": text_schema("", 100),
}


def _list_schema(items: Json, least: int, most: int) -> Json:
    return {"type": "array", "items": items, "minItems": least, "maxItems": most}


@tool(
    "Have read-only sub-agents answer several questions at once. Each sees only its task. "
    "Not for one lookup.",
    permission=Permission.READ,
    parameters={"tasks": _list_schema(text_schema("", 1000), 1, MAX_TASKS)},
    label=_("Looking into several things at once"),
    is_available=is_context_roomy,
)
def delegate(caller: Caller, tasks: list[str]) -> Json:
    reports = _harness(caller).delegate(tasks)
    if all("error" in report for report in reports):
        raise Refusal("no_answer", "No task was answered.", tasks=reports)
    return {"tasks": reports}


@tool(
    "For a request in several parts, show a checklist, then do it. A step is ticked when its tool has run.",
    permission=Permission.READ,
    parameters={"steps": _list_schema(object_schema(_STEP, ["order_number"]), 2, MAX_PLAN_STEPS)},
    label=_("Making a plan"),
    is_available=is_context_roomy,
)
def plan(caller: Caller, steps: list[Json]) -> Result:
    harness, conversation = _harness(caller), caller.conversation
    assert conversation, "A turn has a conversation."
    names = [each.spec.name for each in offered_tools(caller.rules, Audience.CUSTOMERS) if each is not plan]
    if any(step["tool"] not in names for step in steps):
        raise Refusal("unknown_step", f"Each step names one of these tools: {', '.join(names)}.")
    content = {"steps": [step | {"title": harness.guarded(step["title"])} for step in steps]}
    data = {"tools": [step["tool"] for step in steps]}

    def show(_call: Entry) -> None:
        append(conversation, Event.PLAN_MADE, actor=caller.actor, data=data, content=content)

    return Result({"is_shown": True}, on_logged=show)


def _harness(caller: Caller) -> Harness:
    if caller.harness is None:
        raise Refusal("not_allowed_here", "Only the main agent of a conversation can call this.")
    return caller.harness
