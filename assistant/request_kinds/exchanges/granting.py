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
from orders.actions.swaps import expect_swap, forget_swap, is_as_swapped, record_swap, take_back_swap
from orders.actors import Actor
from orders.connectors.writes import Swap, Wanted
from orders.models import Reason, Remedy, Voucher
from orders.money import allocate
from orders.rules.swaps import swaps_in

WAY_BACK = "way_back"  # In the calculation of a swap that staff marked as done.


def carry_out(caller: Caller, request: Request) -> Json:
    assert request.order
    changes = changes_of(request)
    if is_swap(request):
        on_order = [each.on_order for each in changes]
        way_back = record_swap(request.order, str(request.pk), on_order, actor=caller.actor)
        if caller.actor.kind == "staff":
            request.calculation[WAY_BACK] = way_back
        _promise_stock(request)
        keep_promise(str(request.pk))
        return {}
    wanted = wanted_by_line(changes)
    facts = issue_for(caller, request, reason=Reason.CHANGED_MIND, remedy=Remedy.REPLACEMENT, wanted=wanted)
    _promise_stock(request, request.voucher)
    told = exchange_facts(request)
    return facts | {"wanted": told["wanted"], "difference": told["difference"]}


def can_be_unmarked(request: Request) -> bool:
    """Not once the shop shows a refund that may be its own, or a later request was priced on it."""
    assert request.order
    own = [each for each in swaps_in(request.order.swaps) if each.key == str(request.pk) and each.money_cents]
    later = request.order.requests.filter(confirmed_at__gt=request.confirmed_at).exclude(amount_cents=None)
    return (
        is_as_swapped(request.order, request.calculation.get(WAY_BACK, {}))
        and all(request.order.shop_refunds_cents <= each.earlier_refunds_cents for each in own)
        and not any(each.stands for each in later.select_related("voucher"))
    )


def unmark(request: Request, *, actor: Actor) -> None:
    assert request.order
    take_back_swap(request.order, str(request.pk), request.calculation.pop(WAY_BACK), actor=actor)
    drop_promise(str(request.pk))  # It was kept. `follow_swap` makes it again.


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
