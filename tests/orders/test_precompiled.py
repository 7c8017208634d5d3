"""These lean on Django's and psycopg's internals, so they are also the check on a new release of either."""

import threading
import uuid
from datetime import timedelta

import psycopg
import pytest
from django.db import IntegrityError, OperationalError, connection, transaction
from django.db.transaction import TransactionManagementError
from django.utils import timezone

from assistant.conversations.log import lock_conversation, start_conversation
from assistant.models import Chain, Conversation, Entry, Payload, Tally
from orders.actions.customers import lock_customer
from orders.models import Customer, Line, Order
from orders.precompiled import NEW_ID, as_prefetched, inserting, precompiled, updating, write
from tests.support.shop import OTHER_EMAIL, add_order
from tests.support.waiting import at_once, eventually

pytestmark = pytest.mark.django_db
on_postgresql = pytest.mark.needs_postgresql  # SQLite has no row locks or kept plans.
HOSTILE = "'; DROP TABLE orders_order; -- %s %(x)s é"


def columns(row):
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


def test_each_call_gives_what_the_orm_gives():
    def since(email, day):
        recent = Order.objects.filter(customer__email=email, ordered_on__gte=day)
        return recent.select_related("customer").order_by("number")

    orders = [add_order("1", 100), add_order("2", 200, days_ago=40), add_order("3", 300, email=OTHER_EMAIL)]
    compiled, sizes = precompiled(since), set()
    for email in (*(each.customer.email for each in orders), HOSTILE):
        for day in (each.ordered_on for each in orders):
            found, expected = compiled(email, day), since(email, day)
            assert [(columns(each), columns(each.customer)) for each in found] == [
                (columns(each), columns(each.customer)) for each in expected
            ]
            sizes.add(len(found))
    assert sizes == {0, 1, 2}


def test_ids_and_times_are_compared_and_read_as_the_orm_does():
    conversation = start_conversation(add_order("1", 100).customer, "fr")
    moment = timezone.localtime().replace(microsecond=123456)
    Conversation.objects.update(due_at=moment)
    due = precompiled(
        lambda pk, by: Conversation.objects.filter(pk=pk, due_at__lte=by).values_list("pk", "due_at")
    )

    assert due(conversation.pk, moment) == [(conversation.pk, moment)]
    assert due(conversation.pk, moment - timedelta(microseconds=1)) == []
    assert due(uuid.uuid4(), moment) == due(None, moment) == []


def test_a_missing_row_raises_its_models_error():
    with pytest.raises(Customer.DoesNotExist):
        lock_customer(0)


def test_prefetched_rows_cost_no_query_and_can_still_be_filtered(django_assert_num_queries):
    order = Order.objects.get(pk=add_order("1", 100, 200).pk)
    add_order("2", 200)
    as_prefetched(order, lines=Line.objects.filter(order=order))

    with django_assert_num_queries(0):
        assert [line.number for line in order.lines.all()] == [1, 2]
    assert order.lines.filter(number=1).get().order_id == order.pk


def test_several_writes_store_what_save_would():
    chain = Chain.objects.create(key="chain")
    entry = Entry(chain=chain, position=1, at=timezone.now(), data={"text": HOSTILE}, request_id=uuid.uuid4())
    chain.length, chain.head = 1, "not written"

    write(
        inserting(entry),
        inserting(Payload(entry_id=NEW_ID, salt="00ff", text=HOSTILE)),
        updating(chain, "length"),
    )

    stored = Entry.objects.get(chain=chain)
    assert columns(stored) == columns(entry)
    assert (stored.payload.salt, stored.payload.text) == ("00ff", HOSTILE)
    assert (stored.chain.length, stored.chain.head) == (1, "")


def test_a_conflict_is_djangos_error_unless_it_is_provided_for():
    tally = Tally(key="key", count=1, until=timezone.now())
    assert [write(inserting(tally, "DO NOTHING")) for _ in range(2)] == [1, 0]
    with pytest.raises(IntegrityError), transaction.atomic():
        write(inserting(tally))
    assert Tally.objects.get().count == 1


@on_postgresql
@pytest.mark.django_db(transaction=True)
def test_a_lock_outside_a_transaction_is_refused():
    with pytest.raises(TransactionManagementError):
        lock_customer(add_order("1", 100).customer_id)


@on_postgresql
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("plans", ["force_custom_plan", "force_generic_plan"])
def test_one_statement_locks_the_customer_first_and_sees_what_it_waited_for(plans):
    conversation = start_conversation(add_order("1", 100).customer, "en")
    customer_locked = threading.Event()

    def is_someone_waiting():
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()

    @transaction.atomic
    def first():
        lock_customer(conversation.customer_id)
        customer_locked.set()
        eventually(is_someone_waiting)
        Conversation.objects.select_for_update(nowait=True).get()
        Conversation.objects.update(epoch=7)
        Customer.objects.update(name="Renamed")

    @transaction.atomic
    def second():
        customer_locked.wait()
        connection.cursor().execute(f"SET LOCAL plan_cache_mode = {plans}")
        locked = lock_conversation(conversation)
        return locked.epoch, locked.customer.name

    assert at_once(first, second) == [None, (7, "Renamed")]


@on_postgresql
@pytest.mark.parametrize(("is_pooled", "plans"), [(False, 1), (True, 0)])
def test_plans_are_kept_except_behind_a_pooler(monkeypatch, is_pooled, plans):
    marker = f"marker_{is_pooled}".lower()
    named = precompiled(
        lambda key: Chain.objects.filter(key=key).extra(select={marker: "1"}).values_list(marker)
    )
    Chain.objects.create(key="chain")
    monkeypatch.setattr(connection.connection, "kept_cursors", {}, raising=False)
    monkeypatch.setattr(connection.connection, "prepare_threshold", None)
    if is_pooled:
        monkeypatch.setattr(psycopg.ConnectionInfo, "backend_pid", -1)

    assert named("chain") == named("chain") == [(1,)]
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_prepared_statements WHERE statement ~ %s", [marker])
        assert cursor.fetchone() == (plans,)


@on_postgresql
@pytest.mark.django_db(transaction=True)
def test_a_connection_that_dies_before_its_first_query_gives_djangos_error(postgresql):
    connection.ensure_connection()
    vars(connection.connection).pop("kept_cursors", None)
    postgresql.query(f"SELECT pg_terminate_backend({connection.connection.info.backend_pid}, 60000)")

    with pytest.raises(OperationalError):
        precompiled(Chain.objects.all)()
    connection.close()
