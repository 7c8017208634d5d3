"""The trace, and a step of it. Supervisors see the trace, but no step: that shows the whole prompt."""

import uuid

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from assistant.backoffice.pages import PageAdmin, require, whole_number
from assistant.backoffice.trace.bars import Bar
from assistant.backoffice.trace.figures import duration, readable
from assistant.backoffice.trace.outline import ENTRIES_A_PAGE, Totals, Window
from assistant.backoffice.trace.sent import shown_message
from assistant.backoffice.trace.steps import ModelStep
from assistant.backoffice.trace.turns import turns_in
from assistant.backoffice.transcripts import record_transcript_reading
from assistant.harness.replay import Fidelity, Rebuilt, rebuild, was_sent
from assistant.language.llm.transport import encoded
from assistant.models import MODEL_CALL_EVENTS, Conversation, Entry


class TracePages(PageAdmin):
    routes = {"trace": "<uuid:object_id>/trace/", "step": "<uuid:object_id>/trace/<int:position>/"}

    def trace_view(self, request: HttpRequest, object_id: uuid.UUID) -> HttpResponse:
        conversation = _traceable(request, object_id)
        record_transcript_reading(request, conversation, page="trace")
        totals = Totals.of(conversation)
        window = Window(conversation, whole_number(request.GET.get("at")) or 1, totals.length)
        return self.page(
            request,
            "backoffice/trace/trace.html",
            title=_("Trace"),
            conversation=conversation,
            totals=totals,
            total_time=duration(totals.latency_ms),
            window=window,
            most_entries=ENTRIES_A_PAGE,
            turns=turns_in(conversation, window),
        )

    def step_view(self, request: HttpRequest, object_id: uuid.UUID, position: int) -> HttpResponse:
        require(request, "assistant.view_entry")
        conversation = _traceable(request, object_id)
        call = get_object_or_404(conversation.entries, position=position)
        if not was_sent(call):
            return redirect(_place_of(call, conversation))
        rebuilt = rebuild(call)
        if "download" in request.GET and rebuilt.request:
            record_transcript_reading(request, conversation, page="request", position=position)
            name = f"request-{position}{'' if rebuilt.fidelity == Fidelity.EXACT else '-unverified'}.json"
            headers = {"Content-Disposition": content_disposition_header(True, name)}
            return HttpResponse(encoded(rebuilt.request), content_type="application/json", headers=headers)
        record_transcript_reading(request, conversation, page="step", position=position)
        return self.page(
            request,
            "backoffice/trace/step.html",
            title=_("What the model was sent"),
            conversation=conversation,
            place=_place_of(call, conversation),
            **_neighbours(call, conversation),
            **_sent(call, rebuilt),
        )


def _traceable(request: HttpRequest, conversation_id: uuid.UUID) -> Conversation:
    if not request.user.has_perms(["assistant.view_dashboard", "assistant.view_conversation"]):
        require(request, "assistant.view_entry")
    return get_object_or_404(Conversation.objects.select_related("customer__trial_of"), pk=conversation_id)


def _place_of(entry: Entry, conversation: Conversation) -> str:
    trace = reverse("admin:assistant_conversation_trace", args=[conversation.pk])
    return f"{trace}?at={entry.position}#entry-{entry.position}"


def _neighbours(call: Entry, conversation: Conversation) -> dict[str, int | None]:
    sent = conversation.entries.filter(event__in=MODEL_CALL_EVENTS, data__has_key="prompt")
    positions = sent.values_list("position", flat=True)
    return {
        "previous": positions.filter(position__lt=call.position).last(),
        "next": positions.filter(position__gt=call.position).first(),
    }


def _sent(call: Entry, rebuilt: Rebuilt) -> dict[str, object]:
    prompt = rebuilt.context.prompt
    return {
        "entry": call,
        "step": ModelStep(call, bar=Bar.of(call)),
        "fidelity": rebuilt.fidelity,
        "is_cut": rebuilt.context.is_cut,
        "system": prompt.system,
        "tools": [(tool.name, tool.description, readable(tool.schema, indent=None)) for tool in prompt.tools],
        "shown": list(map(shown_message, prompt.messages)),
        "body": readable(rebuilt.request or ""),
    }
