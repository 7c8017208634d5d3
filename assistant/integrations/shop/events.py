"""Tells the shop of each change to a voucher, by a signed webhook, at least once."""

import json
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils.translation import gettext as _

from assistant.models import VoucherEvent
from assistant.plumbing import jobs
from orders.actions.changes import Change, changed
from orders.connectors.errors import ShopBusy, ShopError
from orders.connectors.signatures import signed_headers
from orders.connectors.transport import Transport, secrets_of
from orders.models import Connection, Voucher
from orders.money import plain_amount

EVENT_JOB = "sync.event"


@receiver(changed)
def store_event(change: Change, **_kwargs: Any) -> None:
    """In the change's transaction, so that the shop hears of all that happened, and of nothing else."""
    if not change.event.startswith("voucher."):
        return
    if not (connection := _listening().filter(source=change.order.source).first()):
        return
    voucher = Voucher.objects.select_related("order", "customer").get(pk=change.data["voucher"])
    if voucher.customer.is_trial:
        return
    event = VoucherEvent(connection=connection, voucher=voucher, name=change.event)
    event.body = json.dumps(_body(event), ensure_ascii=False)
    event.save(force_insert=True)
    request_delivery(event)


def request_delivery(event: VoucherEvent) -> None:
    jobs.enqueue(EVENT_JOB, event.pk)


@jobs.job(EVENT_JOB)
def deliver_event(event_id: str) -> None:
    if not (event := VoucherEvent.objects.filter(pk=event_id).first()):
        return
    if not (connection := _listening().filter(pk=event.connection_id).first()):
        raise jobs.GiveUp(_("The connection is off, or has no address for voucher events."))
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


def _body(event: VoucherEvent) -> dict[str, Any]:
    """Nothing names the customer: the shop knows whose order it is."""
    voucher, order = event.voucher, event.voucher.order
    return {
        "id": str(event.pk),
        "event": event.name,
        "at": event.at.isoformat(),
        "order": {"source": order.source, "number": order.number, "id": order.shop_id or None},
        "voucher": {
            "code": voucher.code,
            "state": voucher.state,
            "reason": voucher.reason,
            "remedy": voucher.remedy,
            "amount": plain_amount(voucher.amount_cents, voucher.currency),
            "shipping": plain_amount(voucher.shipping_cents, voucher.currency),
            "currency": voucher.currency,
            "credit_amount": plain_amount(voucher.credit_cents, voucher.currency),
            "credit_code": voucher.credit_code or None,
            "lines": [
                {
                    "line": returned.line.number,
                    "sku": returned.line.sku,
                    "title": returned.line.title,
                    "options": returned.line.options,
                    "quantity": returned.quantity,
                    "received_quantity": returned.received_quantity,
                }
                for returned in voucher.lines.select_related("line")
            ],
        },
    }
