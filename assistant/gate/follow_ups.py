"""Tells the customer, and a shop that listens, what became of a request. A voucher has its own news."""

from typing import Any

from django.dispatch import receiver

from assistant.gate.requests import request_changed
from assistant.integrations.shop.events import DONE, NOT_DONE, TO_DO, store_request_event
from assistant.models import Event, Mail, Request, TaskCause
from assistant.plumbing.outbox import queue_mail
from assistant.tools.kinds import kind_of

_DECISIONS = (Event.REQUEST_APPROVED, Event.REQUEST_REDUCED, Event.REQUEST_REFUSED, Event.REQUEST_FOUND_DONE)
_OUTCOMES = (Event.REQUEST_CARRIED_OUT, Event.REQUEST_FAILED)
_MAKE_A_TASK = (Event.REQUEST_CONFIRMED, Event.REQUEST_APPROVED, Event.REQUEST_LEFT_TO_STAFF)
_FOR_THE_SHOP = {
    Event.REQUEST_CARRIED_OUT: DONE,
    Event.REQUEST_FOUND_DONE: DONE,
    Event.REQUEST_FAILED: NOT_DONE,
    Event.REQUEST_CANCELLED: NOT_DONE,
}


@receiver(request_changed)
def mail_decision(request: Request, event: Event, **_: Any) -> None:
    # A customer who has waited for staff may have left. What calls out is told once its outcome is known.
    ends_a_wait = event in _DECISIONS or (event in _OUTCOMES and request.review_reasons)
    is_bad_news = event == Event.REQUEST_FAILED and request.has_card
    is_owed_a_trace = event in (Event.REQUEST_CONFIRMED, *_OUTCOMES) and kind_of(request).is_always_mailed
    is_outcome = (ends_a_wait or is_bad_news or is_owed_a_trace) and not (
        request.is_open or request.voucher_id
    )
    is_correction = event == Event.REQUEST_LEFT_TO_STAFF and request.was_reopened
    if not (is_outcome or is_correction or _is_first_wait(request)):
        return
    origin = request.conversation or request.withdrawals.first()
    queue_mail(
        Mail.Kind.DECISION,
        request.customer.email,
        language=origin.language if origin else "",
        customer=request.customer,
        request=request,
    )


def _is_confirmed_for_them(request: Request) -> bool:
    """By staff, from an order: the customer may be on the telephone, and never open its card."""
    confirmations = {Event.REQUEST_CONFIRMED, Event.REQUEST_ESCALATED}
    return bool(request.conversation_id and confirmations & request.staff_names.keys())


def _is_first_wait(request: Request) -> bool:
    is_told = kind_of(request).is_mailed_while_open or _is_confirmed_for_them(request)
    if not (request.awaits_staff and is_told) or request.customer.erased_at:
        return False
    return not Mail.objects.filter(request=request, kind=Mail.Kind.DECISION).exists()


@receiver(request_changed)
def tell_the_shop(request: Request, event: Event, **_: Any) -> None:
    # A program that is asked for what may be done already, or is no longer right, would do it all the same.
    is_to_do = event in _MAKE_A_TASK and request.task_cause in (
        TaskCause.NO_CONNECTION,
        TaskCause.SWITCHED_OFF,
    )
    name = TO_DO if is_to_do else _FOR_THE_SHOP.get(event)
    if not (name and request.is_in_shop and request.order):
        return
    kind, lines = kind_of(request), {line.number: line for line in request.order.lines.all()}
    described = {
        "id": str(request.pk),
        "kind": kind.public_name(request),
        "state": request.state,
        "amount": request.amount,
        "currency": request.currency,
        "lines": [
            {"line": number, "sku": lines[number].sku, "quantity": quantity}
            for number, quantity in request.quantities.items()
        ],
    }
    store_request_event(name, request, described | (kind.api_fields(request) if is_to_do else {}))
