"""Takes back a step that staff took on a voucher by mistake. Each is a new step: none deletes anything.

`reserved` gives, by line number, the units that waiting requests hold.
"""

from collections.abc import Mapping
from copy import copy
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from orders.actions.settlements import VoucherConflict, has_moved_on, lock_voucher, reinstate, save_step
from orders.actors import Actor
from orders.balances import Account
from orders.models import Voucher, VoucherLine
from orders.models.vouchers import Correction

State = Voucher.State


@transaction.atomic
def take_back_receipt(voucher: Voucher, *, actor: Actor) -> Voucher:
    """Nothing came after all. The days for which the customer was told otherwise are given back to them."""
    voucher = lock_voucher(voucher)
    if not (voucher.state == State.RECEIVED and voucher.received_at):
        raise has_moved_on()
    if voucher.send_by:
        today = timezone.localdate()
        voucher.send_by = max(voucher.send_by + (today - timezone.localdate(voucher.received_at)), today)
    voucher.lines.update(received_quantity=0)
    voucher.state, voucher.received_at = State.ISSUED, None
    save_step("voucher.receipt_undone", voucher, actor=actor, correction=Correction.RECEIPT)
    return voucher


def why_settlement_stands(voucher: Voucher) -> str:
    """For staff: what has really left, and what to do about it. Empty if the records show nothing."""
    if voucher.usable_credit_code:
        return _(
            "The customer has this credit code, and may have spent it. If it does not exist in your shop "
            "yet, create it now. If it was not owed, delete it there, and write to the customer."
        )
    account = Account.of(voucher.order)
    if 0 < voucher.money_cents <= account.refunds().paid_towards[voucher.pk]:
        return _(
            "The shop shows this refund, so the money has left. If it was too little, make a return for the "
            "other items, or a goodwill gesture. If it was not owed, write to the customer."
        )
    has_fees_given_back = any(
        each.is_goodwill and each.waived_fee_cents for each in account.vouchers.values()
    )
    is_fee_gone = has_fees_given_back and account.balance().kept_fees_cents < voucher.kept_fee_cents
    if is_fee_gone and voucher.state == State.SETTLED:
        return _("A goodwill gesture has since given back this voucher's fee. Cancel that gesture first.")
    return ""


@transaction.atomic
def take_back_settlement(
    voucher: Voucher, reason: str, *, reserved: Mapping[int, int], actor: Actor, keeps_amounts: bool = False
) -> Voucher:
    """It is to settle again. With `keeps_amounts`, it goes back only as far as being settled.

    The caller must know that no connector has paid it, or is about to.
    """
    voucher = lock_voucher(voucher)
    if voucher.state not in (State.SETTLING, State.SETTLED):
        raise has_moved_on()
    if obstacle := why_settlement_stands(voucher):
        raise VoucherConflict(obstacle)
    settled_at, fee_cents = voucher.settled_at, voucher.fee_cents
    voucher.state, voucher.settled_at, voucher.paid_elsewhere_cents = State.SETTLING, None, 0
    if not keeps_amounts:
        voucher.state, voucher.credit_code = State.RECEIVED if voucher.received_at else State.ISSUED, ""
        voucher = _with_earlier_terms(voucher, reserved) or _at_what_was_settled(voucher)
        voucher.terms_before_settlement = None
    save_step(
        "voucher.settlement_undone",
        voucher,
        actor=actor,
        correction=Correction.SETTLEMENT if settled_at else "",  # The customer hears of none before its end.
        reason=reason,
        settled_at=settled_at and settled_at.isoformat(),
        settled_fee_cents=fee_cents,
    )
    return voucher


def why_cancellation_stands(voucher: Voucher) -> str:
    """For staff, if it takes a new voucher to make up for it."""
    if voucher.is_goodwill:
        return _("Make a new goodwill gesture, from the order's page.")
    if Account.of(voucher.order).refunds().unmatched_cents(since_cents=voucher.earlier_refunds_cents):
        return _("The shop has since made a refund on this order. Make a new return, which allows for that.")
    return ""


@transaction.atomic
def restore_voucher(
    voucher: Voucher, *, reserved: Mapping[int, int], sending_days: int, actor: Actor
) -> Voucher:
    """It was cancelled by mistake. It keeps its code and its legal deadline.

    The caller must know that its settlement had not begun.
    """
    voucher = lock_voucher(voucher)
    if voucher.state != State.CANCELLED:
        raise has_moved_on()
    if obstacle := why_cancellation_stands(voucher):
        raise VoucherConflict(obstacle)
    if voucher.send_by and not voucher.received_at:
        voucher.send_by = max(voucher.send_by, timezone.localdate() + timedelta(days=sending_days))
    reinstate(voucher, actor=actor, reserved=reserved)
    return voucher


def _with_earlier_terms(settled: Voucher, reserved: Mapping[int, int]) -> Voucher | None:
    """Gives it back the units and the delivery that settling freed. None if anything has taken them since."""
    if not (terms := settled.terms_before_settlement):  # An earlier version of Comptoir settled it.
        return None
    voucher, lines = copy(settled), {each.pk: each for each in settled.lines.select_related("line")}
    balance = Account.of(settled.order).balance(reserved)
    for name, value in terms["voucher"].items():
        setattr(voucher, name, value)
    takes_delivery = voucher.shipping_cents and not settled.shipping_cents
    if takes_delivery and balance.is_shipping_returned:
        return None
    if voucher.worth_cents - settled.worth_cents > balance.remaining_cents:
        return None
    for earlier in terms["lines"]:
        line = lines[earlier["pk"]]
        left = balance.lines[line.line.number]
        if earlier["quantity"] - line.quantity > left.returnable:
            return None
        if earlier["value_cents"] - line.value_cents > max(left.paid_cents - left.returned_cents, 0):
            return None
    for earlier in terms["lines"]:
        VoucherLine.objects.filter(pk=earlier["pk"]).update(**{k: v for k, v in earlier.items() if k != "pk"})
    return voucher


def _at_what_was_settled(voucher: Voucher) -> Voucher:
    """Its price follows its units, or the part that came would be taken off a second time."""
    if not voucher.is_goodwill:
        worth = sum(each.value_cents - each.refunded_cents for each in voucher.lines.all())
        voucher.priced_cents = min(voucher.priced_cents, worth + voucher.shipping_cents)
    return voucher
