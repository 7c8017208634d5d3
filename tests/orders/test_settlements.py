from contextlib import suppress
from datetime import date, timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from orders.actions.settlements import (
    VoucherConflict,
    begin_settlement,
    cancel_voucher,
    expire_vouchers,
    finish_settlement,
    receive_goods,
)
from orders.actions.vouchers import issue_voucher
from orders.actors import SYSTEM
from orders.balances import balance_of
from orders.dues import due_on
from orders.models import Voucher
from orders.rules.exclusions import exclusion_of
from orders.rules.pricing import ImpossibleReturn
from orders.rules.refunds import UNNAMED, Owed, Refunds
from orders.rules.settlement import legal_deadline
from tests.support.clock import later
from tests.support.shop import add_order

pytestmark = pytest.mark.django_db


def issue(order, quantities, reason="damaged", remedy="refund", **terms):
    key = str(Voucher.objects.count())
    return issue_voucher(
        order, quantities, reason=reason, remedy=remedy, idempotency_key=key, actor=SYSTEM, **terms
    )


def receive(voucher, quantities):
    return receive_goods(voucher, quantities, actor=SYSTEM)


def due(voucher):
    return due_on(Voucher.objects.get(pk=voucher.pk))


def settle(voucher):
    seen = due(voucher)
    begin_settlement(
        voucher, seen_cents=seen.amount_cents, explained_cents=seen.other_refunds_cents, actor=SYSTEM
    )
    return finish_settlement(voucher, actor=SYSTEM)


def test_a_part_is_paid_for_and_the_rest_with_delivery_can_come_back_later():
    order = add_order("1", (3, 10_00), 20_00, discount_cents=1_00, shipping_cents=5_00)
    first = settle(receive(issue(order, {1: 3, 2: 1}), {1: 2}))
    assert (first.amount_cents, first.shipping_cents) == (19_60, 0)
    assert first.amount_cents + issue(order, {1: 1, 2: 1}).amount_cents == order.total_cents


def test_a_second_parcel_completes_the_first_and_the_units_are_held_meanwhile():
    order = add_order("1", (2, 10_00), shipping_cents=5_00)
    voucher = receive(issue(order, {1: 2}), {1: 1})
    assert balance_of(order).lines[1].returnable == 0
    assert settle(receive(voucher, {1: 2})).amount_cents == 25_00


@pytest.mark.parametrize(("refunded", "granted", "paid"), [(0, 60_00, 30_00), (30_00, None, 50_00)])
def test_a_part_keeps_the_proportion_of_a_reduction_but_not_of_a_cap(refunded, granted, paid):
    order = add_order("1", (2, 50_00), shop_refunds_cents=refunded)
    assert settle(receive(issue(order, {1: 2}, amount_cents=granted), {1: 1})).amount_cents == paid


@pytest.mark.parametrize("quantities", [{}, {1: 0}, {1: 3}, {1: -1}, {2: 1}])
def test_only_what_the_voucher_lists_can_be_received(quantities):
    with pytest.raises(VoucherConflict):
        receive(issue(add_order("1", (2, 10_00), 5_00), {1: 2}), quantities)


@pytest.mark.parametrize(
    ("reason", "quantities", "needs_parcel"),
    [
        ("missing", {2: 1}, False),
        ("damaged", {1: 3}, False),
        ("damaged", {2: 1}, True),
        ("damaged", {1: 1, 2: 1}, True),
        ("defective", {1: 1}, True),
        ("changed_mind", {1: 1}, True),
    ],
)
def test_what_is_missing_or_damaged_and_cheap_is_settled_with_no_parcel(reason, quantities, needs_parcel):
    voucher = issue(add_order("1", (3, 14_99), 15_00), quantities, reason, keep_under_cents=15_00)
    if needs_parcel:
        with pytest.raises(VoucherConflict):
            settle(voucher)
    else:
        assert settle(voucher).state == "settled"


def test_a_voucher_is_settled_once_at_the_amount_seen_and_then_cannot_be_cancelled():
    voucher = issue(add_order("1", 10_00), {1: 1}, "missing", "store_credit")
    with pytest.raises(VoucherConflict, match="amount has changed"):
        begin_settlement(voucher, seen_cents=9_00, actor=SYSTEM)
    code = begin_settlement(voucher, seen_cents=10_00, actor=SYSTEM).credit_code
    with pytest.raises(VoucherConflict):
        begin_settlement(voucher, seen_cents=10_00, actor=SYSTEM)
    with pytest.raises(VoucherConflict):
        cancel_voucher(voucher, "No.", actor=SYSTEM)
    assert Voucher.objects.get().usable_credit_code == ""
    assert finish_settlement(voucher, actor=SYSTEM).usable_credit_code == code


def test_a_refund_that_pays_a_voucher_is_not_taken_off_twice():
    voucher = issue(add_order("1", 80_00, 20_00), {1: 1})
    order = add_order("1", 80_00, 20_00, shop_refunds_cents=80_00)
    assert (due(voucher).amount_cents, due(voucher).left_cents) == (80_00, 0)
    assert balance_of(order).remaining_cents == 20_00
    cancel_voucher(voucher, "Refunded already.", actor=SYSTEM)
    assert balance_of(order).remaining_cents == 20_00


@pytest.mark.parametrize(("is_paid_elsewhere", "left"), [(False, 50_00), (True, 0)])
def test_a_voucher_paid_outside_the_shop_explains_no_later_refund(is_paid_elsewhere, left):
    voucher = issue(add_order("1", 50_00, 50_00), {1: 1}, "missing")
    begin_settlement(voucher, seen_cents=50_00, is_paid_elsewhere=is_paid_elsewhere, actor=SYSTEM)
    finish_settlement(voucher, actor=SYSTEM)
    order = add_order("1", 50_00, 50_00, shop_refunds_cents=50_00)
    assert balance_of(order).remaining_cents == left


def test_a_refund_is_matched_to_the_voucher_that_it_was_most_likely_for():
    order = add_order("1", 60_00, 40_00, 25_00)
    awaited, ready, other = (
        issue(order, {1: 1}),
        issue(order, {2: 1}, "missing"),
        issue(order, {3: 1}, "missing"),
    )
    for refunded, left in [
        (25_00, [60_00, 40_00, 0]),
        (60_00, [0, 40_00, 25_00]),
        (10_00, [60_00, 30_00, 25_00]),
    ]:
        add_order("1", 60_00, 40_00, 25_00, shop_refunds_cents=refunded, shop_updated_at=timezone.now())
        assert [due(each).left_cents for each in (awaited, ready, other)] == left
    settle(ready)
    add_order("1", 60_00, 40_00, 25_00, shop_refunds_cents=40_00)
    assert due(receive(awaited, {1: 1})).left_cents == 60_00


def test_a_parcel_that_may_never_come_bears_an_excess_first():
    order = add_order("1", 60_00, 40_00)
    awaited, ready = (
        issue(order, {1: 1}, remedy="store_credit"),
        issue(order, {2: 1}, "missing", "store_credit"),
    )
    add_order("1", 60_00, 40_00, shop_refunds_cents=30_00)
    assert [settle(ready).amount_cents, settle(receive(awaited, {1: 1})).amount_cents] == [40_00, 30_00]


def test_a_refund_made_while_a_voucher_had_expired_is_taken_off_once():
    voucher = issue(add_order("1", 100_00), {1: 1})
    with later(days=40):
        expire_vouchers()
    add_order("1", 100_00, shop_refunds_cents=30_00)
    assert due(receive(voucher, {1: 1})).left_cents == 70_00


def test_a_refund_made_before_a_voucher_does_not_pay_it():
    order = add_order("1", 50_00, 50_00, shop_refunds_cents=30_00)
    assert due(issue(order, {1: 1})).left_cents == 50_00
    assert issue(order, {2: 1}).amount_cents == 20_00


def test_store_credit_shrinks_if_the_shop_has_refunded_meanwhile():
    voucher = issue(add_order("1", 80_00), {1: 1}, "missing", "store_credit")
    add_order("1", 80_00, shop_refunds_cents=80_00)
    with pytest.raises(VoucherConflict, match="Nothing is left"):
        settle(voucher)
    add_order("1", 80_00, shop_refunds_cents=50_00, shop_updated_at=timezone.now())
    assert settle(voucher).amount_cents == 30_00


@given(st.integers(0, 500), st.lists(st.tuples(st.integers(0, 200), st.integers(0, 300)), max_size=5))
def test_no_cent_of_a_refund_pays_two_vouchers_or_a_later_one(refunded, vouchers):
    refunds = Refunds([(UNNAMED, refunded)], [Owed(index, *each) for index, each in enumerate(vouchers)])
    matches = [refunds.paid_towards[index] for index in range(len(vouchers))]
    assert sum(matches) + refunds.unmatched_cents() == refunded
    for cents, (amount, earlier) in zip(matches, vouchers, strict=True):
        assert 0 <= cents <= min(amount, max(refunded - earlier, 0))


STEPS = ["issue", "issue", "receive", "receive", "settle", "settle", "cancel", "expire", "shop refund"]


@settings(max_examples=12)
@given(st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 59)), min_size=12, max_size=25))
def test_in_any_order_of_steps_what_is_settled_goes_out_and_no_more_than_was_paid(steps):
    def shop_has_refunded(cents):
        return add_order("1", (3, 10_01), 20_00, shipping_cents=5_00, shop_refunds_cents=cents)

    refunded = credited = goodwill = 0
    with transaction.atomic():
        order = shop_has_refunded(0)
        for step, pick in steps:
            vouchers = list(order.vouchers.order_by("pk"))
            voucher = vouchers[pick % len(vouchers)] if vouchers else None
            with suppress(VoucherConflict, ImpossibleReturn):
                if step == "issue":
                    reason, remedy = ["damaged", "missing"][pick % 2], ["refund", "store_credit"][pick // 30]
                    issue(order, {1: pick % 3 + 1, 2: 1} if pick % 5 < 2 else {1: 1}, reason, remedy)
                elif step == "shop refund":
                    goodwill += 1
                    refunded += min(pick * 1_00, order.total_cents - refunded - credited)
                elif step == "expire":
                    with later(days=60):
                        expire_vouchers()
                elif voucher and step == "receive":
                    receive(voucher, {1: pick % 3 + 1})
                elif voucher and step == "cancel":
                    cancel_voucher(voucher, "No.", actor=SYSTEM)
                elif voucher:
                    left = due(voucher).left_cents
                    if settle(voucher).remedy == "refund":
                        refunded += left
                    else:
                        credited += left
            if refunded != order.shop_refunds_cents:
                order = shop_has_refunded(refunded)
            assert refunded + credited <= order.total_cents
            settled = sum(order.vouchers.filter(state="settled").values_list("amount_cents", flat=True))
            assert refunded + credited >= settled if goodwill else refunded + credited == settled
            assert all(line.returned <= line.bought for line in balance_of(order).lines.values())
        transaction.set_rollback(True)


def test_only_a_voucher_whose_parcel_never_came_expires_and_frees_its_lines():
    order = add_order("1", 10_00, 10_00, 10_00)
    issue(order, {1: 1})
    issue(order, {2: 1}, "missing")
    receive(issue(order, {3: 1}), {3: 1})
    for days, returnable in [(27, [0, 0, 0]), (30, [1, 0, 0])]:
        with later(days=days):
            expire_vouchers()
        assert [line.returnable for line in balance_of(order).lines.values()] == returnable


def test_a_late_parcel_revives_its_voucher_unless_another_has_the_units():
    order = add_order("1", 10_00, 20_00)
    revived, overtaken = issue(order, {1: 1}, amount_cents=7_00), issue(order, {2: 1})
    with later(days=40):
        expire_vouchers()
    issue(order, {2: 1})
    assert settle(receive(revived, {1: 1})).amount_cents == 7_00
    with pytest.raises(VoucherConflict, match="another voucher"):
        receive(overtaken, {2: 1})


@pytest.mark.parametrize(
    ("remedy", "received", "deadline"),
    [("refund", None, 15), ("store_credit", 5, 15), ("refund", 20, 20), ("replacement", 20, 31)],
)
def test_the_legal_deadline_counts_from_the_request_and_may_wait_for_the_goods(remedy, received, deadline):
    received_on = received and date(2026, 3, received)
    assert legal_deadline(remedy, date(2026, 3, 1), received_on) == date(2026, 3, deadline)


def test_a_vouchers_deadline_counts_from_the_statement_not_from_its_issue():
    voucher = issue(add_order("1", 10_00), {1: 1}, "missing", asked_at=timezone.now() - timedelta(days=10))
    assert voucher.settle_by == timezone.localdate(voucher.asked_at) + timedelta(days=14)


@pytest.mark.parametrize(
    ("pattern", "is_excluded"),
    [
        *((pattern, True) for pattern in ("grv-01", "GRV-*", "grave", "Bol GRAVÉ", "prenom", "grav*")),
        *((pattern, False) for pattern in ("GRV", "GRV-0?", "GRV-0[12]", "ave", "bol prénom", "-")),
    ],
)
def test_a_pattern_is_a_whole_sku_or_whole_words_of_a_title(pattern, is_excluded):
    assert bool(exclusion_of("GRV-01", "Bol gravé (prénom)", {"personalised": [pattern]})) is is_excluded
