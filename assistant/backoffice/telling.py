"""Says how a customer hears of what staff do: in a chat, by mail, both ways, or not at all."""

from django.utils.translation import gettext as _

from assistant.gate.requests import conversations_showing
from assistant.models import Request
from assistant.plumbing.outbox import can_mail
from orders.models import Voucher


def how_told(subject: Request | Voucher) -> str:
    if subject.customer.erased_at:
        return _("The customer was erased, so they are not told.")
    request = subject if isinstance(subject, Request) else getattr(subject, "request", None)
    has_chat = request and any(not each.is_erased for each in conversations_showing(request))
    if can_mail(subject.customer):
        if has_chat:
            return _("The customer is told in the chat and by mail.")
        return _("The customer is told by mail.")
    if has_chat:
        return _("The customer is told in the chat only: no mail is sent.")
    return _(
        "The customer is not told, since there is no conversation and no mail is sent. Tell them yourself."
    )
