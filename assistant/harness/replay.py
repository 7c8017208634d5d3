"""Rebuilds what a model was sent, from the log and the versions that the call recorded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from django.db.models import QuerySet

from assistant import Json
from assistant.harness.context import Context
from assistant.harness.prompts import Preamble
from assistant.harness.suggestions.history import history_for
from assistant.knowledge.memory.recall import Recall
from assistant.language.llm.providers import possible_bodies
from assistant.language.llm.remote import request_digest
from assistant.language.llm.transport import encoded
from assistant.language.llm.types import Prompt
from assistant.models import MODEL_CALL_EVENTS, Entry, Event

_EXCHANGE_EVENTS = (Event.TURN_STARTED, Event.STAFF_REPLIED, Event.CLOSED)


class Fidelity(StrEnum):
    EXACT = "exact"  # It has the digest that the call recorded.
    ERASED = "erased"
    CHANGED = "changed"  # This release words or arranges something in another way.


@dataclass(frozen=True)
class Rebuilt:
    context: Context
    request: Json | None  # The HTTP body. The built-in model has none.
    fidelity: Fidelity


def was_sent(entry: Entry) -> bool:
    """A cap or a deadline fails a call before it has a context."""
    return entry.event in MODEL_CALL_EVENTS and "prompt" in entry.data


def prompt_of(model_call: Entry) -> Prompt:
    return next(contexts_of([model_call])).prompt


def rebuild(model_call: Entry) -> Rebuilt:
    context = next(contexts_of([model_call]))
    request = _request(model_call, context.prompt)
    return Rebuilt(context, request, _fidelity(model_call, context, request))


def contexts_of(model_calls: Sequence[Entry]) -> Iterator[Context]:
    """For calls of one conversation, in order, in one reading of the log. Use each before taking the next."""
    calls = {call.position: call for call in model_calls}
    histories = {call.task: history_for(call) for call in model_calls}
    preamble = cache(Preamble.stored)
    notes = Recall.versions_in([call.data for call in model_calls])
    start = min(map(_first_needed, {call.task: call for call in reversed(model_calls)}.values()))
    for entry in _log(model_calls[-1]).filter(position__gte=start).select_related("payload"):
        if entry.position in calls:
            recipe, history = entry.data, histories[entry.task]
            recall = Recall.stored(recipe, notes)
            message_tokens, is_last_step = recipe["message_tokens"], "is_last_step" in recipe
            yield Context(preamble(recipe["prompt"]), recall, history, message_tokens, is_last_step)
        for history in histories.values():
            history.add(entry)


def _request(model_call: Entry, prompt: Prompt) -> Json | None:
    """The body that has the call's digest, or else the usual one."""
    usual = None
    for body in possible_bodies(model_call.data["model"], prompt):
        if model_call.content.get("request_digest") in (None, request_digest(encoded(body))):
            return body
        usual = usual or body
    return usual


def _log(model_call: Entry) -> QuerySet[Entry]:
    earlier = Entry.objects.filter(chain_id=model_call.chain_id, position__lte=model_call.position)
    return earlier.order_by("position")


def _first_needed(model_call: Entry) -> int:
    """As in the turn itself, what a summary has replaced is not read."""
    if model_call.task:
        started = _log(model_call).filter(position=model_call.task).values_list("data", flat=True).get()
        return int(started.get("read_from", model_call.task))  # A suggestion also reads the conversation.
    summary = _log(model_call).filter(event=Event.CONTEXT_SUMMARISED).last()
    if summary is None:
        return 1
    # A turn's messages are logged before it starts, so reading begins one exchange earlier.
    dropped = _log(model_call).filter(event__in=_EXCHANGE_EVENTS, position__lt=summary.data["keep_from"])
    return dropped.values_list("position", flat=True).last() or 1


def _fidelity(model_call: Entry, context: Context, request: Json | None) -> Fidelity:
    digests = {
        "context_digest": context.digest,
        "request_digest": request and request_digest(encoded(request)),
    }
    matches = [
        model_call.content[key] in (context.salted(digest or ""), digest)  # Old entries are unsalted.
        for key, digest in digests.items()
        if key in model_call.content
    ]
    if matches and all(matches):
        return Fidelity.EXACT
    return Fidelity.ERASED if _has_erasures(model_call, context) else Fidelity.CHANGED


def _has_erasures(model_call: Entry, context: Context) -> bool:
    read = _log(model_call).filter(position__gte=_first_needed(model_call))
    erased = read.filter(payload__isnull=True).exclude(digest="")
    return any(version.is_erased for version in context.notes.versions) or erased.exists()
