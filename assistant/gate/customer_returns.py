"""The customer starts a return, or corrects its card, with ticks. It is a call like the assistant's."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NoReturn

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.conversations.log import lock_conversation, lock_to_write_in
from assistant.gate.calls import call_tool
from assistant.gate.photos import credit_photo
from assistant.gate.requests import Conflict, conversations_showing, lock_request, show_again
from assistant.gate.sent_cards import bring_forward
from assistant.language.llm.types import ToolCall
from assistant.models import Conversation, Event, Fit, Request, Rules
from assistant.models.requests import RETURN_TOOL
from assistant.plumbing import limits
from assistant.tools import Caller
from assistant.tools.returns import MOST_LINES, returnable_units
from assistant.tools.statements import SAME_EXCHANGE, TIME_TO_TICK
from orders.actors import Actor
from orders.models import Order, Reason


class InvalidPick(Exception):
    """The message is translated, for the customer."""


@dataclass(frozen=True)
class Pick:
    """What the customer has ticked."""

    quantities: Mapping[int, int]  # By line number.
    reason: str
    fit: str | None = None

    @classmethod
    def of(cls, card: Request) -> "Pick":
        return cls(card.quantities, card.arguments.get("reason", ""), card.fit)

    def check(self, order: Order) -> None:
        """The gate would refuse the same, but in words for a model."""
        if self.reason not in Reason.values:
            raise InvalidPick(_("The reason must be one of: %(list)s.") % {"list": ", ".join(Reason.values)})
        if self.fit is not None and (self.fit not in Fit.values or self.reason != Reason.CHANGED_MIND):
            raise InvalidPick(_("The fit is too_small or too_big, and only a change of mind has one."))
        if not self.quantities:
            raise InvalidPick(_("Tick at least one item."))
        if len(self.quantities) > MOST_LINES:
            raise InvalidPick(_("One return takes %(most)s different items at most.") % {"most": MOST_LINES})
        names = {line.number: line.name for line in order.lines.all()}
        left = returnable_units(order)
        for number, count in self.quantities.items():
            if number not in names:
                raise InvalidPick(_("This order has no line %(line)s.") % {"line": number})
            told = {"item": names[number], "most": left.get(number)}
            if number not in left:
                raise InvalidPick(_("“%(item)s” is in another return already.") % told)
            if not 0 < count <= left[number]:
                raise InvalidPick(_("For “%(item)s”, choose a quantity from 1 to %(most)s.") % told)


def start_return(conversation: Conversation, order: Order, pick: Pick, *, actor: Actor) -> Request:
    """Put a card in the conversation. The same pick again gives the same card."""
    with transaction.atomic():
        conversation = lock_to_write_in(conversation)
        asked = _message_behind(conversation)
        card = _propose(
            Caller(conversation.customer, actor, Rules.current(), conversation, asked), order, pick
        )
        if card:
            bring_forward(conversation)
    return card or _raise_refused()


def correct(card: Request, pick: Pick, *, actor: Actor) -> Request:
    """Give the card that takes its place. It has a new id, so that no old page can confirm the new price."""
    with transaction.atomic():
        card = lock_request(card)
        if not (card.is_return and card.order):
            raise Conflict(_("Only the card of a return can be changed."))
        is_open = card.state == Request.State.PROPOSED and card.expires_at > timezone.now()
        if not is_open or card.order.customer_id != card.customer_id:
            raise Conflict(_("This card has been confirmed, changed or closed, so it stays as it is."))
        if pick == Pick.of(card):
            return card
        caller = Caller(
            card.customer, actor, Rules.current(), card.conversation, card.message_id, corrected=card
        )
        if corrected := _propose(caller, card.order, pick, card.arguments.get("comment", "")):
            for conversation in conversations_showing(card):
                if conversation != card.conversation:
                    show_again(lock_conversation(conversation), corrected, actor=actor, cause="corrected")
                    credit_photo(corrected)  # There may be one in that conversation.
    return corrected or _raise_refused()


def _propose(caller: Caller, order: Order, pick: Pick, comment: str = "") -> Request | None:
    pick.check(order)
    limits.count_card(caller.customer.pk)
    arguments = {
        "order_number": f"{order.source}/{order.number}",
        "items": [{"line": line, "quantity": count} for line, count in sorted(pick.quantities.items())],
        "reason": pick.reason,
        **({"fit": pick.fit} if pick.fit else {}),
        **({"comment": comment} if comment else {}),
    }
    result = call_tool(caller, ToolCall("customer", RETURN_TOOL, json.dumps(arguments, ensure_ascii=False)))
    return None if result.is_error else Request.objects.get(pk=result.content["request_id"])


def _raise_refused() -> NoReturn:
    """After the transaction, so that the refusal's audit entry is kept."""
    raise Conflict(_("This return cannot be made here at the moment. Please ask for a person."))


def _message_behind(conversation: Conversation) -> int | None:
    """Deadlines count to the last message if it is recent, or if the reply to it asked for these ticks."""
    if not conversation.last_message_position:
        return None
    latest = list(conversation.entries.filter(position__gte=conversation.last_message_position))
    has_picker = any(each.event == Event.MODEL_REPLIED and each.content.get("picker") for each in latest)
    is_recent = timezone.now() - latest[0].at <= (TIME_TO_TICK if has_picker else SAME_EXCHANGE)
    return latest[0].pk if is_recent else None
