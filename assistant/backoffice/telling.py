"""Says how a customer hears of what staff do: in a chat, by mail, both ways, or not at all."""

from django.db.models import Q
from django.utils.translation import gettext as _

from assistant.gate.requests import conversations_showing
from assistant.models import Conversation, Event, Request
from assistant.plumbing.outbox import can_mail
from orders.models import Voucher


def how_told(subject: Request | Voucher) -> str:
    if subject.customer.erased_at:
        return _("The customer was erased, so they are not told.")
    request = subject if isinstance(subject, Request) else getattr(subject, "request", None)
    has_chat = request and any(map(_is_a_chat, conversations_showing(request)))
    if can_mail(subject.customer):
        if has_chat:
            return _("The customer is told in the chat and by mail.")
        return _("The customer is told by mail.")
    if has_chat:
        return _("The customer is told in the chat only: no mail is sent.")
    return _(
        "The customer is not told, since there is no conversation and no mail is sent. Tell them yourself."
    )


def _is_a_chat(conversation: Conversation) -> bool:
    """One that only holds a card made by telephone is not: the customer has no reason to open it."""
    if conversation.is_erased:
        return False
    is_a_word = Q(actor_kind="customer") | Q(event=Event.STAFF_REPLIED)
    has_begun = conversation.last_message_position or conversation.handover
    return bool(has_begun or conversation.entries.filter(is_a_word).exists())
