from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from assistant.gate import review
from orders import balances, queries
from orders.models import Order
from orders.rules.pricing import LineBalance
from tests.stateful.machine import Shop
from tests.stateful.paying_once import PayingOnce
from tests.support.shop import add_staff

pytestmark = [pytest.mark.django_db, pytest.mark.slow_so_only_on("postgresql")]

SEEDS = range(1, 9)
RUNS = 18
PAYING_RUNS = 30
MOST_RUNS_TO_FAIL = 200
STEPS = 30


def play(machine=Shop, *, runs=RUNS, reaching=frozenset()):
    """Returns how often each outcome was reached.

    Hypothesis also draws the constants that it finds in the source, so any edit changes what a seed plays.
    Further seeds are therefore played until the outcomes in `reaching` have all been seen.
    """
    staff, seen = add_staff("agent", "Agents"), Counter()
    options = settings(
        max_examples=runs,
        stateful_step_count=STEPS,
        phases=[Phase.generate],  # Shrinking replays many runs. Add Phase.shrink to study a failure.
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.too_slow],
    )
    for each in SEEDS:
        run_state_machine_as_test(seed(each)(lambda: machine(staff, seen)), settings=options)
        if seen.keys() >= reaching:
            break
    return seen


def test_no_order_of_events_breaks_invariants_1_to_6():
    outcomes = {"issued", "escalated", "approved", "reduced", "refused", "declined", "hidden"}
    outcomes |= {"ticked", "corrected"}

    assert play(reaching=outcomes).keys() >= outcomes


def test_it_fails_without_the_threshold_check(monkeypatch):
    monkeypatch.setattr(review, "_check_threshold", lambda amounts, rules: (None, {}))
    with pytest.raises(AssertionError, match="Invariant 4:"):
        play(runs=MOST_RUNS_TO_FAIL)


def test_it_fails_without_the_customer_scope(monkeypatch):
    monkeypatch.setattr(queries, "orders_of", lambda customer: Order.objects.order_by("-id"))
    with pytest.raises(AssertionError, match="Invariant 2:"):
        play(runs=MOST_RUNS_TO_FAIL)


def test_no_shop_refund_or_changed_import_gets_a_unit_paid_twice():
    outcomes = {"granted", "granted after news", "settled", "taken back"}

    assert play(PayingOnce, runs=PAYING_RUNS, reaching=outcomes).keys() >= outcomes


@pytest.mark.parametrize(
    ("owner", "name", "blind"),
    [
        (LineBalance, "holds_its_returns", True),
        (
            balances,
            "LineBalance",
            lambda **facts: LineBalance(**facts | {"refunded": 0, "refunded_cents": 0}),
        ),
    ],
    ids=["renamed lines", "refunds by line"],
)
def test_it_fails_when_blind_to(monkeypatch, owner, name, blind):
    monkeypatch.setattr(owner, name, blind)
    with pytest.raises(AssertionError, match="Invariant 3:"):
        play(PayingOnce, runs=MOST_RUNS_TO_FAIL)
