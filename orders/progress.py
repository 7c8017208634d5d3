"""Where a return stands, as plain facts. Cards, notices, mails and models all tell it from these."""

from datetime import datetime
from typing import Any

from django.utils import timezone

from orders.dues import due_on
from orders.models import Remedy, Voucher
from orders.money import plain_amount

# The facts that are amounts.
AMOUNTS = frozenset(
    {"amount", "as_store_credit", "given_back", "credit_left", "fee_deducted", "fee_to_pay", "fee_waived"}
)


def progress_of(voucher: Voucher) -> dict[str, Any]:
    """`stage` is awaiting_parcel, to_settle, settled, cancelled or expired. No credit code: that is money."""
    more = {
        "is_exchange": voucher.is_exchange,
        "staff_corrected": str(voucher.correction),
        "correction_reason": voucher.correction_reason,
    }
    return _stage_facts(voucher) | {name: value for name, value in more.items() if value}


def _stage_facts(voucher: Voucher) -> dict[str, Any]:
    if voucher.state in Voucher.VOID:
        return {"stage": str(voucher.state)}
    if voucher.awaits_parcel:
        sending = {"stage": "awaiting_parcel", "send_by": str(voucher.send_by)}
        sending |= {"postage_payer": voucher.postage_payer} if voucher.postage_payer else {}
        if voucher.labelled_at:
            sending["staff_label"] = "attached" if voucher.has_label else "withdrawn"
        return sending | _fee_facts(voucher, voucher.fee_cents)
    cents, credit_cents, lost_cents = voucher.amount_cents, voucher.credit_cents, voucher.lost_delivery_cents
    fee_cents, difference_cents = voucher.fee_cents, voucher.difference_cents
    if voucher.is_open and (voucher.shipping_cents or voucher.is_partly_received):
        due = due_on(voucher)  # An excess is for staff to weigh before the customer hears of it.
        cents, credit_cents = due.amount_cents + due.excess_cents, due.credit_cents
        lost_cents, fee_cents = due.lost_delivery_cents, due.fee_cents
        difference_cents = due.difference_cents
    facts = _fee_facts(voucher, fee_cents) | {"amount": plain_amount(cents, voucher.currency)}
    if voucher.is_goodwill:
        facts["is_goodwill"] = True
    if voucher.state == Voucher.State.SETTLED:
        facts |= {"stage": "settled", "settled_on": _day(voucher.settled_at)}
    else:
        facts |= {"stage": "to_settle", "settle_by": str(voucher.settle_by)}
    if difference_cents < 0:
        facts["given_back"] = plain_amount(-difference_cents, voucher.currency)
    if voucher.remedy != Remedy.STORE_CREDIT and credit_cents:
        facts["as_store_credit"] = plain_amount(credit_cents, voucher.currency)
    if lost_cents:
        facts["without_delivery"] = True
    if not cents and voucher.remedy != Remedy.REPLACEMENT:
        facts["is_nothing_owed"] = True
    if remainder := voucher.remainder:
        facts["credit_left"] = plain_amount(remainder.cents, voucher.currency)
    if voucher.received_at and voucher.needs_parcel:
        facts |= {"received_on": _day(voucher.received_at), "only_in_part": voucher.is_partly_received}
    return facts


def _fee_facts(voucher: Voucher, cents: int) -> dict[str, Any]:
    if voucher.waived_fee_cents:  # The amount is then above the one that was granted.
        waived, amount = voucher.waived_fee_cents, voucher.amount_cents
        return {
            "fee_waived": plain_amount(waived, voucher.currency),
            "amount": plain_amount(amount, voucher.currency),
        }
    name = "fee_to_pay" if voucher.remedy == Remedy.REPLACEMENT else "fee_deducted"
    return {name: plain_amount(cents, voucher.currency)} if cents else {}


def _day(moment: datetime | None) -> str:
    return str(timezone.localdate(moment))
