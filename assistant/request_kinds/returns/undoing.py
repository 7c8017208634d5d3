"""Takes back a voucher's settlement or its cancellation, minding the shop's connector and other requests."""

from collections import Counter

from django.contrib.auth.models import User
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
def take_back_settlement(voucher: Voucher, reason: str, *, actor: Actor) -> Voucher:
    """Read the order in the shop first. A connector's step that staff marked as done is stopped again."""
    voucher = lock_voucher(voucher)
    if not has_settlement_to_take_back(voucher):
        raise has_moved_on()
    if obstacle := why_settlement_stands(voucher):
        raise VoucherConflict(obstacle)
    has_steps = voucher.steps.filter(state=StepState.DONE_BY_HAND).update(state=StepState.STOPPED) > 0
    return corrections.take_back_settlement(
        voucher, reason, reserved=_reserved(voucher), keeps_amounts=has_steps, actor=actor
    )


def why_cancellation_stands(voucher: Voucher) -> str:
    if voucher.terms_before_settlement or voucher.credit_code or voucher.steps.all():
        return _("Its settlement had begun. Check in the shop what was done, then make a new return.")
    return corrections.why_cancellation_stands(voucher)


@transaction.atomic
def restore_voucher(voucher: Voucher, *, staff: User) -> Voucher:
    """It grants the amount again, so the supervisor's threshold holds as it does for an approval."""
    voucher = lock_voucher(voucher)
    if voucher.state != Voucher.State.CANCELLED:
        raise has_moved_on()
    if obstacle := why_cancellation_stands(voucher):
        raise VoucherConflict(obstacle)
    request = getattr(voucher, "request", None)
    is_limited = request and not staff.has_perm("assistant.supervise_request")
    most = most_without_supervisor(request) if request and is_limited else None
    if most is not None and voucher.amount_cents > most:
        raise VoucherConflict(_("Only a supervisor can grant this amount, so nothing was changed."))
    days, actor = Rules.current().sending_days, Actor("staff", staff.pk)
    return corrections.restore_voucher(voucher, reserved=_reserved(voucher), sending_days=days, actor=actor)


def _reserved(voucher: Voucher) -> Counter[int]:
    return reserved_units(voucher.order.requests.all())
