import pytest
from django.utils import translation

from assistant.audit import trail
from orders.imports import importer
from orders.models import Order
from tests.orders.importing import reasons

pytestmark = pytest.mark.django_db(transaction=True)

HEADER = "order_number,email,ordered_at,status,currency,title,quantity,unit_price,discount\n"
ORDERS = HEADER + "".join(
    f"{n},c{n % 7}@example.com,2026-03-31,shipped,EUR,Vase,1,{n},{99 * (n % 10 == 0)}\n" for n in range(1, 41)
)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(importer, "BATCH_LINES", 9)


def test_each_row_gets_its_own_outcome_in_the_callers_language_whichever_lane_stored_it(run):
    with translation.override("fr"):
        skipped = reasons(run(ORDERS))
    assert list(skipped) == [11, 21, 31, 41]
    assert all(f"{row - 1}.00" in reason and "is more than" not in reason for row, reason in skipped.items())
    assert sorted(Order.objects.values_list("total_cents", flat=True)) == [
        n * 100 for n in range(41) if n % 10
    ]


def test_a_failure_in_a_lane_fails_the_import(run, monkeypatch):
    monkeypatch.setattr(trail, "entry_seal", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run(ORDERS)
    assert not Order.objects.exists()
