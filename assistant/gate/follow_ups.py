"""Mails the customer the outcome of their request. A voucher has letters of its own."""

from typing import Any

from django.dispatch import receiver

from assistant.gate.requests import request_changed
from assistant.models import Event, Mail, Request
from assistant.plumbing.outbox import queue_mail
from assistant.tools.kinds import kind_of

_DECISIONS = (Event.REQUEST_APPROVED, Event.REQUEST_REDUCED, Event.REQUEST_REFUSED, Event.REQUEST_FOUND_DONE)
_OUTCOMES = (Event.REQUEST_CARRIED_OUT, Event.REQUEST_FAILED)


@receiver(request_changed)
def mail_decision(request: Request, event: Event, **_: Any) -> None:
    # A customer who has waited for staff may have left. What calls out is told once its outcome is known.
    ends_a_wait = event in _DECISIONS or (event in _OUTCOMES and request.review_reasons)
    is_bad_news = event == Event.REQUEST_FAILED and request.has_card
    is_owed_a_trace = event in (Event.REQUEST_CONFIRMED, *_OUTCOMES) and kind_of(request).is_always_mailed
    if not (ends_a_wait or is_bad_news or is_owed_a_trace) or request.is_open or request.voucher_id:
        return
    origin = request.conversation or request.withdrawals.first()
    queue_mail(
        Mail.Kind.DECISION,
        request.customer.email,
        language=origin.language if origin else "",
        customer=request.customer,
        request=request,
    )
