"""The tool with which the assistant takes back its cards. It changes requests, so the gate declares it."""

from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.gate.origins import is_from_customer
from assistant.gate.requests import lock_request, save_change
from assistant.models import CARD_EVENTS, Entry, Event, Permission, Request
from assistant.tools import Caller, Refusal, tool
from assistant.tools.kinds import kind_of
from assistant.tools.orders import own_order

_STILL_OPEN = "A card that the customer started is still open. If they asked to drop it, name its order."


@tool(
    "Cancel your unconfirmed cards, or one order's, if no longer wanted.",
    permission=Permission.WRITE,
    parameters={"order_number": {"type": "string", "minLength": 1, "maxLength": 100}},
    optional=["order_number"],
    label=_("Withdrawing the proposal"),
    is_replaceable=True,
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
        if card.is_from_staff:
            lists = ["kept"]
        elif is_from_customer(card) and not (order_number and _has_written_since(card, caller)):
            lists = ["kept", "started_by_customer"]
        else:
            lists, card.state = ["withdrawn"], Request.State.CANCELLED
            save_change(card, Event.REQUEST_CANCELLED, actor=caller.actor, cause="withdrawn")
            kind_of(card).on_declined(card)
        subject = card.order.number if card.order else card.tool
        for name in lists:
            if subject not in result.setdefault(name, []):
                result[name].append(subject)
    return result | ({"next": _STILL_OPEN} if "started_by_customer" in result else {})


def _has_written_since(card: Request, caller: Caller) -> bool:
    """Then a call that names its order answers their own words, such as "laissez tomber"."""
    return Entry.objects.filter(pk=caller.message_id or 0, at__gt=card.proposed_at).exists()
