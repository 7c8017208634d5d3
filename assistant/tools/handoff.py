from contextlib import suppress

from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.conversations.handover import hand_off
from assistant.models import Handover, Permission
from assistant.tools.declaration import Audience, Caller, Refusal, text_schema, tool
from assistant.tools.orders import ORDER_NUMBER, own_order
from orders.rules.outlook import Trouble

_REPORTED = [each.value for each in Trouble if each != Trouble.LATE_TO_SHIP]


@tool(
    "Pass the conversation to a person. It ends your turn and tells the customer.",
    permission=Permission.WRITE,
    parameters={
        "reason": text_schema("For staff: the wish and the facts.", 1000),
        "order_number": ORDER_NUMBER,
        "parcel": {"type": "string", "enum": _REPORTED},
    },
    optional=["order_number", "parcel"],
    label=_("Finding a colleague"),
    audience=Audience.ANYONE,
)
def handoff(caller: Caller, reason: str, order_number: str = "", parcel: str = "") -> Json:
    if caller.conversation is None:
        raise Refusal("no_conversation", "There is no conversation to pass on.")
    order = None
    if order_number and caller.signed_in:
        with suppress(Refusal):  # A wrong number must not keep the customer from a person.
            order = own_order(caller, order_number)
    reported = Trouble(parcel) if parcel else None
    hand_off(
        caller.conversation, Handover.ASKED, actor=caller.actor, reason=reason, order=order, reported=reported
    )
    return {"handed_off": True}
