"""An invented customer, who acts out a story through the same actions as the chat page."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from django.db import transaction

from assistant import gate
from assistant.conversations.handover import ask_for_a_person
from assistant.conversations.log import mark_seen, start_conversation
from assistant.conversations.messages import post_message
from assistant.conversations.outcomes import TooEarly, give_outcome
from assistant.demo.history.desk import Desk, Pause
from assistant.demo.history.stories import SOURCE, Story
from assistant.harness.runtime.turns import run_due_turn
from assistant.models import Request
from assistant.tools.kinds import kind_of
from orders.actions.customers import ensure_customer
from orders.actions.orders import save_order
from orders.actors import SYSTEM
from orders.models import Remedy

_REMEDIES = {Remedy.REFUND: 6, Remedy.REPLACEMENT: 3, Remedy.STORE_CREDIT: 2}


class InventedCustomer:
    def __init__(self, story: Story) -> None:
        self._story, self._dice = story, story.dice("customer")
        with transaction.atomic():  # The order is the mark that this story has begun.
            self._customer = ensure_customer(story.person.email, story.person.name)
            for record in story.orders():
                save_order(record, source=SOURCE, actor=SYSTEM)
            self._conversation = start_conversation(self._customer, story.person.language)

    def act(self) -> Iterator[Pause]:
        desk = Desk(self._story)
        for step in self._story.plot.steps:
            if step in ("come_back", "next_day"):
                yield Pause(timedelta(hours=self._dice.uniform(22, 26)), can_be_shortened=False)
            if step == "taken_over":
                yield from desk.step_in(self._conversation)
            else:
                self._take(step)
            yield from desk.attend(self._conversation)
            yield Pause(timedelta(seconds=self._dice.uniform(8, 70)))
        yield from desk.finish()

    def _take(self, step: str) -> None:
        conversation, actor = self._conversation, self._customer.actor
        match step:
            case "confirm" if card := self._card():
                (remedy,) = self._dice.choices(list(_REMEDIES), list(_REMEDIES.values()))
                gate.confirm(
                    card, Remedy.REFUND if kind_of(card).is_withdrawal(card) else remedy, actor=actor
                )
            case "cancel_card" if card := self._card():
                gate.cancel(card, actor=actor)
            case "solved" | "unsolved":
                mark_seen(conversation, conversation.entries.count())
                with suppress(TooEarly):
                    give_outcome(conversation, is_solved=step == "solved", actor=actor, wants_person=True)
            case "person_button":
                ask_for_a_person(conversation, actor=actor)
            case "come_back":
                self._conversation = start_conversation(self._customer, conversation.language)
            case "confirm" | "cancel_card" | "next_day":
                pass  # With no card, the shop's settings have led the conversation elsewhere.
            case _:
                post_message(conversation, self._story.line(step), actor=actor)
                run_due_turn(conversation.pk)

    def _card(self) -> Request | None:
        return Request.objects.filter(conversation=self._conversation, state=Request.State.PROPOSED).first()
