from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orders.money import allocate, from_cents, local_amount, plain_amount, share_of_units, to_cents


@pytest.mark.parametrize(
    ("amount", "currency", "cents"),
    [("19.99", "EUR", 1999), ("0.00", "EUR", 0), ("1200", "JPY", 1200), ("1.234", "TND", 1234)],
)
def test_cents_are_the_smallest_unit_of_the_currency(amount, currency, cents):
    assert to_cents(Decimal(amount), currency) == cents
    assert from_cents(cents, currency) == Decimal(amount)
    assert plain_amount(cents, currency) == amount


@pytest.mark.parametrize(("amount", "currency"), [("0.001", "EUR"), ("1.5", "JPY")])
def test_fraction_of_a_cent_is_never_rounded_away(amount, currency):
    with pytest.raises(ValueError, match=currency):
        to_cents(Decimal(amount), currency)


def test_amounts_read_as_each_language_writes_them():
    assert local_amount(124000, "EUR", "en") == "€1,240.00"
    assert local_amount(124000, "EUR", "fr").split() == ["1", "240,00", "€"]


@pytest.mark.parametrize(
    ("cents", "weights", "shares"),
    [(100, [1, 1, 1], [34, 33, 33]), (10, [1, 2], [3, 7]), (5, [0, 3], [0, 5]), (3, [0, 0], [2, 1])],
)
def test_leftover_cents_go_to_the_largest_remainders(cents, weights, shares):
    assert allocate(cents, weights) == shares


@given(st.integers(0, 10**12), st.lists(st.integers(0, 10**9), min_size=1).filter(any))
def test_allocation_loses_nothing_and_is_fair_to_the_cent(cents, weights):
    shares, total = allocate(cents, weights), sum(weights)
    assert sum(shares) == cents
    for share, weight in zip(shares, weights, strict=True):
        assert abs(share * total - cents * weight) < total


def test_first_units_carry_the_odd_cents():
    assert [share_of_units(1001, 3, taken) for taken in range(4)] == [0, 334, 668, 1001]
