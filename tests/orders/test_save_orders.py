"""Many orders at once, and news that comes late."""

from datetime import UTC, date, datetime, timedelta
from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assistant.audit.verification import verify
from assistant.models import Entry
from orders.actions.changes import changed_together
from orders.actions.orders import InvalidOrder, OrderRecord, OutdatedOrder, Saved, check_orders, save_orders
from orders.actors import SYSTEM
from orders.models import Connection, Customer, Line, Order, Voucher
from tests.orders.shop import GLASSES, LAMP, give_back, save
from tests.support.environment import ON_POSTGRESQL
from tests.support.waiting import at_once

pytestmark = pytest.mark.django_db

NOON = datetime(2025, 3, 14, 12, tzinfo=UTC)
SECOND = timedelta(seconds=1)


def record(number, **fields):
    usual = {"email": f"{number}@example.com", "ordered_on": date(2025, 3, 14), "lines": [LAMP, GLASSES]}
    return OrderRecord(number=str(number), **usual | fields)


def save_all(*records):
    outcomes = save_orders(records, source="test", actor=SYSTEM)
    return [each.order if isinstance(each, Saved) else each for each in outcomes]


def test_each_order_of_a_batch_has_its_own_outcome_and_entry():
    save_all(record(1), record(2), record(3, shop_updated_at=NOON))
    outcomes = save_all(
        record(1),
        record(2, shipping_cents=500, lines=[GLASSES], tracking_numbers=["6A"]),
        record(3, shop_updated_at=NOON - SECOND, email="new@example.com"),
        record(4, lines=[]),
        record(5, name='Zoé "Z" \\ %s'),
    )
    assert list(map(type, outcomes)) == [Order, Order, OutdatedOrder, InvalidOrder, Order]
    assert (outcomes[1].total_cents, outcomes[4].customer.name) == (3500, 'Zoé "Z" \\ %s')
    assert sorted(customer.email[0] for customer in Customer.objects.all()) == list("1235")
    assert list(outcomes[1].lines.values_list("quantity", flat=True)) == [0, 3]
    later = Entry.objects.order_by("pk")[3:]
    assert [(entry.event, entry.data["order"], entry.position) for entry in later] == [
        ("order.created", outcomes[4].pk, 1),
        ("order.updated", outcomes[1].pk, 2),
    ]
    assert verify().entries == 5


def test_number_that_repeats_is_saved_in_turn():
    first, _other, second = save_all(record(1), record(2), record(1, status="cancelled"))
    assert (first.pk, Order.objects.get(number="1").status) == (second.pk, "cancelled")


def test_first_name_given_fills_a_blank_and_replaces_none():
    save_all(record(1, email="a@example.com"), record(2, name="Ben"))
    save_all(*(record(n, email="A@example.com", name=name) for n, name in enumerate(["", "Ana", "Anne"], 3)))
    save_all(record(2, name="Benjamin"))
    assert sorted(Customer.objects.values_list("name", flat=True)) == ["Ana", "Ben"]


def test_batch_and_its_entries_are_saved_together_or_not_at_all():
    def fail_on_the_last(changes, **_):
        if changes[-1].order.number == "2":
            raise RuntimeError

    changed_together.connect(fail_on_the_last)
    try:
        with pytest.raises(RuntimeError):
            save_all(record(1), record(2))
    finally:
        changed_together.disconnect(fail_on_the_last)
    assert not any(model.objects.exists() for model in (Customer, Order, Line, Entry))


def test_larger_batch_takes_no_more_queries():
    def queries(numbers):
        with CaptureQueriesContext(connection) as captured:
            save_all(*map(record, numbers))
            save_all(*map(record, numbers))
        return len(captured)

    assert queries(range(2)) == queries(range(2, 30))


@pytest.mark.parametrize(
    ("sent_at", "is_live", "is_outdated"),
    [
        *((NOON - SECOND, False, True), (NOON, True, False), (NOON + SECOND, True, False)),
        *((None, True, True), (None, False, False)),
    ],
)
def test_late_news_never_overwrites_newer(sent_at, is_live, is_outdated):
    Connection.objects.create(source="test", is_active=is_live)
    save_all(record(1, shop_updated_at=NOON, shop_id="77"))
    late = record(1, shop_updated_at=sent_at, status="cancelled")
    assert isinstance(check_orders([late], source="test")[0], OutdatedOrder) is is_outdated
    if is_outdated:
        with pytest.raises(OutdatedOrder):
            save(number="1", shop_updated_at=sent_at, status="cancelled")
    else:
        save_all(late)
    assert Order.objects.values_list("status", "shop_id", "shop_updated_at").get() == (
        "delivered" if is_outdated else "cancelled",
        "77",
        max(sent_at or NOON, NOON),
    )


def test_fresher_copy_of_the_same_order_is_no_change(announced):
    (first,) = save_all(record(1, shop_updated_at=NOON))
    save_all(record(1, shop_updated_at=NOON + SECOND, shop_id="77"))
    order = Order.objects.get()
    assert (order.shop_updated_at, order.shop_id, order.updated_at) == (NOON + SECOND, "77", first.updated_at)
    assert order.checked_at > first.checked_at
    assert len(announced) == 1


@pytest.mark.django_db(transaction=True)
def test_imports_in_opposite_orders_and_returns_do_not_deadlock():
    count = 60 if ON_POSTGRESQL else 10
    orders = save_all(*map(record, range(5)))

    def import_all(index):
        records = [record(n, name=f"Zoé {index}", shipping_cents=index + 1) for n in range(count)]
        return save_all(*(records if index % 2 else records[::-1]))

    imports = [partial(import_all, index) for index in range(4)]
    outcomes = at_once(*imports, *(partial(give_back, order, {1: 1}) for order in orders))
    assert list(map(type, outcomes)) == [list] * 4 + [Voucher] * 5
    assert (Order.objects.count(), Line.objects.count(), Voucher.objects.count()) == (count, 2 * count, 5)
    assert Entry.objects.filter(event="order.created").count() == count
    assert verify().entries == 5 + 4 * count + 5
