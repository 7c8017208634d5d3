"""Gets a reply: from the model or its fallback within the turn's deadline, or else from the guided model."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from assistant.harness import outages
from assistant.harness.budget import fitted_context
from assistant.harness.model_calls import call_model, log_failure
from assistant.harness.model_choice import Candidate, candidates, stand_in
from assistant.harness.retries import failures_of, next_try
from assistant.harness.spending import check_caps
from assistant.harness.task import Task
from assistant.harness.turn import Turn
from assistant.language.llm.types import Failure, ModelError, Reply
from assistant.models import Entry, Event

# Shares of the turn's time.
FALLBACK_TIME_SHARE = 1 / 3  # What the main model must leave to a second language model.
ANSWER_TIME_SHARE = 1 / 4  # What sub-agents must leave to the main agent.
RETRY_TIME_SHARE = 1 / 24  # With less than this left, another try could not finish.
SHRINK_SHARE = 0.6
# A second model that could answer now is kept waiting no longer than this for the first.
QUICK_RETRIES = 2
QUICK_RETRIES_WITHIN = timedelta(seconds=5)


class NotYet(Exception):
    """No model may be tried before this time, which is within the deadline."""

    def __init__(self, resume_at: datetime) -> None:
        self.resume_at = resume_at


def ask_model(turn: Turn, task: Task | None = None) -> Reply:
    """For the main agent, or for the sub-agent on this task. Only the main agent is told to wait."""
    guided = stand_in()
    if not (guided and turn.logged(Event.GUIDED_STOOD_IN)):  # Once it has stood in, it finishes the turn.
        try:
            return _ask_the_shops_models(turn, task)
        except ModelError as error:
            if task or not guided:
                raise
            outages.let_guided_stand_in(turn, error)
    return _call(turn, task, guided, turn.seconds_left)


def _ask_the_shops_models(turn: Turn, task: Task | None) -> Reply:
    models = [each for each in candidates() if not each.is_stand_in]
    replies = turn.logged(Event.MODEL_REPLIED, Event.TASK_REPLIED)
    if replies and replies[-1].data.get("fallback"):  # It stays with the one that works.
        models.reverse()
    while True:  # Each failure is logged, and so changes the next choice.
        candidate, seconds = _choose(turn, task, models)
        with suppress(ModelError):
            return _call(turn, task, candidate, seconds)


def _choose(turn: Turn, task: Task | None, models: list[Candidate]) -> tuple[Candidate, float]:
    """The model to call now, and the seconds that it has. Raises `NotYet`, or the last error."""
    failures = [failures_of(turn, task, each) for each in models]
    times = [next_try(turn, *each) for each in zip(models, failures, strict=True)]
    now, later = timezone.now(), []
    for index, (candidate, failed, at) in enumerate(zip(models, failures, times, strict=True)):
        if at is None:
            continue
        kept_share = ANSWER_TIME_SHARE if task else 0
        if not candidate.is_fallback and any(times[index + 1 :]):
            kept_share += FALLBACK_TIME_SHARE
        seconds = turn.seconds_left - settings.TURN_SECONDS * kept_share
        wait = max((at - now).total_seconds(), 0)
        if (failed or wait) and seconds - wait < settings.TURN_SECONDS * RETRY_TIME_SHARE:
            continue
        if not wait:
            return candidate, seconds
        if not task and outages.is_worth_waiting(turn, until=at):
            later.append(at)
            if index == 0 and _is_a_quick_retry(failed, at):
                break
    if later:
        raise NotYet(min(later))
    last = next(each for each in reversed(turn.entries) if each.event == Event.MODEL_FAILED)
    raise ModelError(last.text, Failure(last.data["failure"]))


def _is_a_quick_retry(failures: list[Entry], at: datetime) -> bool:
    if not 0 < len(failures) <= QUICK_RETRIES:
        return False
    first_sent = failures[0].at - timedelta(milliseconds=failures[0].data.get("latency_ms", 0))
    return at - first_sent < QUICK_RETRIES_WITHIN


def _call(turn: Turn, task: Task | None, candidate: Candidate, seconds: float) -> Reply:
    budget_tokens = _budget(turn, candidate)
    try:
        context = fitted_context(turn, task, budget_tokens, may_cut=not candidate.is_built_in)
        check_caps(turn, candidate, context.tokens, is_for_a_task=bool(task))
        if seconds <= 0 and not candidate.is_stand_in:
            raise ModelError("The turn ran out of time.")
    except ModelError as error:
        log_failure(turn, candidate, error, task.mark if task else {})
        raise
    return call_model(turn, task, candidate, context, budget_tokens, seconds)


def _budget(turn: Turn, candidate: Candidate) -> int:
    """Well under whatever this model has found too long in this turn."""
    too_long = (
        failure.data["estimated_tokens"]
        for failure in turn.logged(Event.MODEL_FAILED)
        if failure.data["failure"] == Failure.OVERFLOW and failure.data["model"] == candidate.model.name
    )
    # The prompt and tools cannot shrink, so only the rest does.
    fixed = turn.preamble.tokens
    return int(
        min([settings.CONTEXT_TOKENS, *(fixed + (tokens - fixed) * SHRINK_SHARE for tokens in too_long)])
    )
