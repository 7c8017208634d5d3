"""One call to a model: count what it cost, check what it wrote, and log it whatever comes of it."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from django.conf import settings
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _

from assistant import Json
from assistant.conversations.handover import hand_off
from assistant.conversations.log import append
from assistant.harness import citations, help_feedback, spending, whereabouts
from assistant.harness.assertions.verdicts import Verdict, judge
from assistant.harness.context import Context
from assistant.harness.drafts import Draft
from assistant.harness.history import results_of
from assistant.harness.model_choice import Candidate
from assistant.harness.sizes import tokens_of
from assistant.harness.task import Task
from assistant.harness.turn import Turn
from assistant.knowledge.help import gaps
from assistant.language.llm.stalls import Stalled
from assistant.language.llm.types import Failure, ModelError, Reply, Usage
from assistant.models import Catch, Entry, Event, Handover, Permission
from assistant.tools import find_tool
from assistant.tools.handoff import handoff
from orders.actors import ASSISTANT

logger = logging.getLogger(__name__)

PATIENCE_SHARE = 1 / 8  # Of the turn, so that one setting makes room for a slow model.
MAX_REPLY_CHARACTERS = 20_000
LONGEST_DELAY_SECONDS = 86_400  # Of those that a provider asks for.


def call_model(
    turn: Turn, task: Task | None, candidate: Candidate, context: Context, budget_tokens: int, seconds: float
) -> Reply:
    draft = Draft(turn, context, candidate, is_for_customer=task is None)
    sizes = {"estimated_tokens": context.tokens, "parts": context.parts, "budget_tokens": budget_tokens}
    data = context.recipe | sizes | (task.mark if task else {})
    patience_seconds = _patience_seconds(turn, candidate)
    if not candidate.is_built_in:
        turn.check_lease()
    try:
        reply, costs = answer_of(
            candidate, context, seconds, patience_seconds, payer=turn.payer, on_text=draft.extend
        )
    except ModelError as error:
        log_failure(turn, candidate, error, data | {"latency_ms": draft.milliseconds}, context)
        raise
    data |= costs | {"latency_ms": draft.milliseconds}
    _store(turn, candidate, reply, context, data, Event.TASK_REPLIED if task else Event.MODEL_REPLIED)
    return reply


def answer_of(
    candidate: Candidate,
    context: Context,
    seconds: float,
    patience_seconds: float,
    *,
    payer: str,
    on_text: Callable[[str], None] = lambda piece: None,
) -> tuple[Reply, Json]:
    """The model's whole reply, and what it cost, which is added to the day's spending."""
    model, characters = candidate.briefed(), 0

    def hear(piece: str) -> None:
        nonlocal characters
        if (characters := characters + len(piece)) > MAX_REPLY_CHARACTERS:
            raise ModelError(f"The reply is over {MAX_REPLY_CHARACTERS} characters.", Failure.UNUSABLE)
        on_text(piece)

    connection.close()  # No connection is held across a network call.
    reply = model.reply(
        context.prompt, on_text=hear, timeout_seconds=seconds, patience_seconds=patience_seconds
    )
    if reply.is_empty:
        raise ModelError("The model returned neither text nor a call.", Failure.UNUSABLE, usage=reply.usage)
    usage, estimated = reply.usage, {}
    if usage == Usage() and not candidate.is_built_in:  # Some servers report none, and caps must still hold.
        usage, estimated = Usage(context.tokens, tokens_of(reply)), {"usage_estimated": True}
    spending.count_reply(candidate, usage, payer)
    return reply, _describe(candidate, usage) | estimated


def log_failure(
    turn: Turn, candidate: Candidate, error: ModelError, data: Json, sent: Context | None = None
) -> None:
    details, content = failure_details(candidate, error, sent)
    with turn.writing() as conversation:
        entry = append(
            conversation, Event.MODEL_FAILED, actor=ASSISTANT, data=data | details, content=content
        )
    spending.count_failure(candidate, error, entry, turn.payer, was_sent="prompt" in data)


def failure_details(candidate: Candidate, error: ModelError, sent: Context | None) -> tuple[Json, Json]:
    """For the data and the content of its entry."""
    # The cause goes to the audit log only: a provider's error can quote the customer.
    logger.warning("The model %s failed (%s)", candidate.model.name, error.failure)
    data = _describe(candidate, error.usage or Usage()) | {"failure": error.failure}
    if isinstance(error, Stalled):
        data["stalled"] = True
    if error.retry_after_seconds is not None:
        data["retry_after_ms"] = math.ceil(min(error.retry_after_seconds, LONGEST_DELAY_SECONDS) * 1000)
    return data, {"text": str(error)} | (proof_of(sent) if sent else {})


def _patience_seconds(turn: Turn, candidate: Candidate) -> float:
    """Twice as long after a stall in this turn, in case the model was only slow."""
    failures = (each.data for each in turn.logged(Event.MODEL_FAILED))
    has_stalled = any(each.get("stalled") and each["model"] == candidate.model.name for each in failures)
    return float(settings.TURN_SECONDS * PATIENCE_SHARE * (2 if has_stalled else 1))


def proof_of(context: Context, request_digest: str = "") -> Json:
    """What a rebuild is checked against. A digest can confirm a guess, so it goes where it can be erased."""
    name = "request_digest" if request_digest else "context_digest"
    return {name: context.salted(request_digest or context.digest)}


def _describe(candidate: Candidate, usage: Usage) -> Json:
    costs = asdict(usage) | {"cost_micros": candidate.cost_micros(usage)}
    return {"model": candidate.model.name, "fallback": candidate.is_fallback, **costs}


def _store(
    turn: Turn, candidate: Candidate, reply: Reply, context: Context, data: Json, event: Event
) -> None:
    guard = turn.guard_for(context.prompt)
    verdict = Verdict(guard.clean(reply.text).strip())
    if event == Event.MODEL_REPLIED and not candidate.is_built_in:  # Its sentences are made from records.
        verdict = _judged(turn, replace(reply, text=verdict.text), context)
        if not (reply.calls or verdict.catch) and (left_out := _left_out(turn, verdict.text)):
            verdict = Verdict(f"{verdict.text}\n\n{guard.vouch_for(left_out)}")
    text = verdict.text
    ends_turn = event == Event.MODEL_REPLIED and not reply.calls and verdict.catch != Catch.WITHHELD
    is_own_answer = ends_turn and verdict.catch != Catch.REPLACED
    sources = _sources(turn, candidate, text) if is_own_answer or candidate.is_built_in else []
    unanswered = _search_in_vain(turn, candidate) if ends_turn and not sources else None
    has_failed = unanswered or verdict.catch == Catch.REPLACED
    choices: Sequence[str] = _way_to_a_person(turn, context) if has_failed else reply.choices
    if is_own_answer:
        choices = help_feedback.with_buttons(turn, context.prompt, text, sources, choices)
    data = data | {
        "covers": turn.message.position,
        "tools": [call.name for call in reply.calls if find_tool(call.name)],
        "markdown": candidate.model.writes_markdown,
        "removed": guard.removed,
        **({"catch": verdict.catch} if verdict.catch else {}),
    }
    content = {
        "text": text,
        "links": guard.links,
        "sources": sources,
        "unguarded_text": (guard.removed or verdict.catch) and reply.text,
        "findings": [asdict(each) for each in verdict.findings],
        "calls": [asdict(call) for call in reply.calls],
        "choices": choices,
        "picker": reply.picker,
        "reasoning": reply.reasoning,
        "echo": reply.echo if is_own_answer or reply.calls else None,
        **proof_of(context, reply.request_digest),
    }
    with turn.writing() as conversation:
        content = {name: value for name, value in content.items() if value}
        append(conversation, event, actor=ASSISTANT, data=data, content=content)
        if unanswered:
            gaps.note_gap(unanswered)
        if ends_turn:
            turn.finish(conversation)
        if verdict.catch == Catch.HANDED_OFF:
            hand_off(conversation, Handover.ASKED, actor=ASSISTANT, reason=text)


def _judged(turn: Turn, reply: Reply, context: Context) -> Verdict:
    may_hand_off = handoff.permission(turn.rules) == Permission.WRITE
    with translation.override(turn.conversation.language):
        evidence = turn.evidence_for(context.prompt)
        return judge(reply, evidence, may_hand_off=may_hand_off, may_retry=not turn.withheld)


def _left_out(turn: Turn, text: str) -> str:
    with translation.override(turn.conversation.language):
        return whereabouts.left_out_of(text, turn.history.exchanges[-1].messages, turn.history.messages)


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
