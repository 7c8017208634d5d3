"""Keeps orders in step with the shop: all that changed, every few minutes, and one at a time on notice."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import DataError, IntegrityError
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.integrations.shop.products import PRODUCTS_JOB, request_products
from assistant.plumbing import jobs
from assistant.plumbing.jobs import GiveUp, TryAgain
from orders.actions.connections import (
    forget_skip,
    record_addresses_read,
    record_credit_currency,
    record_error,
    record_skip,
    record_success,
)
from orders.actions.orders import InvalidOrder, OutdatedOrder
from orders.connectors.errors import ShopBusy, ShopError, ShopFault, ShopUnavailable
from orders.connectors.interface import Connector, Reading, ShopFacts
from orders.connectors.platforms import connector_for
from orders.connectors.saving import save_reading
from orders.models import Connection, Order

logger = logging.getLogger(__name__)

SYNC_JOB = "sync.orders"
ORDER_JOB = "sync.order"
INTERVAL = timedelta(minutes=5)
MAY_BE_MOVING = timedelta(days=30)  # After the order.
PAGES_PER_RUN = 20  # Then other jobs get a turn.


def request_sync(connection: Connection) -> None:
    jobs.enqueue(SYNC_JOB, connection.pk)


def request_order(connection: Connection, shop_id: str) -> None:
    """Several requests for one order make one job."""
    jobs.enqueue(ORDER_JOB, f"{connection.pk}:{shop_id}")


def learn_facts(connection: Connection, connector: Connector) -> ShopFacts:
    """Ask the shop whether codes can be created, and store it. A refusal means no; an outage, nothing."""
    try:
        facts = connector.describe()
    except ShopError as error:
        if not isinstance(error, ShopUnavailable):
            record_credit_currency(connection, "")
        raise
    record_credit_currency(connection, facts.credit_currency)
    return facts


def _report_stopped_sync(connection_id: str, error: str) -> None:
    if connection := _connection(connection_id):
        record_error(connection, error)


@jobs.job(SYNC_JOB, on_give_up=_report_stopped_sync)
def sync_orders(connection_id: str) -> timedelta | None:
    """The job repeats for as long as the connection is active, however long the shop is down."""
    if not (connection := _connection(connection_id)):
        return None
    try:
        return _read_pages(connection)
    except ShopBusy as busy:
        record_error(connection, str(busy))
        return min(timedelta(seconds=busy.wait_seconds), timedelta(hours=1))
    except ShopError as error:
        record_error(connection, str(error))
        return INTERVAL


def _read_pages(connection: Connection) -> timedelta:
    connector = connector_for(connection)
    this_hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    if not connection.synced_at or connection.synced_at < this_hour:  # It takes several calls.
        with suppress(ShopFault):  # A shop that breaks on the question of coupons may still give its orders.
            learn_facts(connection, connector)
        if not jobs.find(PRODUCTS_JOB, connection.pk):  # As when it was connected by an earlier version.
            request_products(connection)
    if not connection.has_read_addresses:
        _read_open_orders_again(connection)
    for _page in range(PAGES_PER_RUN):
        page = connector.changes(connection.cursor)
        if not Connection.objects.filter(pk=connection.pk, epoch=connection.epoch, is_active=True).exists():
            break  # Staff changed the connection during the call.
        for reading in page.readings:
            _save(connection, reading)
        for shop_id in page.unread_ids:
            request_order(connection, shop_id)
        if page.is_last:
            record_success(connection, cursor=page.cursor, synced_at=timezone.now())
            return INTERVAL
        record_success(connection, cursor=page.cursor)
    return timedelta()


def _read_open_orders_again(connection: Connection) -> None:
    """One by one, since starting the sync over would hold back new orders for as long as it took."""
    is_recent = Q(status=Order.Status.SHIPPED, ordered_on__gte=timezone.localdate() - MAY_BE_MOVING)
    orders = Order.objects.filter(
        Q(status=Order.Status.PENDING) | is_recent, source=connection.source, erased_at=None
    )
    for shop_id in list(
        orders.exclude(shop_id="").order_by("status", "-ordered_on").values_list("shop_id", flat=True)
    ):
        request_order(connection, shop_id)
    record_addresses_read(connection)


def _list_as_skipped(subject: str, error: str) -> None:
    connection_id, shop_id = subject.split(":")
    if connection := _connection(connection_id):
        record_skip(connection, shop_id, "", error)


@jobs.job(ORDER_JOB, on_give_up=_list_as_skipped)
def sync_order(subject: str) -> None:
    connection_id, shop_id = subject.split(":")
    if not (connection := _connection(connection_id)):
        return
    with failing_the_job(connection):
        reading = connector_for(connection).order(shop_id)
    if reading:
        _save(connection, reading)
    else:
        forget_skip(connection, shop_id)
    record_success(connection)


def _connection(connection_id: str) -> Connection | None:
    return Connection.objects.readable().filter(pk=int(connection_id)).first()


def _save(connection: Connection, reading: Reading) -> None:
    try:
        with suppress(InvalidOrder, OutdatedOrder):
            save_reading(connection, reading)
    except (DataError, IntegrityError, OverflowError):
        logger.exception("An order from the shop could not be stored")
        reason = _("An unexpected error happened. The server's log has the details.")
        record_skip(connection, reading.shop_id, reading.number, reason)


@contextmanager
def failing_the_job(connection: Connection) -> Iterator[None]:
    """Show a shop's error on its connection, and retry the job if the error may pass."""
    try:
        yield
    except ShopBusy as busy:
        raise TryAgain(str(busy), after=timedelta(seconds=busy.wait_seconds)) from None
    except ShopError as error:
        record_error(connection, str(error))
        raise (TryAgain if isinstance(error, ShopUnavailable) else GiveUp)(str(error)) from None
