"""Where a return stands, as plain facts. Cards, notices, mails and models all tell it from these."""

from datetime import datetime
from typing import Any

from django.utils import timezone

from orders.dues import amount_for_what_came
from orders.models import Voucher
from orders.money import plain_amount


def progress_of(voucher: Voucher) -> dict[str, Any]:
    """`stage` is awaiting_parcel, to_settle, settled, cancelled or expired. No credit code: that is money."""
    if voucher.state in (Voucher.State.CANCELLED, Voucher.State.EXPIRED):
        return {"stage": str(voucher.state)}
    if voucher.awaits_parcel:
        return {"stage": "awaiting_parcel", "send_by": str(voucher.send_by)}
    facts: dict[str, Any] = {"amount": plain_amount(amount_for_what_came(voucher), voucher.currency)}
    if voucher.state == Voucher.State.SETTLED:
        facts |= {"stage": "settled", "settled_on": _day(voucher.settled_at)}
    else:
        facts |= {"stage": "to_settle", "settle_by": str(voucher.settle_by)}
    if voucher.received_at:
        facts |= {"received_on": _day(voucher.received_at), "only_in_part": voucher.is_partly_received}
    return facts


def _day(moment: datetime | None) -> str:
    return str(timezone.localdate(moment))
