"""Tells the customer what becomes of their request: in the chat that shows its card, and by mail."""

from typing import Any

from django.dispatch import receiver

from assistant.gate.requests import request_changed, save_change
from assistant.models import Event, Mail, Request
from assistant.plumbing.outbox import queue_mail
from orders.actions.changes import Change, changed
from orders.models import Voucher
from orders.progress import progress_of

_STEPS = (
    Event.VOUCHER_RECEIVED,
    Event.VOUCHER_SETTLED,
    Event.VOUCHER_CANCELLED,
    Event.VOUCHER_EXPIRED,
    Event.PARCEL_WAIVED,
    Event.PARCEL_ASKED,
    Event.CREDIT_REISSUED,
)
_DECISIONS = (Event.REQUEST_APPROVED, Event.REQUEST_REDUCED, Event.REQUEST_REFUSED, Event.REQUEST_FOUND_DONE)
_OUTCOMES = (Event.REQUEST_CARRIED_OUT, Event.REQUEST_FAILED)


@receiver(changed)
def follow_up(change: Change, **_: Any) -> None:
    if change.event not in (Event.VOUCHER_ISSUED, *_STEPS):
        return
    voucher = Voucher.objects.select_related("customer").get(pk=change.data["voucher"])
    customer = voucher.customer
    queue_mail(
        Mail.Kind.VOUCHER, customer.email, language=voucher.language, customer=customer, voucher=voucher
    )
    if change.event in _STEPS and (request := Request.objects.filter(voucher=voucher).first()):
        news = {"voucher_code": voucher.code, "progress": progress_of(voucher)}
        news["cancel_reason"] = voucher.cancel_reason
        save_change(request, Event.REQUEST_FOLLOWED_UP, actor=change.actor, result=news)


@receiver(request_changed)
def mail_decision(request: Request, event: Event, **_: Any) -> None:
    # A customer who has waited for staff may have left. What calls out is told once its outcome is known.
    ends_a_wait = event in _DECISIONS or (event in _OUTCOMES and request.review_reasons)
    is_bad_news = event == Event.REQUEST_FAILED and request.has_card
    has_own_mail = request.voucher_id is not None
    if not (ends_a_wait or is_bad_news) or request.is_open or has_own_mail:
        return
    origin = request.conversation or request.withdrawals.first()
    queue_mail(
        Mail.Kind.DECISION,
        request.customer.email,
        language=origin.language if origin else "",
        customer=request.customer,
        request=request,
    )
