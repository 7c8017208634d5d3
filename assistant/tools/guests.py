from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.conversations.log import append, lock_conversation
from assistant.models import Event, Permission
from assistant.plumbing.outbox import can_send_mail
from assistant.tools.declaration import Audience, Caller, Refusal, tool


@tool(
    "Show the guest a card on which they prove their e-mail address. Call it as soon as they need anything "
    "about an order, a return or what is known of them. Once they have, you get the tools for that, and a "
    "turn to go on with what they asked.",
    permission=Permission.WRITE,
    label=_("One moment"),
    audience=Audience.GUESTS,
)
def verify_email(caller: Caller) -> Json:
    if caller.conversation is None or not can_send_mail():
        raise Refusal(
            "no_mail",
            "No code can be sent here. Say that they can sign in on the shop's site, and offer a person.",
        )
    append(lock_conversation(caller.conversation), Event.ADDRESS_ASKED, actor=caller.actor)
    return {"card_shown": True, "next": "Point to the card below. Never ask for the address or the code."}
