"""Settles a voucher, through the shop's connector where there is one."""

from django.db import transaction

from assistant.shop.credit import can_create_credit, request_credit
from assistant.shop.refresh import refresh_order
from orders.actions.settlements import begin_settlement, finish_settlement
from orders.actors import Actor
from orders.models import Remedy, Voucher


def has_automatic_credit(voucher: Voucher) -> bool:
    is_real_credit = voucher.remedy == Remedy.STORE_CREDIT and not voucher.customer.is_trial
    return is_real_credit and can_create_credit(voucher)


def settle(voucher: Voucher, *, seen_cents: int, actor: Actor) -> Voucher:
    """A refund or replacement has been made by then. Store credit has its code drawn, and is made next."""
    if voucher.remedy == Remedy.STORE_CREDIT:
        refresh_order(voucher.order)  # A refund made in the shop meanwhile lowers the credit.
    with transaction.atomic():
        voucher = begin_settlement(voucher, seen_cents=seen_cents, actor=actor)
        if has_automatic_credit(voucher):
            request_credit(voucher)
        elif voucher.remedy != Remedy.STORE_CREDIT or voucher.customer.is_trial:
            voucher = finish_settlement(voucher, actor=actor)
    return voucher


@transaction.atomic
def retry_credit(voucher: Voucher) -> None:
    if voucher.state == Voucher.State.SETTLING and has_automatic_credit(voucher):
        request_credit(voucher)
