"""One call to a model: stream its draft, count what it cost, and log it whatever comes of it."""

import logging
import time
from collections.abc import Sequence
from dataclasses import asdict

from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _

from assistant import live, metrics
from assistant.actions.conversations import append
from assistant.harness import citations, help_feedback, spending
from assistant.harness.context import Context
from assistant.harness.history import results_of
from assistant.harness.model_choice import Candidate
from assistant.harness.sizes import tokens_of
from assistant.harness.task import Task
from assistant.harness.turn import Turn
from assistant.knowledge import gaps
from assistant.llm.types import Failure, Json, ModelError, Reply, Usage
from assistant.models import Entry, Event
from assistant.tools import find_tool
from orders.actors import ASSISTANT

logger = logging.getLogger(__name__)

MAX_REPLY_CHARACTERS = 20_000


def call_model(
    turn: Turn, task: Task | None, candidate: Candidate, context: Context, budget_tokens: int, seconds: float
) -> Reply:
    draft = _Draft(turn, context, is_for_customer=task is None, is_markdown=candidate.model.writes_markdown)
    sizes = {"estimated_tokens": context.tokens, "parts": context.parts, "budget_tokens": budget_tokens}
    data = context.recipe | sizes | (task.mark if task else {})
    model = candidate.briefed()
    connection.close()  # No connection is held across a network call.
    try:
        reply = model.reply(context.prompt, on_text=draft.extend, timeout_seconds=seconds)
        if reply.is_empty:
            raise ModelError(
                "The model returned neither text nor a call.", Failure.UNUSABLE, usage=reply.usage
            )
    except ModelError as error:
        log_failure(turn, candidate, error, data | {"latency_ms": draft.milliseconds}, context)
        raise

    usage = reply.usage
    if usage == Usage() and not candidate.is_built_in:  # Some servers report none, and caps must still hold.
        usage, data["usage_estimated"] = Usage(context.tokens, tokens_of(reply)), True
    data |= _describe(candidate, usage) | {"latency_ms": draft.milliseconds}
    spending.count_reply(candidate, usage, turn.payer)
    _store(turn, candidate, reply, context, data, Event.TASK_REPLIED if task else Event.MODEL_REPLIED)
    return reply


def log_failure(
    turn: Turn, candidate: Candidate, error: ModelError, data: Json, sent: Context | None = None
) -> None:
    # The cause goes to the audit log only: a provider's error can quote the customer.
    logger.warning("The model %s failed (%s)", candidate.model.name, error.failure)
    data = data | _describe(candidate, error.usage or Usage()) | {"failure": error.failure}
    content = {"text": str(error)} | (_proof(sent) if sent else {})
    with turn.writing() as conversation:
        entry = append(conversation, Event.MODEL_FAILED, actor=ASSISTANT, data=data, content=content)
    spending.count_failure(candidate, error, entry, turn.payer, was_sent="prompt" in data)


def _proof(context: Context, request_digest: str = "") -> Json:
    """What a rebuild is checked against. A digest can confirm a guess, so it goes where it can be erased."""
    return {"request_digest": request_digest} if request_digest else {"context_digest": context.digest}


def _describe(candidate: Candidate, usage: Usage) -> Json:
    costs = asdict(usage) | {"cost_micros": candidate.cost_micros(usage)}
    return {"model": candidate.model.name, "fallback": candidate.is_fallback, **costs}


def _store(
    turn: Turn, candidate: Candidate, reply: Reply, context: Context, data: Json, event: Event
) -> None:
    guard = turn.guard_for(context.prompt)
    text = guard.clean(reply.text).strip()
    ends_turn = event == Event.MODEL_REPLIED and not reply.calls
    sources = _sources(turn, candidate, text) if ends_turn or candidate.is_built_in else []
    unanswered = _search_in_vain(turn, candidate) if ends_turn and not sources else None
    choices: Sequence[str] = _way_to_a_person(turn, context) if unanswered else reply.choices
    if ends_turn:
        choices = help_feedback.with_buttons(turn, context.prompt, text, sources, choices)
    data = data | {
        "covers": turn.message.position,
        "tools": [call.name for call in reply.calls if find_tool(call.name)],
        "markdown": candidate.model.writes_markdown,
        "removed": guard.removed,
    }
    content = {
        "text": text,
        "links": guard.links,
        "sources": sources,
        "unguarded_text": guard.removed and reply.text,
        "calls": [asdict(call) for call in reply.calls],
        "choices": choices,
        "picker": reply.picker,
        "reasoning": reply.reasoning,
        "echo": reply.echo,
        **_proof(context, reply.request_digest),
    }
    with turn.writing() as conversation:
        content = {name: value for name, value in content.items() if value}
        append(conversation, event, actor=ASSISTANT, data=data, content=content)
        if unanswered:
            gaps.note_gap(unanswered)
        if ends_turn:
            turn.finish(conversation)


def _sources(turn: Turn, candidate: Candidate, text: str) -> list[Json]:
    if candidate.is_built_in:  # It may quote a page that it offered in the exchange before.
        return citations.quoted_in(
            text, [each for one in turn.history.exchanges[-2:] for each in one.messages]
        )
    return citations.used_in(text, [*turn.history.exchanges[-1].messages, *results_of(turn.delegated_calls)])


def _search_in_vain(turn: Turn, candidate: Candidate) -> Entry | None:
    """A language model reads the passages, so it knows better than their scores whether they answer."""
    if candidate.is_built_in:
        return None
    calls = (each for each in reversed(turn.logged(Event.TOOL_CALLED)) if each.data["decision"] == "ran")
    return next((each for each in calls if each.data["tool"] == "search_help"), None)


def _way_to_a_person(turn: Turn, context: Context) -> list[str]:
    """A button, whether or not the model thinks to offer it."""
    with translation.override(turn.conversation.language):
        return [_("Talk to a person") for tool in context.prompt.tools if tool.name == "handoff"]


class _Draft:
    """Text as it streams. The page drops it once the log has moved on, or staff have raised the epoch."""

    def __init__(self, turn: Turn, context: Context, *, is_for_customer: bool, is_markdown: bool) -> None:
        self._is_for_customer, self._is_markdown = is_for_customer, is_markdown
        self._conversation_id = turn.conversation.pk
        self._stamp = {"epoch": turn.conversation.epoch, "position": turn.reading.position}
        self._guard = turn.guard_for(context.prompt)
        self._started = time.monotonic()
        self._characters = 0
        self._is_showing = False

    @property
    def milliseconds(self) -> int:
        return round((time.monotonic() - self._started) * 1000)

    def extend(self, piece: str) -> None:
        is_first_piece, self._characters = not self._characters, self._characters + len(piece)
        if self._characters > MAX_REPLY_CHARACTERS:
            raise ModelError(f"The reply is over {MAX_REPLY_CHARACTERS} characters.", Failure.UNUSABLE)
        if not self._is_for_customer:
            return
        if text := self._guard.stream(piece):
            draft = {
                **self._stamp,
                "text": text,
                "markdown": self._is_markdown,
                "links": [*self._guard.links],
            }
            live.publish_draft(self._conversation_id, draft, at_once=not self._is_showing)
            self._is_showing = True
        if is_first_piece:
            metrics.add(metrics.timing("first_token", self.milliseconds / 1000))
