"""Rebuilds what a model was sent, from the log and the versions that the call recorded."""

import json

from assistant.harness.context import History, with_notes
from assistant.llm.types import Prompt, ToolSpec
from assistant.models import Entry, PromptVersion


def prompt_of(model_call: Entry) -> Prompt:
    version = PromptVersion.objects.get(pk=model_call.data["prompt"])
    entries = Entry.objects.select_related("payload")
    earlier = entries.filter(chain_id=model_call.chain_id, position__lt=model_call.position).order_by(
        "position"
    )
    notes = entries.in_bulk(model_call.data["notes"])
    messages = with_notes([notes[note_id] for note_id in model_call.data["notes"]], History(earlier).messages)
    return Prompt(version.system, tuple(ToolSpec(**spec) for spec in json.loads(version.tools)), messages)
