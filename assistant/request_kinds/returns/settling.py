"""Settles or cancels a voucher, minding the shop's connector where there is one."""

from typing import Any

from django.db import transaction

from assistant.integrations.shop.credit import CREDIT_JOB, can_create_credit, request_credit
from assistant.integrations.shop.refresh import refresh_order
from assistant.plumbing import jobs
from orders.actions.settlements import begin_settlement, cancel_voucher, finish_settlement, lock_voucher
from orders.actors import Actor
from orders.models import Remedy, Voucher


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


@transaction.atomic
def record_settlement(voucher: Voucher, *, actor: Actor, **seen: Any) -> Voucher:
    """Record a settlement, and queue the code for any credit. `seen` is as for `begin_settlement`."""
    voucher = begin_settlement(voucher, actor=actor, **seen)
    if not voucher.credit_code or voucher.customer.is_trial:
        return finish_settlement(voucher, actor=actor)
    if can_create_credit(voucher):
        request_credit(voucher)
    return voucher


@transaction.atomic
def retry_credit(voucher: Voucher) -> None:
    voucher = lock_voucher(voucher)
    if voucher.state == Voucher.State.SETTLING and can_create_credit(voucher):
        request_credit(voucher)


@transaction.atomic
def cancel(voucher: Voucher, reason: str, *, seen_state: str, actor: Actor) -> Voucher:
    """A voucher being settled can be cancelled only if staff saw that state, and no job makes its code."""
    voucher = lock_voucher(voucher)
    is_abandoned = seen_state == Voucher.State.SETTLING and not is_creating_credit(voucher)
    return cancel_voucher(voucher, reason, actor=actor, is_code_abandoned=is_abandoned)
