from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.conversations.handover import hand_off
from assistant.models import Handover, Permission
from assistant.tools.declaration import Audience, Caller, Refusal, text_schema, tool


@tool(
    "Pass the conversation to a person. It ends your turn and tells the customer.",
    permission=Permission.WRITE,
    parameters={"reason": text_schema("For staff: the wish and the facts.", 1000)},
    label=_("Finding a colleague"),
    audience=Audience.ANYONE,
)
def handoff(caller: Caller, reason: str) -> Json:
    if caller.conversation is None:
        raise Refusal("no_conversation", "There is no conversation to pass on.")
    hand_off(caller.conversation, Handover.ASKED, actor=caller.actor, reason=reason)
    return {"handed_off": True}
