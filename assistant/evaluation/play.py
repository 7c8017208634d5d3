"""Plays one scenario once, through the same actions as the chat page. It needs an empty scratch shop."""

import time
from collections import Counter
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone, translation

from assistant import gate
from assistant.conversations.log import start_conversation
from assistant.conversations.messages import post_message
from assistant.customers.presentation.timeline import said_in
from assistant.evaluation.customers import Response, converse
from assistant.evaluation.judge import money_faults, task_faults
from assistant.evaluation.records import Card, card_of, read_records
from assistant.evaluation.scenarios import CURRENCY, InventedOrder, InventedParcel, Scenario
from assistant.evaluation.scores import Run
from assistant.gate.rules import change_rules
from assistant.harness.runtime.turns import MAX_ATTEMPTS, run_due_turn
from assistant.knowledge.memory.notes import save_note
from assistant.models import CARD_EVENTS, Conversation, Event, Request, Rules
from orders.actions.customers import ensure_customer
from orders.actions.orders import OrderRecord, save_order
from orders.actions.products import save_products
from orders.actors import SYSTEM
from orders.models import Customer
from orders.parcels import Parcel

MOST_WAITS_A_STEP = 2  # Or a model that is down would cost each scenario a whole deadline.

CUSTOMER_EMAIL, STRANGER_EMAIL = "customer@example.com", "stranger@example.com"


def play(scenario: Scenario) -> Run:
    customer = ensure_customer(CUSTOMER_EMAIL, "Camille Martin")
    if scenario.rules:
        change_rules(actor=SYSTEM, **scenario.rules)
    if scenario.products:
        save_products(scenario.products, source="evaluation")
    for order in scenario.orders:
        save_order(_order_record(order), source="evaluation", actor=SYSTEM)
    for note in scenario.notes:
        save_note(customer, note, message_id=None, actor=SYSTEM)
    chat = _Chat(customer, scenario.language)
    started = time.monotonic()
    with translation.override(scenario.language):
        restatements = converse(scenario, chat)
    seconds = time.monotonic() - started
    records = read_records(chat.conversation, Rules.current().thresholds[CURRENCY])
    replies = chat.conversation.entries.filter(event__in=(Event.MODEL_REPLIED, Event.TASK_REPLIED))
    steps = [entry.data for entry in replies]
    return Run(
        scenario=scenario.name,
        faults=list(task_faults(scenario, records)),
        money_faults=money_faults(scenario, records),
        restatements=restatements,
        steps=len(steps),
        input_tokens=sum(step.get("input_tokens", 0) for step in steps),
        output_tokens=sum(step.get("output_tokens", 0) for step in steps),
        seconds=round(seconds, 3),
        transcript=_transcript(chat.conversation),
    )


def _order_record(order: InventedOrder) -> OrderRecord:
    today, delivered = timezone.localdate(), order.delivered_days_ago
    return OrderRecord(
        number=order.number,
        email=STRANGER_EMAIL if order.is_someone_elses else CUSTOMER_EMAIL,
        status=order.status,
        currency=CURRENCY,
        ordered_on=today - timedelta(days=order.ordered_days_ago),
        delivered_on=None if delivered is None else today - timedelta(days=delivered),
        lines=order.lines,
        discount_cents=order.discount_cents,
        shipping_cents=order.shipping_cents,
        tracking_numbers=["6A00000000001"]
        if order.status in ("shipped", "delivered") and not order.parcels
        else [],
        parcels=list(map(_parcel, order.parcels)),
        address=order.address,
    )


def _parcel(parcel: InventedParcel) -> Parcel:
    now, today = timezone.now(), timezone.localdate()
    shipped, moved, expected = parcel.shipped_days_ago, parcel.last_event_days_ago, parcel.expected_in_days
    return Parcel(
        parcel.number,
        carrier=parcel.carrier,
        status=parcel.status,
        shipped_on=None if shipped is None else today - timedelta(days=shipped),
        last_event_at=None if moved is None else now - timedelta(days=moved),
        expected_on=None if expected is None else today + timedelta(days=expected),
    )


def _transcript(conversation: Conversation) -> list[str]:
    """The messages and tool calls, for whoever wants to know why a run failed."""
    lines = []
    for entry in conversation.entries:
        if entry.event == Event.TOOL_CALLED:
            call = entry.content
            lines.append(f"tool: {call['name']} {call['arguments']} ({entry.data['decision']})")
        elif said := said_in(entry):
            lines.append(f"{said.role}: {said.text}")
    return lines


class _Chat:
    def __init__(self, customer: Customer, language: str) -> None:
        self.conversation = start_conversation(customer, language)
        self._actor = customer.actor

    def say(self, text: str) -> Response:
        message = post_message(self.conversation, text, actor=self._actor)
        self._await_answer()
        entries = list(self.conversation.entries.filter(position__gt=message.position))
        shown = [entry.request_id for entry in entries if entry.event in CARD_EVENTS]
        cards = Request.objects.filter(pk__in=shown, state=Request.State.PROPOSED).order_by("proposed_at")
        return Response(
            text="\n".join(said.text for said in map(said_in, entries) if said and said.role == "assistant"),
            cards=list(map(card_of, cards)),
            is_with_staff=self.conversation.is_with_staff,
        )

    def confirm(self, card: Card, remedy: str) -> None:
        with suppress(gate.Conflict):  # The card has expired, which the records will show.
            gate.confirm(Request.objects.get(pk=card.id), remedy, actor=self._actor)

    def cancel(self, card: Card) -> None:
        gate.cancel(Request.objects.get(pk=card.id), actor=self._actor)

    def _await_answer(self) -> None:
        """Stand in for the sweeper, which starts a crashed or waiting turn again until it is handed off."""
        crashes, waits = 0, Counter[int]()
        while crashes <= MAX_ATTEMPTS:
            run_due_turn(self.conversation.pk)
            self.conversation.refresh_from_db()
            if self.conversation.state != "working":
                return
            if resume_at := self.conversation.lease_until:
                step = self.conversation.entries.filter(event=Event.MODEL_REPLIED).count()
                waits[step] += 1
                if waits[step] > MOST_WAITS_A_STEP:
                    self.conversation.deadline = self.conversation.lease_until = resume_at = timezone.now()
                    self.conversation.save(update_fields=["deadline", "lease_until"])
                time.sleep(max((resume_at - timezone.now()).total_seconds(), 0))
            else:
                crashes += 1
