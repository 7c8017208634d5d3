"""The rest of a voucher's life: its goods come back and it is settled, or it is cancelled, or it expires."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from orders.actions.customers import lock_customer
from orders.actions.vouchers import announce_voucher, lock_order
from orders.actors import SYSTEM, Actor
from orders.balances import balance_of
from orders.dues import Caution, due_on, granted_for, with_only
from orders.models import Remedy, Voucher
from orders.models.vouchers import Correction, credit_code_for
from orders.rules.pricing import ImpossibleReturn, price_return
from orders.rules.settlement import TRANSIT

State = Voucher.State
# What `begin_settlement` rewrites, on a voucher and on its lines.
_TERMS = (
    "amount_cents",
    "shipping_cents",
    "credit_cents",
    "lost_delivery_cents",
    "fee_cents",
    "difference_cents",
)
_LINE_TERMS = ("quantity", "freed_quantity", "value_cents", "refunded_cents")


class VoucherConflict(Exception):
    """The step does not fit the voucher as it is now. The message is translated, for staff."""


@transaction.atomic
def receive_goods(voucher: Voucher, quantities: Mapping[int, int], *, actor: Actor) -> Voucher:
    """Record all that has come back so far, by line number. It can be corrected until settlement."""
    voucher = lock_voucher(voucher)
    if not voucher.needs_parcel or not (voucher.is_open or voucher.state == State.EXPIRED):
        raise has_moved_on()
    lines = {returned.line.number: returned for returned in voucher.lines.select_related("line")}
    if any(
        line not in lines or not 0 <= count <= lines[line].parcel_quantity
        for line, count in quantities.items()
    ):
        raise VoucherConflict(_("No more can be received than the voucher lists."))
    if not any(quantities.values()):
        raise VoucherConflict(_("Enter at least one unit. If nothing came back, cancel the voucher."))
    if all(returned.received_quantity == quantities.get(line, 0) for line, returned in lines.items()):
        return voucher
    if voucher.state == State.EXPIRED:
        reinstate(voucher, actor=actor)
    is_lower = any(quantities.get(line, 0) < returned.received_quantity for line, returned in lines.items())
    for line, returned in lines.items():
        returned.received_quantity = quantities.get(line, 0)
        returned.save(update_fields=["received_quantity"])
    voucher.state, voucher.received_at = State.RECEIVED, voucher.received_at or timezone.now()
    units, correction = sorted(map(list, quantities.items())), Correction.COUNTS if is_lower else ""
    save_step("voucher.received", voucher, actor=actor, correction=correction, units=units)
    return voucher


@transaction.atomic
def waive_parcel(voucher: Voucher, *, actor: Actor) -> Voucher:
    """Staff need nothing back, or nothing more, so the whole voucher is to settle."""
    voucher = lock_voucher(voucher)
    if not voucher.can_waive_parcel:
        raise has_moved_on()
    if voucher.state == State.EXPIRED:
        reinstate(voucher, actor=actor)
    voucher.send_by = None
    if voucher.fee_cents and not voucher.received_at:  # The fee is for a parcel.
        _drop_fee(voucher)
    save_step("voucher.parcel_waived", voucher, actor=actor)
    return voucher


@transaction.atomic
def waive_fee(voucher: Voucher, *, actor: Actor) -> Voucher:
    voucher = lock_voucher(voucher)
    if not voucher.can_waive_fee:
        raise has_moved_on()
    _drop_fee(voucher)
    save_step("voucher.fee_waived", voucher, actor=actor)
    return voucher


@transaction.atomic
def ask_for_parcel(voucher: Voucher, *, sending_days: int, actor: Actor) -> Voucher:
    """The goods have shipped after all, or the parcel was waived by mistake."""
    voucher = lock_voucher(voucher)
    if not voucher.can_ask_for_parcel:
        raise has_moved_on()
    # If our data says that nothing has shipped, staff who ask for a parcel know better.
    if Caution.SHIPPED in due_on(voucher).cautions or not any(
        each.parcel_quantity for each in voucher.lines.all()
    ):
        voucher.lines.update(unshipped_quantity=0)
    voucher.send_by = timezone.localdate() + timedelta(days=sending_days)
    save_step("voucher.parcel_asked", voucher, actor=actor)
    return voucher


@transaction.atomic
def begin_settlement(
    voucher: Voucher,
    *,
    seen_cents: int,
    actor: Actor,
    seen_credit_cents: int = 0,
    explained_cents: int = 0,
    checked: Collection[str] = (),
    is_paid_elsewhere: bool = False,
) -> Voucher:
    """Fix the amounts at what the screen showed, free the units that never came, and draw a credit's code.

    `seen_credit_cents` is the part of a refund that the screen gave as credit. `explained_cents` is the
    shop's refunds since its issue that staff say were for something else, and `checked` the cautions
    that they have looked into.
    """
    voucher = lock_voucher(voucher)
    if not voucher.can_be_settled:
        raise has_moved_on()
    due = due_on(voucher)
    pays_money = voucher.remedy == Remedy.REFUND or due.difference_cents < 0
    has_other_split = pays_money and due.credit_cents != seen_credit_cents
    if due.amount_cents != seen_cents or has_other_split:
        raise VoucherConflict(_("The amount has changed since you opened this page. Please check it again."))
    if due.other_refunds_cents > explained_cents:
        raise VoucherConflict(_("The shop has made a refund on this order. Please check what it was for."))
    if not set(due.cautions).issubset(checked):
        raise VoucherConflict(_("There is news of this order. Please check it before you settle."))
    if voucher.remedy == Remedy.STORE_CREDIT and not due.amount_cents:
        raise VoucherConflict(_("Nothing is left to credit. Cancel the voucher instead."))
    voucher.terms_before_settlement = {
        "voucher": {name: getattr(voucher, name) for name in _TERMS},
        "lines": list(voucher.lines.values("pk", *_LINE_TERMS)),
    }
    for line in due.lines:
        line.save()
    voucher.state, voucher.amount_cents = State.SETTLING, due.amount_cents
    voucher.shipping_cents, voucher.credit_cents = due.shipping_cents, due.credit_cents
    voucher.lost_delivery_cents, voucher.fee_cents = due.lost_delivery_cents, due.fee_cents
    voucher.difference_cents = due.difference_cents
    if is_paid_elsewhere and pays_money:
        voucher.paid_elsewhere_cents = due.money_cents
    voucher.credit_code = credit_code_for(voucher.code) if due.credit_cents else ""
    save_step("settlement.begun", voucher, actor=actor)
    return voucher


@transaction.atomic
def finish_settlement(voucher: Voucher, *, actor: Actor) -> Voucher:
    """The money, the goods or the code have gone out. Saying so twice changes nothing."""
    voucher = lock_voucher(voucher)
    if voucher.state == State.SETTLED:
        return voucher
    if voucher.state != State.SETTLING:
        raise has_moved_on()
    voucher.state, voucher.settled_at = State.SETTLED, timezone.now()
    save_step("voucher.settled", voucher, actor=actor)
    return voucher


@transaction.atomic
def cancel_voucher(
    voucher: Voucher, reason: str, *, actor: Actor, is_code_abandoned: bool = False
) -> Voucher:
    """Once settlement has begun the shop may have the code, so the caller must know that it has not."""
    voucher = lock_voucher(voucher)
    if not (voucher.is_open or (is_code_abandoned and voucher.state == State.SETTLING)):
        raise has_moved_on()
    voucher.state, voucher.cancel_reason = State.CANCELLED, reason
    save_step("voucher.cancelled", voucher, actor=actor)
    return voucher


def expire_vouchers() -> None:
    """Expire the vouchers whose parcel never came. What the shop owes does not lapse."""
    overdue = Voucher.objects.awaiting_parcel().filter(send_by__lt=timezone.localdate() - TRANSIT)
    for candidate in overdue[:1000]:
        with transaction.atomic():
            voucher = lock_voucher(candidate)
            if not voucher.awaits_parcel:
                continue
            if voucher.lines.filter(unshipped_quantity__gt=0).exists():
                _keep_only_what_never_shipped(voucher)
            else:
                voucher.state = State.EXPIRED
                save_step("voucher.expired", voucher, actor=SYSTEM)


def lock_voucher(voucher: Voucher) -> Voucher:
    """The order's lock guards its vouchers."""
    customer, order = lock_customer(voucher.customer_id), lock_order(voucher.order_id)
    locked = Voucher.objects.get(pk=voucher.pk)
    locked.customer, locked.order = customer, order
    return locked


def save_step(
    event: str, voucher: Voucher, *, actor: Actor, correction: str = "", reason: str = "", **data: object
) -> None:
    """Save a locked voucher. A correction is told until the next step."""
    voucher.correction, voucher.correction_reason = correction, reason
    voucher.save()
    announce_voucher(event, voucher, actor=actor, **data)


def _keep_only_what_never_shipped(voucher: Voucher) -> None:
    """The shop owes those units whether or not the others come back."""
    lines = [with_only(each, each.unshipped_quantity) for each in voucher.lines.all()]
    for line in lines:
        line.save()
    worth = min(sum(line.value_cents - line.refunded_cents for line in lines), voucher.priced_cents)
    voucher.amount_cents, voucher.priced_cents = granted_for(voucher, worth), worth
    voucher.difference_cents = sum(line.difference_cents for line in lines)
    payable = voucher.given_back_cents if voucher.remedy == Remedy.REPLACEMENT else voucher.amount_cents
    voucher.credit_cents = min(voucher.credit_cents, payable)
    voucher.shipping_cents, voucher.fee_cents, voucher.send_by = 0, 0, None
    save_step("voucher.parcel_waived", voucher, actor=SYSTEM)


def _drop_fee(voucher: Voucher) -> None:
    """Its worth stays the same, so no cap and no threshold can be passed."""
    balance = balance_of(voucher.order)
    others = replace(balance, promised_money_cents=balance.promised_money_cents - voucher.money_cents)
    voucher.amount_cents = voucher.worth_cents
    voucher.waived_fee_cents, voucher.fee_cents = voucher.fee_cents, 0
    voucher.credit_cents = others.credit_part(voucher.remedy, voucher.amount_cents, voucher.difference_cents)


def has_moved_on() -> VoucherConflict:
    return VoucherConflict(_("This voucher has changed since you opened the page, so nothing was done."))


def reinstate(voucher: Voucher, *, actor: Actor, reserved: Mapping[int, int] | None = None) -> None:
    """Revive an expired or cancelled voucher, priced again, if nothing else has claimed the units since."""
    lines = {returned.line.number: returned for returned in voucher.lines.select_related("line")}
    lines = {line: each for line, each in lines.items() if each.quantity}
    balance = balance_of(voucher.order, reserved)
    try:
        quantities = {line: each.quantity for line, each in lines.items()}
        price = price_return(
            balance, quantities, with_delivery=not any(each.wanted for each in lines.values())
        )
    except ImpossibleReturn:
        price = None
    is_traceable = all(line.holds_its_returns for line in balance.lines.values()) and all(
        returned.was_for(returned.line) for returned in lines.values()
    )
    if price is None or not is_traceable or voucher.order.currency != voucher.currency:
        raise VoucherConflict(_("These items are on another voucher by now, or the order has changed."))
    for item in price.items:
        lines[item.line].value_cents, lines[item.line].refunded_cents = item.cents, item.refunded_cents
        lines[item.line].save(update_fields=["value_cents", "refunded_cents"])
    # It is worth no more than it was, except for delivery if it now completes the order.
    priced = min(
        voucher.priced_cents + max(price.shipping_cents - voucher.shipping_cents, 0), price.total_cents
    )
    if voucher.priced_cents:
        worth = priced * voucher.worth_cents // voucher.priced_cents
        voucher.fee_cents = min(voucher.fee_cents, worth)
        voucher.amount_cents = worth - voucher.kept_fee_cents
    voucher.priced_cents, voucher.shipping_cents = priced, price.shipping_cents
    voucher.credit_cents = balance.credit_part(voucher.remedy, voucher.amount_cents, voucher.difference_cents)
    voucher.earlier_refunds_cents = voucher.order.shop_refunds_cents  # The new price has allowed for them.
    was, correction = voucher.state, Correction.CANCELLATION if voucher.state == State.CANCELLED else ""
    voucher.state, voucher.cancel_reason = State.RECEIVED if voucher.received_at else State.ISSUED, ""
    save_step("voucher.reinstated", voucher, actor=actor, correction=correction, was=was)
