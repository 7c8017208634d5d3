"""The tool with which the assistant takes back its cards. It changes requests, so the gate declares it."""

from django.utils.translation import gettext_lazy as _

from assistant.gate.requests import lock_request, save_change
from assistant.llm.types import Json
from assistant.models import CARD_EVENTS, Event, Permission, Request
from assistant.tools import Caller, Refusal, tool
from assistant.tools.orders import own_order


@tool(
    "Cancel your unconfirmed cards, or one order's, when the customer no longer wants them.",
    permission=Permission.WRITE,
    parameters={"order_number": {"type": "string", "minLength": 1, "maxLength": 100}},
    optional=["order_number"],
    label=_("Withdrawing the proposal"),
)
def withdraw_proposal(caller: Caller, order_number: str = "") -> Json:
    if caller.conversation is None:
        raise Refusal("no_conversation", "There is no conversation, so there are no cards.")
    shown = caller.conversation.entries.filter(event__in=CARD_EVENTS).values("request_id")
    cards = caller.customer.requests.filter(pk__in=shown, state=Request.State.PROPOSED)
    if order_number:
        cards = cards.filter(order=own_order(caller, order_number))
    result: Json = {"withdrawn": [], "kept": []}
    for card in map(lock_request, cards.order_by("proposed_at")):
        if card.state != Request.State.PROPOSED or card == caller.request:
            continue
        if not card.is_from_staff:
            card.state = Request.State.CANCELLED
            save_change(card, Event.REQUEST_CANCELLED, actor=caller.actor, cause="withdrawn")
        named = result["kept" if card.is_from_staff else "withdrawn"]
        if (subject := card.order.number if card.order else card.tool) not in named:
            named.append(subject)
    return result
