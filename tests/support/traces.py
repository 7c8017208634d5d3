"""The addresses of the trace, and the calls that it shows."""

from django.urls import reverse

from assistant.harness.replay import was_sent
from assistant.models import Entry


def trace_of(conversation_id):
    return reverse("admin:assistant_conversation_trace", args=[conversation_id])


def step_of(entry):
    return reverse("admin:assistant_conversation_step", args=[entry.chain_id.split(":")[1], entry.position])


def sent_calls():
    return [entry for entry in Entry.objects.select_related("payload").order_by("id") if was_sent(entry)]
