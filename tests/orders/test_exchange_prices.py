import pytest

from orders.rules.exchanges import WantedVariant, difference_for, for_units


@pytest.mark.parametrize(
    ("quantity", "old", "new", "listed", "paid", "difference"),
    [
        (1, 5000, 5000, 5000, 4500, 0),
        (2, 5000, 4000, 5000, 10000, -2000),
        (1, 5000, 4000, 5000, 4500, -900),  # In the proportion that was paid.
        (1, 5000, 4000, 5000, 6000, -1000),  # Tax was added to the list price: never above the gap.
        (1, 5000, 4000, 0, 3000, -1000),
        (1, 9000, 1000, 5000, 4500, -4500),  # The catalogue has gone up: never more than was paid.
        (1, 5000, 4000, 5000, 0, 0),
        (1, 3000, 2900, 3000, 2000, -67),
        (3, 5000, 5500, 5000, 9000, 1500),  # A discount does not follow to a dearer variant.
    ],
)
def test_difference(quantity, old, new, listed, paid, difference):
    prices = {"old_price_cents": old, "new_price_cents": new, "list_price_cents": listed}
    assert difference_for(quantity, **prices, paid_cents=paid) == difference


def test_the_difference_follows_the_units_that_came():
    wanted = [WantedVariant("S", "Small", 3, -100), WantedVariant("L", "Large", 1, 50)]
    owed = [[(each.quantity, each.difference_cents) for each in for_units(wanted, n)] for n in (0, 2, 4)]
    assert owed == [[], [(2, -67)], [(3, -100), (1, 50)]]
