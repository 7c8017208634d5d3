"""Settles or cancels a voucher, minding the shop's connector where there is one."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from assistant.integrations.shop.credit import CREDIT_JOB, can_create_credit, request_credit
from assistant.integrations.shop.refresh import refresh_order
from assistant.integrations.shop.settlement_plans import planned_step, writes_for
from assistant.integrations.shop.settlement_steps import go_on, next_step, refunds_by_others
from assistant.models import SettlementStep
from assistant.plumbing import jobs
from orders.actions.settlements import (
    VoucherConflict,
    begin_settlement,
    cancel_voucher,
    finish_settlement,
    has_moved_on,
    lock_voucher,
)
from orders.actors import Actor
from orders.dues import due_on
from orders.models import Remedy, Voucher, Write


class OrderNotChecked(Exception):
    """The shop did not answer, so it may have refunded the order unknown to us."""


def is_creating_credit(voucher: Voucher) -> bool:
    job = jobs.find(CREDIT_JOB, voucher.pk)
    return bool(job and job.due_at)


def check_order(voucher: Voucher, *, credit_cents: int, is_checked_by_hand: bool) -> None:
    """Asks the shop before any credit is made, so call it outside any transaction."""
    has_credit = voucher.remedy == Remedy.STORE_CREDIT or credit_cents
    if has_credit and not (refresh_order(voucher.order) or is_checked_by_hand):
        raise OrderNotChecked


def read_order_again(voucher: Voucher) -> None:
    """Call it before `settle_in_shop`, outside any transaction."""
    if not refresh_order(voucher.order):
        raise VoucherConflict(
            _("The order could not be read in the shop, so nothing was done. Try again later.")
        )


@transaction.atomic
def record_settlement(voucher: Voucher, *, actor: Actor, **seen: Any) -> Voucher:
    """Record a settlement, and queue the code for any credit. `seen` is as for `begin_settlement`."""
    return go_on(begin_settlement(voucher, actor=actor, **seen), actor=actor)


@transaction.atomic
def settle_in_shop(voucher: Voucher, *, seen_money_cents: int, actor: Actor, **seen: Any) -> Voucher:
    """As `record_settlement`, but the shop has yet to refund or replace, which a job asks it to do."""
    voucher = lock_voucher(voucher)
    if not voucher.can_be_settled:
        raise has_moved_on()
    due = due_on(voucher)
    writes = writes_for(voucher, due)
    # A refund made by hand leaves the voucher's amount as it was, and lowers only what is left to pay.
    if seen_money_cents != (due.money_cents if Write.REFUND in writes else 0):
        raise VoucherConflict(_("The amount has changed since you opened this page. Please check it again."))
    if not writes:
        raise has_moved_on()
    if seen.get("is_paid_elsewhere"):
        raise VoucherConflict(
            _("You ticked that it was paid outside the shop, so nothing was refunded there.")
        )
    voucher = begin_settlement(voucher, actor=actor, **seen)
    for write in writes:
        step = planned_step(voucher, due, write)
        step.known_refunds_cents = refunds_by_others(voucher.order)
        step.save()
    return go_on(voucher, actor=actor)


@transaction.atomic
def retry_credit(voucher: Voucher) -> None:
    voucher = lock_voucher(voucher)
    if voucher.state == Voucher.State.SETTLING and not next_step(voucher) and can_create_credit(voucher):
        request_credit(voucher)


@transaction.atomic
def record_code_made_by_hand(voucher: Voucher, *, actor: Actor) -> Voucher:
    if next_step(lock_voucher(voucher)):
        raise has_moved_on()
    return finish_settlement(voucher, actor=actor)


def can_be_abandoned(voucher: Voucher) -> bool:
    """Whether a settlement has given nothing that we know of, and no job is at work on it."""
    if voucher.state != Voucher.State.SETTLING or is_creating_credit(voucher):
        return False
    step = next_step(voucher)
    is_at_rest = step is None or step.state == SettlementStep.State.STOPPED
    return is_at_rest and not any(each.is_done for each in voucher.steps.all())


@transaction.atomic
def cancel(
    voucher: Voucher, reason: str, *, seen_state: str, actor: Actor, is_checked: bool = False
) -> Voucher:
    """Staff must have seen that it is being settled, and have looked for what may have gone out."""
    voucher = lock_voucher(voucher)
    is_known = is_checked or not voucher.steps.filter(may_be_done=True).exists()
    is_abandoned = seen_state == Voucher.State.SETTLING and is_known and can_be_abandoned(voucher)
    return cancel_voucher(voucher, reason, actor=actor, is_code_abandoned=is_abandoned)
