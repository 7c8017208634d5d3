from datetime import timedelta

import pytest
from django.db.models import F

from assistant.models import Request
from orders.models import Order
from tests.support.shop import add_order


@pytest.mark.parametrize(
    ("order", "reason", "why"),
    [
        ({"days_ago": 30}, "changed_mind", "late"),
        ({"days_ago": 800}, "defective", "late"),
        ({"days_ago": 30, "status": "shipped", "delivered_on": None}, "changed_mind", "possibly_late"),
        ({"status": "pending", "delivered_on": None}, "damaged", "not_shipped"),
        ({"status": "cancelled"}, "damaged", "order_cancelled"),
        ({"days_ago": -10}, "damaged", "odd_dates"),
    ],
)
def test_what_is_late_or_doubtful_goes_to_staff(chat, model, order, reason, why):
    add_order("1", 10_00, **order)
    assert chat.claim(model, "1", reason=reason)["state"] == "awaiting_approval"
    assert Request.objects.get().review["reasons"] == [why]


def test_a_shipped_order_within_the_window_from_its_order_date_is_granted(chat, model):
    add_order("1", 10_00, days_ago=10, status="shipped", delivered_on=None)
    assert chat.claim(model, "1", reason="changed_mind")["state"] == "completed"


def test_the_day_of_asking_counts_not_the_day_of_confirming(chat, model):
    add_order("1", 10_00, days_ago=30)
    request = chat.propose(model, "1", reason="changed_mind")
    Request.objects.update(asked_at=F("asked_at") - timedelta(days=20))
    assert chat.confirm(request).json()["state"] == "completed"


def test_an_order_that_the_shop_refunded_goes_to_staff(chat, model):
    add_order("1", 10_00)
    Order.objects.update(shop_refunds_cents=10_00)
    request = chat.claim(model, "1")
    assert (request["state"], request["amount"]) == ("awaiting_approval", "0.00")


@pytest.mark.parametrize(
    ("quantities", "error"),
    [({2: 3}, "more_than_bought"), ({1: 1}, "already_returned"), ({9: 1}, "unknown_line")],
)
def test_only_the_impossible_is_declined_by_code(chat, model, quantities, error):
    add_order("1", 10_00, (2, 10_00))
    chat.claim(model, "1")
    assert chat.propose(model, "1", quantities) is None
    assert model.results[-1]["error"] == error
    assert "offer a person" in model.results[-1]["message"]
