"""Asks the shop for one order while somebody waits. Call these outside any transaction."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from assistant.plumbing import limits
from orders.actions.connections import record_error, record_success
from orders.actions.orders import ErasedOrder, InvalidOrder, OrderRecord, OutdatedOrder
from orders.connectors.errors import ShopError
from orders.connectors.interface import Connector, Reading
from orders.connectors.platforms import connector_for
from orders.connectors.saving import save_reading
from orders.mailboxes import mailbox
from orders.models import Connection, Customer, Order
from orders.numbers import bare_number, matching_numbers

logger = logging.getLogger(__name__)

WAIT_SECONDS = 8
FRESH_FOR = timedelta(minutes=15)
FOLLOWED_FOR = timedelta(days=60)  # From the order. Shopify may hide older ones.
MAX_TYPED_CHARACTERS = 200
MOST_MATCHES = 3  # "42" can fit FR42 and EN42, and the customer is then asked which.


def refresh_order(order: Order) -> bool:
    """Whether the stored order can be relied on. Read it again afterwards: `order` is not updated."""
    try:
        connection = Connection.objects.readable().filter(source=order.source).first()
        if connection is None or (order.customer and order.customer.is_trial):
            return True
        if order.erased_at:  # It no longer follows the shop, so staff must look there.
            return False
        return _ask(connection, time.monotonic() + WAIT_SECONDS, partial(_refresh, order))
    except Exception:
        logger.exception("An order could not be refreshed")
        return False


def refresh_parcels(order: Order) -> bool:
    """Whether the order was read again. A carrier's event may not count as a change for the sync."""
    age = timezone.localdate() - order.ordered_on
    is_moving = order.status == Order.Status.SHIPPED and not order.delivered_on and age <= FOLLOWED_FOR
    if not (is_moving and order.customer_id and order.checked_at < timezone.now() - FRESH_FOR):
        return False
    if not Connection.objects.readable().filter(source=order.source).exists():
        return False
    try:
        limits.count_shop_lookup(order.customer_id)
    except limits.LimitReached:
        return False
    return refresh_order(order)


def fetch_order(customer: Customer, typed_number: str) -> bool:
    """Whether a shop had this order for this customer. It is then stored."""
    if customer.is_trial or not 0 < len(typed_number.strip()) <= MAX_TYPED_CHARACTERS:
        return False
    try:
        if not (connections := list(Connection.objects.readable().order_by("pk"))):
            return False
        limits.count_shop_lookup(customer.pk)
        deadline, fetch = time.monotonic() + WAIT_SECONDS, partial(_fetch, customer.email, typed_number)
        return any(_ask(each, deadline, fetch) for each in connections if time.monotonic() < deadline)
    except limits.LimitReached:
        return False
    except Exception:
        logger.exception("An order could not be fetched")
        return False


def _ask(connection: Connection, deadline: float, work: Callable[[Connection, Connector], bool]) -> bool:
    with translation.override(settings.LANGUAGE_CODE):  # Errors are for staff, whoever is waiting.
        try:
            outcome = work(connection, connector_for(connection, deadline=deadline))
        except ErasedOrder:
            return False
        except ShopError as error:
            record_error(connection, str(error))
            return False
        except Exception:
            logger.exception("A shop could not be asked for an order")
            record_error(connection, _("An unexpected error happened. The server's log has the details."))
            return False
    record_success(connection)
    return outcome


def _refresh(order: Order, connection: Connection, connector: Connector) -> bool:
    shop_id = order.shop_id or _id_of_imported(order, connector)
    reading = connector.order(shop_id) if shop_id else None
    if reading is None or _save(connection, reading).pk != order.pk:
        raise ShopError(_("The shop does not show order %(number)s.") % {"number": order.number})
    return True


def _id_of_imported(order: Order, connector: Connector) -> str | None:
    ids = connector.order_ids_of(order.customer.email) if order.customer else {}
    by_bare_number = {bare_number(number): shop_id for number, shop_id in ids.items()}
    return ids.get(order.number) or by_bare_number.get(bare_number(order.number))


def _fetch(email: str, typed_number: str, connection: Connection, connector: Connector) -> bool:
    """The typed number is never sent to the shop, so someone else's order looks like a missing one."""
    ids = connector.order_ids_of(email)
    is_found = False
    for number in matching_numbers(typed_number, list(ids))[:MOST_MATCHES]:
        reading = connector.order(ids[number])
        if reading and not (isinstance(reading, OrderRecord) and mailbox(reading.email) != mailbox(email)):
            with suppress(ErasedOrder):
                _save(connection, reading)
                is_found = True
    return is_found


def _save(connection: Connection, reading: Reading) -> Order:
    try:
        return save_reading(connection, reading)
    except InvalidOrder as fault:
        reason = str(fault)
    except ErasedOrder:
        raise
    except OutdatedOrder:
        reason = _("The shop sent an older version than the one that is stored.")
    message = _("Order %(number)s could not be saved. %(reason)s")
    raise ShopError(message % {"number": reading.number, "reason": reason})
