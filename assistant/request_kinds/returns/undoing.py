"""Takes back a voucher's settlement or its cancellation, minding the shop's connector and other requests."""

from collections import Counter

from django.db import transaction
from django.utils.translation import gettext as _

from assistant.gate.supervision import most_without_supervisor
from assistant.models import Rules, SettlementStep
from assistant.request_kinds.returns.settling import can_be_abandoned
from assistant.tools.orders import reserved_units
from orders.actions import corrections
from orders.actions.settlements import VoucherConflict, has_moved_on, lock_voucher
from orders.actors import Actor
from orders.models import Voucher

StepState = SettlementStep.State


def has_settlement_to_take_back(voucher: Voucher) -> bool:
    """It is settled, or all that is left is a code that no job is creating."""
    return voucher.state == Voucher.State.SETTLED or (can_be_abandoned(voucher) and not voucher.steps.all())


def why_settlement_stands(voucher: Voucher) -> str:
    steps = voucher.steps.all()
    if steps and all(step.state == StepState.DONE for step in steps):
        return _(
            "Comptoir did this in your shop, so it cannot be taken back here. If it was too little, make a "
            "return for the other items, or a goodwill gesture. If it was not owed, stop any replacement "
            "order in the shop, and write to the customer."
        )
    return corrections.why_settlement_stands(voucher)


@transaction.atomic
def take_back_settlement(
    voucher: Voucher, reason: str, *, actor: Actor, is_supervisor: bool = False
) -> Voucher:
    """Read the order in the shop first. A connector's step that staff marked as done is stopped again."""
    voucher = lock_voucher(voucher)
    if not has_settlement_to_take_back(voucher):
        raise has_moved_on()
    if obstacle := why_settlement_stands(voucher):
        raise VoucherConflict(obstacle)
    has_steps = voucher.steps.filter(state=StepState.DONE_BY_HAND).update(state=StepState.STOPPED) > 0
    room_cents, settled_cents = None if is_supervisor else _room_for(voucher), voucher.amount_cents
    voucher = corrections.take_back_settlement(
        voucher, reason, reserved=_reserved(voucher), keeps_amounts=has_steps, actor=actor
    )
    _check_room(room_cents, voucher.amount_cents - settled_cents)
    return voucher


def why_cancellation_stands(voucher: Voucher) -> str:
    if voucher.terms_before_settlement or voucher.credit_code or voucher.steps.all():
        return _("Its settlement had begun. Check in the shop what was done, then make a new return.")
    return corrections.why_cancellation_stands(voucher)


@transaction.atomic
def restore_voucher(voucher: Voucher, *, actor: Actor, is_supervisor: bool = False) -> Voucher:
    voucher = lock_voucher(voucher)
    if voucher.state != Voucher.State.CANCELLED:
        raise has_moved_on()
    if obstacle := why_cancellation_stands(voucher):
        raise VoucherConflict(obstacle)
    room_cents, days = None if is_supervisor else _room_for(voucher), Rules.current().sending_days
    voucher = corrections.restore_voucher(
        voucher, reserved=_reserved(voucher), sending_days=days, actor=actor
    )
    _check_room(room_cents, voucher.amount_cents)
    return voucher


def _room_for(voucher: Voucher) -> int | None:
    """What an agent may add to all that stands now. None is no limit."""
    request = getattr(voucher, "request", None)
    return most_without_supervisor(request) if request else None


def _check_room(room_cents: int | None, added_cents: int) -> None:
    """An undo grants again what had been freed, and others may have used that room. Raising undoes it."""
    if room_cents is not None and added_cents > room_cents:
        raise VoucherConflict(_("Only a supervisor can grant this amount, so nothing was changed."))


def _reserved(voucher: Voucher) -> Counter[int]:
    return reserved_units(voucher.order.requests.all())
