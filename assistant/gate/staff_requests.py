"""Staff start a request of any kind for a customer, under the same rules as the assistant."""

import json
from collections import Counter
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from assistant import Json
from assistant.conversations.handover import mark_answered, take_over
from assistant.conversations.log import lock_conversation
from assistant.conversations.withdrawals import record_confirmed_withdrawal, reuse_withdrawals
from assistant.gate.calls import call_tool
from assistant.gate.confirmations import confirm
from assistant.gate.daily_cap import would_fit_daily_cap
from assistant.gate.decisions import grant_unasked
from assistant.gate.proposals import draft_request
from assistant.gate.requests import Conflict, lock_request, save_change
from assistant.gate.sent_cards import bring_forward, quiet_conversation
from assistant.language.llm.types import ToolCall
from assistant.models import Conversation, Entry, Event, Request, ReviewReason, Rules
from assistant.tools import Caller, Refusal, Terms
from assistant.tools.kinds import RequestKind, kind_of
from orders.actions.customers import lock_customer
from orders.actions.vouchers import lock_order
from orders.actors import Actor
from orders.models import Order, Remedy


@dataclass(frozen=True)
class StaffRequest:
    """With no `conversation`, its card goes to one that holds only such cards."""

    kind: RequestKind
    order: Order
    arguments: Json  # Beside the order's number.
    staff: User
    conversation: Conversation | None = None
    message: Entry | None = None  # The customer's own, in which they asked. It dates the request.
    seen_position: int | None = None  # It answers the conversation's messages up to there, or all of them.
    earlier: Request | None = None  # It was stopped, and is being made again. It dates the request too.

    def draft(self) -> Request:
        """The request that it would make, unsaved: its price, its date, and why it would wait."""
        draft = self._drafted(self._caller(self.conversation))[0]
        if self.earlier and not Counter(draft.quantities) <= Counter(self.earlier.quantities):
            raise Conflict(_("The first request did not ask for all of this. Start the rest from the order."))
        if not (draft.review_reasons or would_fit_daily_cap(draft, draft.rules)):
            draft.review["reasons"] = [ReviewReason.DAILY_CAP.value]
        return draft

    @transaction.atomic
    def send_card(self) -> Request:
        """Nothing is granted until the customer confirms, so what the parcel may overtake goes on waiting."""
        card = self._propose()
        self._answer(keeps_waiting=self.kind.must_precede_shipping(card))
        return card

    def _propose(self) -> Request:
        conversation = self._lock()
        if self.conversation:
            conversation = take_over(conversation, actor=self._actor)
        call = ToolCall("staff", self.kind.name, json.dumps(self._arguments, ensure_ascii=False))
        result = call_tool(self._caller(conversation), call, origin=lambda _call: {"is_staffs_answer": True})
        if result.is_error:
            raise self._refused(result.content["error"])
        if result.content["state"] != Request.State.PROPOSED:
            raise Conflict(_("The same request has been confirmed already, so no other was added."))
        bring_forward(conversation)
        return Request.objects.get(pk=result.content["request_id"])

    @transaction.atomic
    def confirm(self, *, is_refreshed: bool) -> Request:
        """Where there is a remedy, it is a refund: only the customer can choose another."""
        was_due = self._lock().urgent_by if self.conversation else None
        card = self._propose()
        self._answer()
        request = confirm(card, Remedy.REFUND, actor=self._actor, is_refreshed=is_refreshed)
        if was_due and request.urgent_by and was_due < request.urgent_by:  # Passing it on buys no time.
            request.urgent_by = was_due
            request.save(update_fields=["urgent_by"])
        if self.kind.is_withdrawal(request):
            if self.message:
                record_confirmed_withdrawal(request, actor=self._actor)
            else:  # Staff cannot withdraw for the customer.
                reuse_withdrawals(request)
        return request

    @transaction.atomic
    def grant(self, remedy: str, reason: str) -> Request:
        """In staff's own name. The customer asked for nothing, and has nothing to confirm."""
        conversation = self._lock()
        if self.conversation:
            conversation = take_over(conversation, actor=self._actor)
        request, terms = self._drafted(self._caller(conversation))
        request.remedy = remedy
        request.review["reasons"] = list(terms.doubts)  # It is a person's doing, whatever else holds.
        grant_unasked(request, terms, reason, staff=self.staff)
        bring_forward(conversation)
        self._answer()
        return request

    def _answer(self, *, keeps_waiting: bool = False) -> None:
        if self.conversation:
            locked = lock_conversation(self.conversation)
            mark_answered(locked, self.seen_position, keeps_waiting=keeps_waiting)

    def _lock(self) -> Conversation:
        customer = lock_customer(self.order.customer_id or 0)
        lock_order(self.order.pk)
        given = self.conversation
        conversation = lock_conversation(given) if given else quiet_conversation(customer)
        if customer.erased_at or conversation.erased_at:
            raise Conflict(_("This has been erased, so nothing was done."))
        return conversation

    def _drafted(self, caller: Caller) -> tuple[Request, Terms]:
        try:
            terms = self.kind.assess(caller, **self._arguments)
        except Refusal as refusal:
            raise self._refused(refusal.code) from None
        return draft_request(caller, self.kind.name, self._arguments, terms), terms

    def _caller(self, conversation: Conversation | None) -> Caller:
        message_id, stated_at = (self.message.pk, self.message.at) if self.message else (None, None)
        stated_at = self.earlier.asked_at if self.earlier else stated_at
        customer, rules = self.order.customer, Rules.current()
        return Caller(customer, self._actor, rules, conversation, message_id, stated_at=stated_at)

    def _refused(self, code: str) -> Conflict:
        """The gate's own words are for a model."""
        if code == "conflicting_request":
            return Conflict(_("Another request on this order excludes this one, so nothing was done."))
        worded = self.kind.staff_form.refusals.get(code) if self.kind.staff_form else None
        return Conflict(str(worded or RequestKind.obstacle))

    @property
    def _actor(self) -> Actor:
        return Actor("staff", self.staff.pk)

    @property
    def _arguments(self) -> Json:
        return self.arguments | {"order_number": f"{self.order.source}/{self.order.number}"}


@transaction.atomic
def take_back(card: Request, *, actor: Actor) -> None:
    """Staff cancel a card of theirs that the customer has not confirmed."""
    card = lock_request(card)
    if card.state == Request.State.CANCELLED:
        return
    if not card.can_be_taken_back:
        raise Conflict(_("This card has been confirmed, changed or closed, so it stays as it is."))
    _withdraw(card, actor)


@transaction.atomic
def withdraw_cards(cards: list[Request], *, actor: Actor) -> None:
    """Staff have dealt with the matter in another way. What the customer has confirmed stays."""
    for card in map(lock_request, cards):
        if card.state == Request.State.PROPOSED:
            _withdraw(card, actor)


def _withdraw(card: Request, actor: Actor) -> None:
    card.state = Request.State.CANCELLED
    save_change(card, Event.REQUEST_CANCELLED, actor=actor, cause="withdrawn")
    kind_of(card).on_abandoned(card)
