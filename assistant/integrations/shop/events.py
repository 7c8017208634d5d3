"""Tells the shop of its vouchers, and of what it has to do for a request: signed, and at least once."""

import json
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils.translation import gettext as _

from assistant import Json
from assistant.models import Entry, Event, Request, ShopEvent
from assistant.plumbing import jobs
from orders.actions.changes import Change, changed
from orders.connectors.errors import ShopBusy, ShopError
from orders.connectors.signatures import signed_headers
from orders.connectors.transport import Transport, secrets_of
from orders.models import Connection, Order, Voucher
from orders.money import plain_amount

EVENT_JOB = "sync.event"
TO_DO, DONE, NOT_DONE = "request.to_do", "request.done", "request.not_done"
SETTLED_AGAIN = "voucher.settled_again"  # A program may pay at each `voucher.settled`, so that is sent once.


@receiver(changed)
def store_voucher_event(change: Change, **_kwargs: Any) -> None:
    """In the change's transaction, so that the shop hears of all that happened, and of nothing else."""
    if change.event == Event.SETTLEMENT_UNDONE:  # Staff have seen that nothing is paid: no retry may pay it.
        paying = (Event.VOUCHER_SETTLED, SETTLED_AGAIN)
        ShopEvent.objects.filter(voucher=change.data["voucher"], name__in=paying).delete()
    if change.event.startswith("voucher.") and (connection := _listener_of(change.order)):
        voucher = Voucher.objects.select_related("order", "customer").get(pk=change.data["voucher"])
        if not voucher.customer.is_trial:
            is_again = change.event == Event.VOUCHER_SETTLED and was_settled_before(voucher)
            name = SETTLED_AGAIN if is_again else change.event
            event = ShopEvent(connection=connection, voucher=voucher, name=name)
            _store(event, voucher.order, {"voucher": _described(voucher)})


def store_request_event(name: str, request: Request, described: Json) -> None:
    if request.order and not request.customer.is_trial and (connection := _listener_of(request.order)):
        event = ShopEvent(connection=connection, request=request, name=name)
        _store(event, request.order, {"request": described})


def is_told_of(order: Order) -> bool:
    """Whether a program of the shop's hears of its vouchers, and so may act on them."""
    return _listener_of(order) is not None


def was_settled_before(voucher: Voucher) -> bool:
    """And staff took that back."""
    undone = Entry.objects.filter(chain=f"order:{voucher.order_id}", event=Event.SETTLEMENT_UNDONE)
    return any(each.data["voucher"] == voucher.pk and each.data.get("settled_at") for each in undone)


def request_delivery(event: ShopEvent) -> None:
    jobs.enqueue(EVENT_JOB, event.pk)


@jobs.job(EVENT_JOB)
def deliver_event(event_id: str) -> None:
    if not (event := ShopEvent.objects.filter(pk=event_id).first()):
        return
    if not (connection := _listening().filter(pk=event.connection_id).first()):
        raise jobs.GiveUp(_("The connection is off, or has no address for events."))
    try:
        _post(connection, event.body.encode())
    except ShopBusy as busy:
        raise jobs.TryAgain(str(busy), after=timedelta(seconds=busy.wait_seconds)) from None
    except ShopError as error:  # Even a 404 may pass, once the shop has deployed its handler.
        raise jobs.TryAgain(str(error)) from None
    event.delete()


def _listening() -> QuerySet[Connection]:
    return Connection.objects.active().exclude(events_url="")


def _post(connection: Connection, body: bytes) -> None:
    headers = signed_headers(secrets_of(connection)["events_secret"], body)
    headers["Content-Type"] = "application/json"
    answer = Transport().send("POST", connection.events_url, headers=headers, content=body, wants_body=False)
    answer.raise_for_status()


def _listener_of(order: Order) -> Connection | None:
    return _listening().filter(source=order.source).first()


def _store(event: ShopEvent, order: Order, subject: Json) -> None:
    """Nothing says who the customer is: the shop knows whose order it is."""
    body = {
        "id": str(event.pk),
        "event": event.name,
        "at": event.at.isoformat(),
        "order": {"source": order.source, "number": order.number, "id": order.shop_id or None},
    }
    event.body = json.dumps(body | subject, ensure_ascii=False)
    event.save(force_insert=True)
    request_delivery(event)


def _described(voucher: Voucher) -> Json:
    return {
        "code": voucher.code,
        "state": voucher.state,
        "reason": voucher.reason,
        "remedy": voucher.remedy,
        "amount": plain_amount(voucher.amount_cents, voucher.currency),
        "shipping": plain_amount(voucher.shipping_cents, voucher.currency),
        "currency": voucher.currency,
        "fee": plain_amount(voucher.fee_cents, voucher.currency),
        "credit_amount": plain_amount(voucher.credit_cents, voucher.currency),
        "difference": plain_amount(voucher.difference_cents, voucher.currency),
        "credit_code": voucher.credit_code or None,
        "lines": [
            {
                "line": returned.line.number,
                "sku": returned.line.sku,
                "title": returned.line.title,
                "options": returned.line.options,
                "quantity": returned.quantity,
                "received_quantity": returned.received_quantity,
                "wanted": [each.published(voucher.currency) for each in returned.wanted_variants],
            }
            for returned in voucher.lines.select_related("line")
        ],
    }
