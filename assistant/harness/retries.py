"""Says when a model that has failed may be tried again. It reads only the log, so any worker can go on."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import takewhile
from random import Random

from assistant.harness.model_choice import Candidate
from assistant.harness.task import Task
from assistant.harness.turn import Turn
from assistant.language.llm.types import Failure
from assistant.models import TURNS_MODEL_CALL_EVENTS, Entry, Event

WORTH_A_WAIT = (Failure.PASSING, Failure.UNREACHABLE)
MOST_WAITS = 20  # The usual deadline comes first. This bounds the log under a long one.
RETRIES_AT_ONCE = {Failure.UNUSABLE: 1, Failure.OVERFLOW: 3}
FIRST_BACKOFF_SECONDS = 0.5
LONGEST_BACKOFF_SECONDS = 10


def failures_of(turn: Turn, task: Task | None, candidate: Candidate) -> list[Entry]:
    """This agent's failed calls to this model in this turn, since its last reply. The oldest is first."""
    agent = task.position if task else None
    calls = [
        each
        for each in turn.logged(*TURNS_MODEL_CALL_EVENTS)
        if each.task == agent and _is_to(candidate, each)
    ]
    return [*takewhile(lambda each: each.event == Event.MODEL_FAILED, reversed(calls))][::-1]


def next_try(turn: Turn, candidate: Candidate, failures: list[Entry]) -> datetime | None:
    """None if another try would only meet the same failure."""
    earliest = _end_of_asked_delay(turn, candidate)
    if not failures:
        return earliest
    last, counts = failures[-1], Counter(each.data["failure"] for each in failures)
    failure = last.data["failure"]
    if failure in WORTH_A_WAIT:
        waits = sum(counts[each] for each in WORTH_A_WAIT)
        backoff = min(FIRST_BACKOFF_SECONDS * 2.0 ** (waits - 1), LONGEST_BACKOFF_SECONDS)
        backoff *= Random(last.seal).uniform(0.75, 1.25)  # Turns that failed together come back apart.
        return max(earliest, last.at + timedelta(seconds=backoff)) if waits <= MOST_WAITS else None
    sizes = [each.data.get("estimated_tokens") for each in failures[-2:]]
    is_at_its_smallest = failure == Failure.OVERFLOW and counts[failure] > 1 and sizes[0] == sizes[1]
    return None if is_at_its_smallest or counts[failure] > RETRIES_AT_ONCE.get(failure, 0) else earliest


def _end_of_asked_delay(turn: Turn, candidate: Candidate) -> datetime:
    """Also if it was asked of a sub-agent, or in a turn that a decision by staff has since restarted."""
    unanswered = takewhile(lambda each: each.event != Event.MODEL_REPLIED, reversed(turn.entries))
    ends = (
        each.at + timedelta(milliseconds=each.data["retry_after_ms"])
        for each in (*unanswered, *turn.logged(Event.MODEL_FAILED))
        if each.event == Event.MODEL_FAILED and "retry_after_ms" in each.data and _is_to(candidate, each)
    )
    return max(ends, default=turn.started_at)


def _is_to(candidate: Candidate, call: Entry) -> bool:
    """The fallback may be the same model at another address."""
    return (call.data["model"], call.data["fallback"]) == (candidate.model.name, candidate.is_fallback)
