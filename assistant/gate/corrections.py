"""The customer makes a card themselves, or changes one. It is a call like the assistant's."""

import json
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant import Json
from assistant.conversations.log import lock_conversation
from assistant.gate.calls import call_tool
from assistant.gate.requests import Conflict, conversations_showing, lock_request, show_again
from assistant.language.llm.types import ToolCall
from assistant.models import Request, Rules
from assistant.plumbing import limits
from assistant.tools import Caller
from assistant.tools.editors import Page
from assistant.tools.kinds import kind_of
from orders.actors import Actor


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
        if corrected := propose_by_hand(caller, card.tool, arguments):
            for conversation in conversations_showing(card):
                if conversation != card.conversation:
                    show_again(lock_conversation(conversation), corrected, actor=actor, cause="corrected")
                    kind.on_shown(corrected)
    if corrected is None:  # Raised after the transaction, so that the refusal's audit entry is kept.
        raise Conflict(_("This change cannot be made here at the moment. Please ask for a person."))
    return corrected


def propose_by_hand(caller: Caller, tool_name: str, arguments: Json) -> Request | None:
    """None if the gate refuses."""
    limits.count_card(caller.customer.pk)
    call = ToolCall("customer", tool_name, json.dumps(arguments, ensure_ascii=False, default=str))
    result = call_tool(caller, call)
    return None if result.is_error else Request.objects.get(pk=result.content["request_id"])
