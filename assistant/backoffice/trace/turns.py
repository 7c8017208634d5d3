"""Arranges a page of the log as turns, with each step under the one that led to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby

from django.contrib.auth.models import User

from assistant.backoffice.inbox.team_events import sentences_for
from assistant.backoffice.pages import name_of
from assistant.backoffice.trace.bars import Bar
from assistant.backoffice.trace.figures import duration
from assistant.backoffice.trace.outline import Window
from assistant.backoffice.trace.steps import ModelStep, Step, ToolStep
from assistant.harness.replay import was_sent
from assistant.models import (
    MODEL_CALL_EVENTS,
    TOOL_CALL_EVENTS,
    TURNS_MODEL_CALL_EVENTS,
    Conversation,
    Entry,
    Event,
)

_MILLISECOND = timedelta(milliseconds=1)
_WORK = (*TURNS_MODEL_CALL_EVENTS, Event.TOOL_CALLED)
_LOGGED_AFTER_THEIR_CALL = (Event.PLAN_MADE, Event.SKILL_LOADED)


@dataclass(frozen=True)
class TracedTurn:
    number: int
    entries: Sequence[Entry]
    steps: Sequence[Step]

    @property
    def time(self) -> str:
        """Until its last call. What the customer and staff did next is not the turn's time."""
        started = [each.at for each in self.entries if each.event == Event.TURN_STARTED]
        worked = [each.at for each in self.entries if each.event in _WORK and each.actor_kind != "staff"]
        is_whole = started and worked and worked[-1] >= started[0]
        return duration((worked[-1] - started[0]) / _MILLISECOND) if is_whole else ""

    @property
    def usage(self) -> dict[str, int]:
        calls = [each.data for each in self.entries if each.event in MODEL_CALL_EVENTS]
        keys = ("input_tokens", "output_tokens", "cost_micros")
        return {key: sum(call.get(key, 0) for call in calls) for key in keys}


def turns_in(conversation: Conversation, window: Window) -> list[TracedTurn]:
    entries = list(conversation.entries.filter(position__range=(window.first, window.last)))
    staff = User.objects.filter(pk__in={each.actor_id for each in entries if each.actor_kind == "staff"})
    names = {user.pk: name_of(user) for user in staff}
    turns, sentences = [], sentences_for(entries)
    for number, group in groupby(entries, lambda entry: window.turn_at(entry.position)):
        own, tree = list(group), _Tree(names, sentences)
        for entry in own:
            tree.add(entry)
        turns.append(TracedTurn(number, own, tree.steps))
    return turns


class _Tree:
    """One turn's steps. Sub-agents write in no fixed order, so each agent is followed apart."""

    def __init__(self, staff_names: dict[int, str], sentences: dict[int, str]) -> None:
        self.steps: list[Step] = []
        self._staff_names, self._sentences = staff_names, sentences
        self._by_position: dict[int, Step] = {}
        self._last_call: dict[int | None, ModelStep] = {}  # Each agent's latest, by task.
        # Steps made by a tool call that is not logged yet: its sub-agents, its request.
        self._effects: list[Step] = []

    def add(self, entry: Entry) -> None:
        step = self._step(entry)
        is_late = entry.event in _LOGGED_AFTER_THEIR_CALL
        if parent := self._by_position.get(entry.position - 1 if is_late else entry.data.get("task", 0)):
            parent.children.append(step)
        else:
            if isinstance(step, ToolStep) and step.entry.actor_kind == "assistant":
                step.children, self._effects = self._effects, []
                adopted = {child.entry.position for child in step.children}
                self.steps = [each for each in self.steps if each.entry.position not in adopted]
            elif isinstance(step, ModelStep):
                self._effects = []
            elif step.entry.actor_kind == "assistant":
                self._effects.append(step)
            self.steps.append(step)
        self._by_position[entry.position] = step

    def _step(self, entry: Entry) -> Step:
        name = self._staff_names.get(entry.actor_id or 0, "") if entry.actor_kind == "staff" else ""
        if entry.event in MODEL_CALL_EVENTS:
            return self._model_step(entry)
        if entry.event not in TOOL_CALL_EVENTS:
            return Step(entry, name, sentence=self._sentences.get(entry.pk, ""))
        if entry.actor_kind == "assistant" and (asker := self._last_call.get(entry.task)):
            del asker.unanswered[:1]
        return ToolStep(entry, name)

    def _model_step(self, entry: Entry) -> ModelStep:
        calls = list(entry.content.get("calls", []))
        step = ModelStep(entry, bar=Bar.of(entry) if was_sent(entry) else None, unanswered=calls)
        before = self._last_call.get(entry.task)
        if before and before.failure and before.entry.data.get("model") == entry.data.get("model"):
            step.retry = before.retry + 1
        self._last_call[entry.task] = step
        return step
