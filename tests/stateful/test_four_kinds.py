import os
from collections import Counter
from contextlib import closing

import pytest

from tests.stateful.connected_shop import ConnectedShop
from tests.stateful.file_shop import FileShop
from tests.stateful.ledger import ADDRESS, CANCEL, EXCHANGE, GOODWILL, RETURN
from tests.support.shop import add_staff
from tests.support.tampering import empty_the_shop

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow_so_only_on("postgresql")]

STEPS = 24
EACH_KIND_DONE = {
    *(f"{kind} completed" for kind in (CANCEL, ADDRESS, EXCHANGE)),
    *(f"{kind} settled" for kind in (RETURN, EXCHANGE, GOODWILL)),
    *("swapped for less", "swapped a part", "paid in full"),
}


def play(shop_class, seeds):
    """Returns the outcomes that were reached."""
    if others := os.environ.get("COMPTOIR_TEST_SEEDS"):
        seeds = range(*map(int, others.split(":")))
    seen = Counter()
    for seed in seeds:
        with closing(shop_class(seed, add_staff("agent"), seen)) as shop:
            try:
                shop.play(STEPS)
            except Exception as error:
                error.add_note("\n".join([f"Seed {seed}:", *shop.story]))
                raise
        empty_the_shop()
    return set(+seen)


def test_no_euro_or_unit_moves_twice_in_a_shop_that_sends_files():
    seen = play(FileShop, range(10))

    assert seen >= EACH_KIND_DONE | {"swapped for more", "swapped again", "fee kept", "approved", "refused"}


def test_no_euro_or_unit_moves_twice_in_a_connected_shop_that_loses_answers():
    seen = play(ConnectedShop, [2, 6, 7])

    assert seen >= EACH_KIND_DONE | {"answer lost", "call lost", "killed before", "killed after"}
