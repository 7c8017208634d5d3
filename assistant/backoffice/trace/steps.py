"""An entry of the log, as a step of the trace."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from assistant import Json
from assistant.backoffice.trace import wording
from assistant.backoffice.trace.bars import Bar
from assistant.backoffice.trace.figures import Excerpt, duration, readable_arguments
from assistant.models import (
    MODEL_CALL_EVENTS,
    MODEL_FAILURE_EVENTS,
    TOOL_CALL_EVENTS,
    Catch,
    Entry,
    Event,
    Handover,
)
from assistant.tools.kinds import reasons_logged
from orders.models import Remedy

_KINDS: dict[str, str] = {
    **dict.fromkeys(MODEL_CALL_EVENTS, "model"),
    **dict.fromkeys(TOOL_CALL_EVENTS, "tool"),
    Event.TASK_STARTED: "task",
}
_SPOKEN = (Event.MESSAGE_RECEIVED, Event.STAFF_REPLIED, Event.STAFF_NOTED)
_REVIEWED = (Event.REQUEST_PROPOSED, Event.REQUEST_CONFIRMED, Event.REQUEST_ESCALATED)


@dataclass
class Step:
    template = "backoffice/trace/event.html"
    entry: Entry
    staff_name: str = ""
    children: list["Step"] = field(default_factory=list)
    sentence: str = ""  # What a colleague did, with the names.

    @property
    def kind(self) -> str:
        if self.entry.event in _SPOKEN:
            return "spoken"
        return "request" if self.entry.request_id else _KINDS.get(self.entry.event, "event")

    @property
    def remarks(self) -> list[str]:
        if self.sentence:
            return [self.sentence]
        data = self.entry.data
        match self.entry.event:
            case Event.HANDED_OFF:
                return [str(Handover(data["cause"]).label)]
            case Event.OUTCOME_GIVEN:
                return [_("It is solved.") if data["is_solved"] else _("It is not solved.")]
            case Event.NOTE_SHOWN if data.get("deleted"):
                return [str(Event.NOTE_DELETED.label)]
            case Event.CONTEXT_SUMMARISED:
                return [_("Turns that the summary replaces: %(turns)s.") % data]
        cause = wording.REQUEST_CAUSES.get(data.get("cause", ""))
        return [str(each) for each in (cause, *self.reasons) if each]

    @property
    def remedy(self) -> str:
        return str(Remedy(self.entry.data["remedy"]).label) if "remedy" in self.entry.data else ""

    @property
    def review(self) -> Json:
        """Why a person had to decide. Later entries hold a copy, which is not shown again."""
        return self.entry.data.get("review", {}) if self.entry.event in _REVIEWED else {}

    @property
    def reasons(self) -> list[str]:
        return reasons_logged(self.entry.data) if self.review else []

    @property
    def record(self) -> Excerpt | None:
        """What it told the model, beyond its text."""
        content, keys = self.entry.content, ("summary", "shop", "result", "pdf_text")
        return Excerpt.of(next((content[key] for key in keys if key in content), None))


@dataclass
class ModelStep(Step):
    template = "backoffice/trace/model_call.html"
    bar: Bar | None = None
    retry: int = 0
    unanswered: list[Json] = field(default_factory=list)

    @property
    def failure(self) -> str:
        if self.entry.event not in MODEL_FAILURE_EVENTS:
            return ""
        known = wording.FAILURES.get(self.entry.data.get("failure", ""), Event.MODEL_FAILED.label)
        return str(known if self.bar else wording.NOT_SENT)

    @property
    def asked_delay(self) -> str:
        return duration(self.entry.data["retry_after_ms"]) if "retry_after_ms" in self.entry.data else ""

    @property
    def time(self) -> str:
        return duration(self.entry.data["latency_ms"]) if "latency_ms" in self.entry.data else ""

    @property
    def reasoning(self) -> Excerpt | None:
        return Excerpt.of(self.entry.content.get("reasoning"))

    @property
    def unguarded(self) -> Excerpt | None:
        return Excerpt.of(self.entry.content.get("unguarded_text"))

    @property
    def catch(self) -> str:
        return str(Catch(self.entry.data["catch"]).label) if "catch" in self.entry.data else ""

    @property
    def findings(self) -> list[tuple[str, str]]:
        found = self.entry.content.get("findings", [])
        return [(str(wording.FINDINGS[each["kind"]]), each["sentence"]) for each in found]

    @property
    def calls_without_result(self) -> list[tuple[str, Excerpt | None]]:
        return [(call["name"], Excerpt.of(readable_arguments(call["arguments"]))) for call in self.unanswered]


class ToolStep(Step):
    template = "backoffice/trace/tool_call.html"

    @property
    def name(self) -> str:
        return str(self.entry.data["tool"] or self.entry.content.get("name") or _("unknown tool"))

    @property
    def decision(self) -> str:
        return str(wording.DECISIONS[self.entry.data["decision"]])

    @property
    def rule(self) -> str:
        data = self.entry.data
        if (data["decision"], data["rule"]) == ("proposed", "write"):
            return str(wording.RULES["confirm"])  # A write that calls out may be held back for a person.
        return str(wording.RULES.get(data["rule"], wording.OTHER_RULE))

    @property
    def time(self) -> str:
        return duration(self.entry.data["duration_ms"])

    @property
    def arguments(self) -> Excerpt | None:
        written = readable_arguments(self.entry.content.get("arguments", ""))
        return None if written == "{}" else Excerpt.of(written)
