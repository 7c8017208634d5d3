"""One step of a turn: send the context, stream the draft, and log the call whatever comes of it."""

import logging
import time
from dataclasses import asdict

from django.db import connection

from assistant import live, metrics
from assistant.actions.conversations import append
from assistant.harness.context import with_notes
from assistant.harness.turn import Turn
from assistant.llm.types import Json, Model, ModelError, Prompt, Reply
from assistant.memory.notes import notes_of
from assistant.models import Event
from assistant.tools import REGISTRY
from orders.actors import ASSISTANT

logger = logging.getLogger(__name__)


def ask_model(turn: Turn, model: Model) -> Reply:
    """A passing failure or an empty reply is tried once more."""
    try:
        return _attempt(turn, model)
    except ModelError as error:
        if not error.retryable:
            raise
    return _attempt(turn, model)


def _attempt(turn: Turn, model: Model) -> Reply:
    notes = [note.version for note in notes_of(turn.customer) if note.version]
    prompt = Prompt(turn.preamble.system, turn.preamble.tools, with_notes(notes, turn.history.messages))
    # With the log up to this call, these are all it takes to rebuild what the model was sent.
    data: Json = {"model": model.name, "prompt": turn.preamble.digest, "notes": [note.pk for note in notes]}
    connection.close()  # No connection is held across a network call.
    started, draft = time.monotonic(), _Draft(turn)
    try:
        if turn.seconds_left <= 0:
            raise ModelError("The turn ran out of time.")
        reply = model.reply(prompt, on_text=draft.extend, timeout_seconds=turn.seconds_left)
        if reply.is_empty:
            raise ModelError("The model returned neither text nor a call.", retryable=True)
    except ModelError as error:
        # The cause goes to the audit log only: a provider's error can quote the customer.
        logger.warning("The model %s failed", model.name)
        metrics.count_error("model")
        with turn.writing() as conversation:
            append(conversation, Event.MODEL_FAILED, actor=ASSISTANT, data=data, content={"text": str(error)})
        raise
    data |= {"latency_ms": round((time.monotonic() - started) * 1000), "markdown": model.writes_markdown}
    first_token = metrics.timing("first_token", draft.began_at - started) if draft.began_at else {}
    metrics.add(
        first_token | {"tokens:input": reply.usage.input_tokens, "tokens:output": reply.usage.output_tokens}
    )
    _store(turn, reply, data)
    return reply


def _store(turn: Turn, reply: Reply, data: Json) -> None:
    tools = [call.name for call in reply.calls if call.name in REGISTRY]
    data = data | asdict(reply.usage) | {"covers": turn.covers, "tools": tools}
    content = {
        "text": reply.text.strip(),
        "calls": [asdict(call) for call in reply.calls],
        "choices": reply.choices,
        "reasoning": reply.reasoning,
    }
    with turn.writing() as conversation:
        append(conversation, Event.MODEL_REPLIED, actor=ASSISTANT, data=data, content=content)
        if not reply.calls:
            turn.finish(conversation)


class _Draft:
    """Text as it streams. The page drops it once the log has moved on, or staff have raised the epoch."""

    def __init__(self, turn: Turn) -> None:
        self._conversation_id = turn.conversation.pk
        self._stamp = {"epoch": turn.conversation.epoch, "position": len(turn.entries)}
        self._text = ""
        self.began_at: float | None = None

    def extend(self, piece: str) -> None:
        is_first = not self._text
        self._text += piece
        self.began_at = self.began_at or time.monotonic()
        live.publish_draft(self._conversation_id, {**self._stamp, "text": self._text}, at_once=is_first)
