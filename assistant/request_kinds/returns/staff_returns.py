"""An agent makes a return from a conversation, through the same gate and rules as the assistant."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from assistant import Json
from assistant.conversations.handover import mark_answered, take_over
from assistant.conversations.log import lock_conversation
from assistant.gate.calls import call_tool
from assistant.gate.confirmations import confirm
from assistant.gate.proposals import draft_request
from assistant.gate.requests import Conflict
from assistant.integrations.shop.refresh import refresh_order
from assistant.language.llm.types import ToolCall
from assistant.models import Conversation, Event, Request, Rules
from assistant.request_kinds.returns.reasons import TOOL
from assistant.request_kinds.returns.terms import arguments_for, assess_return
from assistant.tools import Caller, Refusal
from orders.actors import Actor
from orders.models import Order, Remedy


@dataclass(frozen=True)
class StaffReturn:
    conversation: Conversation
    order: Order
    quantities: Mapping[int, int]
    reason: str
    actor: Actor
    seen_position: int | None = None  # The return answers the messages up to there, or all of them.

    def preview(self) -> Request:
        """The request that it would make, unsaved: its price, and why it would wait."""
        caller = self._caller(self.conversation)
        try:
            terms = assess_return(caller, **self._arguments)
        except Refusal:
            raise _impossible() from None
        return draft_request(caller, TOOL, self._arguments, terms)

    def send_card(self, *, seen_cents: int) -> Request:
        """The customer chooses the remedy, and nothing is granted until they do."""
        with transaction.atomic():
            return self._propose(take_over(self.conversation, actor=self.actor), seen_cents)

    def refund_now(self, *, seen_cents: int, seen_returns: int) -> Request:
        """Always a refund: only the customer can choose another remedy.

        `seen_returns` is `confirmed_returns` as the agent's page had it, so a second click adds no voucher.
        """
        is_refreshed = refresh_order(self.order)
        with transaction.atomic():
            conversation = take_over(self.conversation, actor=self.actor)
            if confirmed_returns(self.order) != seen_returns:
                raise Conflict(_("A return has just been made on this order, so no other was added."))
            request = self._propose(conversation, seen_cents)
            return confirm(request, Remedy.REFUND, actor=self.actor, is_refreshed=is_refreshed)

    def _propose(self, conversation: Conversation, seen_cents: int) -> Request:
        call = ToolCall("staff", TOOL, json.dumps(self._arguments))
        result = call_tool(self._caller(conversation), call, origin=lambda _call: {"is_staffs_answer": True})
        if result.is_error or result.content["state"] != Request.State.PROPOSED:
            raise _impossible()
        request = Request.objects.get(pk=result.content["request_id"])
        if request.cents_with(Remedy.REFUND) != seen_cents:
            raise Conflict(_("The amount has changed since you opened this page. Please check it again."))
        mark_answered(lock_conversation(conversation), self.seen_position)
        return request

    def _caller(self, conversation: Conversation) -> Caller:
        assert conversation.customer, "A guest has no orders."
        # Deadlines count to the customer's message, however long staff took to answer it.
        asked = conversation.entries.filter(event=Event.MESSAGE_RECEIVED).values_list("pk", flat=True).last()
        return Caller(conversation.customer, self.actor, Rules.current(), conversation, asked)

    @property
    def _arguments(self) -> Json:
        return arguments_for(self.order, self.quantities, self.reason)


def confirmed_returns(order: Order) -> int:
    return order.requests.exclude(confirmed_at=None).count()


def _impossible() -> Conflict:
    return Conflict(_("Another request covers these items, or returns are switched off."))
