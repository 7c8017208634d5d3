"""Carries an exchange out: issues its voucher, or has its lines changed in the shop and then here."""

from typing import Any

from django.dispatch import receiver

from assistant import Json
from assistant.gate.requests import request_changed
from assistant.models import Request
from assistant.request_kinds.exchanges.changes import (
    TOOL,
    changes_of,
    credit_of,
    difference_of,
    is_swap,
    units_by_variant,
    wanted_by_line,
)
from assistant.request_kinds.exchanges.facts import exchange_facts
from assistant.request_kinds.returns.issuing import issue_for
from assistant.tools import Caller
from orders.actions.promises import drop_promise, keep_promise, promise
from orders.actions.swaps import expect_swap, forget_swap, record_swap
from orders.connectors.writes import Swap, Wanted
from orders.models import Reason, Remedy, Voucher
from orders.money import allocate


def carry_out(caller: Caller, request: Request) -> Json:
    assert request.order
    changes = changes_of(request)
    if is_swap(request):
        record_swap(request.order, str(request.pk), [each.on_order for each in changes], actor=caller.actor)
        _promise_stock(request)
        keep_promise(str(request.pk))
        return {}
    wanted = wanted_by_line(changes)
    facts = issue_for(caller, request, reason=Reason.CHANGED_MIND, remedy=Remedy.REPLACEMENT, wanted=wanted)
    _promise_stock(request, request.voucher)
    told = exchange_facts(request)
    return facts | {"wanted": told["wanted"], "difference": told["difference"]}


def swap_in_shop(request: Request) -> Swap | None:
    if not (is_swap(request) and request.order):
        return None
    changes = changes_of(request)
    given_back = max(-(difference_of(changes) or 0), 0)
    shares = allocate(given_back, [max(-(each.difference_cents or 0), 0) for each in changes])
    items = [
        Wanted(each.old_line_id, each.quantity, cents, each.product_id, each.variant_id)
        for each, cents in zip(changes, shares, strict=True)
    ]
    return Swap(
        order_id=request.order.shop_id, mark=request.shop_mark, currency=request.currency, items=items
    )


def needs_hands(request: Request) -> bool:
    """The shop's ids are lacking, or part of the difference must not go back as money."""
    has_ids = all(each.old_line_id and each.variant_id for each in changes_of(request))
    return not has_ids or bool(credit_of(request))


@receiver(request_changed)
def follow_swap(request: Request, **_: Any) -> None:
    """From its grant until it is done or given up, a swap holds its stock and its order's lines."""
    if not (request.tool == TOOL and request.is_in_shop and request.order):
        return
    if request.is_open:
        changes, credit = [each.on_order for each in changes_of(request)], credit_of(request)
        expect_swap(request.order, str(request.pk), changes, credit_cents=credit)
        _promise_stock(request)
    elif request.state != Request.State.COMPLETED:
        forget_swap(request.order, str(request.pk))
        drop_promise(str(request.pk))


def _promise_stock(request: Request, voucher: Voucher | None = None) -> None:
    if not request.customer.is_trial:
        promise(str(request.pk), units_by_variant(changes_of(request)), voucher)
