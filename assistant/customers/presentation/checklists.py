"""A plan as its customer sees it. Each step's state comes from the log and from its request."""

from dataclasses import dataclass

from django.utils.translation import pgettext

from assistant.customers.presentation.cards import RequestCard, title_of
from assistant.harness.plans import has_failed, last_attempts
from assistant.models import ERASED, Conversation, Entry, Event, Request

RECENT_PLANS = 3


@dataclass(frozen=True)
class Step:
    title: str
    state: str  # to_do, waiting, done or failed
    label: str
    done_by: str  # The title of the tool, since the step's own is only a model's word.


@dataclass(frozen=True)
class Checklist:
    position: int
    steps: list[Step]


def checklists_of(conversation: Conversation, plans: list[Entry]) -> list[Checklist]:
    if not plans:
        return []
    calls = list(conversation.entries.filter(event=Event.TOOL_CALLED, data__has_key="plan"))
    found = Request.objects.filter(pk__in=filter(None, map(_request_id, calls)))
    requests = {str(request.pk): request for request in found}
    return [Checklist(plan.position, _steps(plan, calls, requests)) for plan in plans]


def changed_checklists(conversation: Conversation, news: list[Entry]) -> list[Checklist]:
    """Those that are on the page already, if the news may have changed them."""
    if not any("plan" in entry.data or entry.request_id for entry in news):
        return []
    earlier = conversation.entries.filter(event=Event.PLAN_MADE, position__lt=news[0].position)
    return checklists_of(conversation, list(earlier.reverse()[:RECENT_PLANS]))


def _steps(plan: Entry, calls: list[Entry], requests: dict[str, Request]) -> list[Step]:
    titles = [step["title"] for step in plan.content.get("steps", [])] or [ERASED for _ in plan.data["tools"]]
    attempts, steps = last_attempts(plan, calls), []
    for number, title in enumerate(titles, 1):
        attempt = attempts.get(number)
        request = requests.get(_request_id(attempt)) if attempt else None
        done_by = RequestCard(request).title if request else title_of(attempt.data["tool"]) if attempt else ""
        steps.append(Step(title, *_standing(attempt, request), done_by))
    return steps


def _standing(attempt: Entry | None, request: Request | None) -> tuple[str, str]:
    if attempt is None:
        return "to_do", pgettext("step", "To do")
    if request:
        stands = request.state == Request.State.COMPLETED and not request.has_void_voucher
        ended = "done" if stands else "failed"
        return "waiting" if request.is_open else ended, request.get_state_display()
    if has_failed(attempt):
        return "failed", pgettext("step", "Not done")
    if attempt.data["decision"] == "proposed":  # Erased, so its request can no longer be found.
        return "waiting", pgettext("step", "Proposed")
    return "done", pgettext("step", "Done")


def _request_id(call: Entry) -> str:
    if call.data["decision"] == "proposed":
        return str(call.content.get("result", {}).get("request_id", ""))
    return str(call.data.get("request", ""))  # A write that called out.
