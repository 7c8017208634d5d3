"""Changes something in a shop. Commit the intent before `write`, and call the shop outside any transaction.

An outcome's content has `message`, for staff, unless it is done. Then it has `order_number`, if one was made.
An unknown one has `is_untraceable` if only a person can find out what happened.
"""

import logging
import time

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from assistant.plumbing.outcomes import Outcome, Verdict
from orders.connectors.errors import ShopError, ShopUnavailable
from orders.connectors.platforms import connector_for
from orders.connectors.writes import ShopWrite, Writer, WriteUnsure, WriteUntraceable
from orders.models import Connection, Order, Write
from orders.sql import release_connection

logger = logging.getLogger(__name__)

WAIT_SECONDS = 90  # For all the calls of one write. A payment gateway can be slow.


def connection_of(order: Order) -> Connection | None:
    """The one through which its shop can be called. A trial's order and an erased one have none."""
    if order.erased_at or (order.customer and order.customer.is_trial):
        return None
    return Connection.objects.readable().filter(source=order.source).first()


def connection_for(order: Order, switch: Write) -> Connection | None:
    """The one that may do this write."""
    connection = connection_of(order)
    return connection if connection and switch in connection.writes else None


def write(connection: Connection, shop_write: ShopWrite) -> Outcome:
    with translation.override(settings.LANGUAGE_CODE):
        try:
            return _done(_writer(connection).write(shop_write))
        except WriteUntraceable as error:
            return Outcome(Verdict.UNKNOWN, {"message": str(error), "is_untraceable": True})
        except WriteUnsure as error:
            return Outcome(Verdict.UNKNOWN, {"message": str(error)})
        except ShopUnavailable as error:
            return Outcome(Verdict.NOT_SENT, {"message": str(error)})
        except ShopError as error:
            return Outcome(Verdict.NOT_DONE, {"message": str(error)})
        except Exception:
            return _crashed()


def find(connection: Connection, shop_write: ShopWrite) -> Outcome:
    """Look for the mark of a write whose answer was lost. Its absence proves nothing: a shop may be slow."""
    with translation.override(settings.LANGUAGE_CODE):
        try:
            number = _writer(connection).find(shop_write)
        except ShopError as error:
            return Outcome(Verdict.UNKNOWN, {"message": str(error)})
        except Exception:
            return _crashed()
        if number is None:
            return Outcome(Verdict.UNKNOWN, {"message": _("The shop does not show all of it as done.")})
        return _done(number)


def _writer(connection: Connection) -> Writer:
    release_connection()
    return connector_for(connection, deadline=time.monotonic() + WAIT_SECONDS)


def _done(order_number: str) -> Outcome:
    return Outcome(Verdict.DONE, {"order_number": order_number} if order_number else {})


def _crashed() -> Outcome:
    logger.exception("A write to a shop failed")
    message = _("An unexpected error happened. The server's log has the details.")
    return Outcome(Verdict.UNKNOWN, {"message": message})
