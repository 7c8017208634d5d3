import pytest
from django.utils import translation

from assistant.audit import trail
from orders.imports import importer
from orders.models import Order
from tests.orders.importing import reasons
from tests.orders.shop import give_back

pytestmark = pytest.mark.django_db(transaction=True)

HEADER = "order_number,email,ordered_at,status,currency,title,quantity,unit_price,discount\n"
ORDERS = HEADER + "".join(
    f"{n},c{n % 7}@example.com,2026-03-31,shipped,EUR,Vase,1,{n},{99 * (n % 10 == 0)}\n" for n in range(1, 41)
)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(importer, "BATCH_LINES", 9)


def test_each_row_gets_its_own_outcome_in_the_callers_language_whichever_lane_stored_it(run):
    run(HEADER + "".join(f"{n},c{n % 7}@example.com,2026-03-31,shipped,USD,Bol,1,5,\n" for n in (7, 8)))
    for order in Order.objects.all():
        give_back(order, {1: 1})
    with translation.override("fr"):
        result = run(ORDERS)
    assert list(reasons(result)) == [8, 9]
    assert all("USD" in reason and "cannot replace" not in reason for reason in reasons(result).values())
    assert [each["order"] for each in result["doubtful"]] == ["10", "20", "30", "40"]
    assert all(f"({each['order']},00 EUR)" in each["reason"] for each in result["doubtful"])
    assert sorted(
        Order.objects.filter(total_cents__gt=0, currency="EUR").values_list("total_cents", flat=True)
    ) == [n * 100 for n in range(41) if n % 10 and n not in (7, 8)]


def test_a_failure_in_a_lane_fails_the_import(run, monkeypatch):
    monkeypatch.setattr(trail, "entry_seal", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run(ORDERS)
    assert not Order.objects.exists()
