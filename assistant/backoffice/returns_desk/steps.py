"""Calls the action that each button of a voucher's page stands for."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from assistant.backoffice.pages import actor_of, require, whole_number
from assistant.integrations.shop import settlement_steps
from assistant.integrations.shop.credit import reissue
from assistant.models import Rules
from assistant.request_kinds.returns import settling, undoing
from orders.actions.corrections import take_back_receipt
from orders.actions.credits import finish_remainder
from orders.actions.labels import remove_label
from orders.actions.settlements import ask_for_parcel, waive_fee, waive_parcel
from orders.models import Remainder, Voucher


def take_step(request: HttpRequest, voucher: Voucher, entered: dict[str, Any]) -> None:
    """Under the voucher's lock. `entered` is what the step's own form has cleaned."""
    actor, write, is_checked = actor_of(request), request.POST.get("write", ""), "is_checked" in request.POST
    is_supervisor = request.user.has_perm("assistant.supervise_request")
    match request.POST.get("step"):
        case "take_back_receipt":
            take_back_receipt(voucher, actor=actor)
        case "take_back_settlement":
            reason = entered.get("reason", "")
            undoing.take_back_settlement(voucher, reason, actor=actor, is_supervisor=is_supervisor)
        case "restore":
            require(request, "assistant.decide_request")
            undoing.restore_voucher(voucher, actor=actor, is_supervisor=is_supervisor)
        case "waive":
            waive_parcel(voucher, actor=actor)
        case "waive_fee":
            waive_fee(voucher, actor=actor)
        case "remove_label":
            remove_label(voucher, actor=actor)
        case "ask_for_parcel":
            ask_for_parcel(voucher, sending_days=Rules.current().sending_days, actor=actor)
        case "settle":
            settling.record_settlement(voucher, **entered, actor=actor)
        case "settle_in_shop":
            settling.settle_in_shop(voucher, **entered, actor=actor)
        case "try_again":
            cents = whole_number(request.POST.get("explained_cents")) or 0
            settlement_steps.try_again(
                voucher, write, is_checked=is_checked, explained_cents=cents, actor=actor
            )
        case "look_again":
            settlement_steps.look_again(voucher, write, actor=actor)
        case "step_done":
            is_elsewhere = "is_paid_elsewhere" in request.POST
            settlement_steps.mark_done(voucher, write, is_paid_elsewhere=is_elsewhere, actor=actor)
        case "retry":
            settling.retry_credit(voucher)
        case "made_by_hand":
            settling.record_code_made_by_hand(voucher, actor=actor)
        case "retry_remainder":
            reissue(_remainder(request, voucher))
        case "remainder_made_by_hand":
            finish_remainder(_remainder(request, voucher), actor=actor)
        case "cancel":
            reason, state = entered["reason"], request.POST.get("seen_state", "")
            settling.cancel(voucher, reason, seen_state=state, is_checked=is_checked, actor=actor)
        case _:
            raise PermissionDenied


def _remainder(request: HttpRequest, voucher: Voucher) -> Remainder:
    return get_object_or_404(voucher.remainders.all(), pk=whole_number(request.POST.get("remainder")) or 0)
