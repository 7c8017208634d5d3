"""The customer makes a card themselves, or changes one. It is a call like the assistant's."""

import json
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant import Json
from assistant.conversations.log import lock_conversation, lock_to_write_in
from assistant.gate.calls import call_tool
from assistant.gate.requests import Conflict, conversations_showing, lock_request, show_again
from assistant.gate.sent_cards import bring_forward
from assistant.language.llm.types import ToolCall, ToolResult
from assistant.models import Conversation, Event, Request, Rules
from assistant.plumbing import limits
from assistant.tools import Caller
from assistant.tools.editors import Page
from assistant.tools.kinds import KINDS, RequestKind, kind_of, kind_tools
from orders.actors import Actor
from orders.models import Order

SAME_EXCHANGE = timedelta(minutes=30)
TIME_TO_TICK = timedelta(hours=24)  # After a message that was answered with a card, or with ticks to fill in.


def start(
    conversation: Conversation, kind: RequestKind, order: Order, entered: Mapping[str, Any], *, actor: Actor
) -> Request:
    """Put a card in the conversation, from the kind's `starter`. The same again gives the same card."""
    with transaction.atomic():
        conversation = lock_to_write_in(conversation)
        caller = Caller(
            conversation.customer, actor, Rules.current(), conversation, _message_behind(conversation)
        )
        arguments = {"order_number": f"{order.source}/{order.number}"} | kind.started(order, entered)
        result = _call_by_hand(caller, kind.name, arguments)
        if not result.is_error:
            bring_forward(conversation)
    return _card_of(result)


def correct(card: Request, entered: Mapping[str, Any], *, actor: Actor) -> Request:
    """Give the card that takes its place. It has a new id, so that no old page can confirm the new price."""
    with transaction.atomic():
        card, kind = lock_request(card), kind_of(card)
        is_open = card.state == Request.State.PROPOSED and card.expires_at > timezone.now()
        if not is_open or (card.order and card.order.customer_id != card.customer_id):
            raise Conflict(_("This card has been confirmed, changed or closed, so it stays as it is."))
        if kind.editor(card, Page()) is None:
            raise Conflict(_("This card has nothing that can be changed."))
        if (arguments := kind.corrected(card, entered)) is None:
            return card
        caller = Caller(
            card.customer, actor, Rules.current(), card.conversation, card.message_id, corrected=card
        )
        result = _call_by_hand(caller, card.tool, arguments)
        for conversation in [] if result.is_error else conversations_showing(card):
            if conversation != card.conversation:
                corrected = _card_of(result)
                show_again(lock_conversation(conversation), corrected, actor=actor, cause="corrected")
                kind.on_shown(corrected)
    return _card_of(result)


def _call_by_hand(caller: Caller, tool_name: str, arguments: Json) -> ToolResult:
    limits.count_card(caller.customer.pk)
    call = ToolCall("customer", tool_name, json.dumps(arguments, ensure_ascii=False, default=str))
    return call_tool(caller, call)


def _card_of(result: ToolResult) -> Request:
    """Call it after the transaction, so that a refusal's audit entry is kept."""
    if result.is_error:
        raise Conflict(_for_the_customer(result.content))
    return Request.objects.get(pk=result.content["request_id"])


def _for_the_customer(refusal: Json) -> str:
    """The gate's own words are for a model."""
    titles = {KINDS[name].api_name or name: KINDS[name].title for name in kind_tools()}
    match refusal:
        case {"error": "already_shipped"}:
            return _("This order has shipped, so this is no longer possible. You can still return items.")
        case {"error": "already_cancelled"}:
            return _("This order is cancelled already.")
        case {"error": "same_address"}:
            return _("The order goes to this address already.")
        case {"other": {"kind": name}} if name in titles:
            return _("Your request “%(title)s” rules this out. Please ask for a person.") % {
                "title": titles[name]
            }
    return _("This cannot be done here. Please ask for a person.")


def _message_behind(conversation: Conversation) -> int | None:
    """Deadlines count to the last message if it is recent, or if the reply to it asked for these ticks."""
    if not conversation.last_message_position:
        return None
    latest = list(conversation.entries.filter(position__gte=conversation.last_message_position))
    has_picker = any(each.event == Event.MODEL_REPLIED and each.content.get("picker") for each in latest)
    is_recent = timezone.now() - latest[0].at <= (TIME_TO_TICK if has_picker else SAME_EXCHANGE)
    return latest[0].pk if is_recent else None
