"""Why a record is not saved. Whatever can be stored is, if only as a doubtful order."""

from collections.abc import Iterable, Mapping

from babel.numbers import get_currency_precision
from django.utils.translation import gettext as _

from orders.actions.erasure import numbers_erased
from orders.actions.records import OrderRecord
from orders.models import Connection, Order, Voucher


class InvalidOrder(Exception):
    """The record cannot be saved. The message is for whoever sent it."""


class OtherOwner(InvalidOrder):
    """The stored order with this number is another customer's."""


class OutdatedOrder(Exception):
    """What is stored is newer than the record, and stays."""


class ErasedOrder(OutdatedOrder):
    """Its customer was erased after they placed it, and the record would bring them back."""


Refusal = InvalidOrder | OutdatedOrder


def refusals_of(records: Iterable[OrderRecord]) -> dict[str, Refusal]:
    """By order number, the refusals that do not depend on the stored order."""
    found: dict[str, Refusal] = {number: ErasedOrder() for number in numbers_erased(records)}
    for record in records:
        if not record.lines:
            found[record.number] = InvalidOrder(_("An order needs at least one item."))
    return found


def conflicts_with(
    orders: Mapping[str, Order],
    records: Mapping[str, OrderRecord],
    owner_ids: Mapping[str, int | None],
    *,
    may_change_owner: bool,
) -> dict[str, Refusal]:
    """By order number, the records that may not replace what is stored. `owner_ids` has their customers."""
    dated = {order.source for order in orders.values() if order.shop_updated_at}
    is_live = bool(dated) and Connection.objects.active().filter(source__in=dated).exists()
    found: dict[str, Refusal] = {}
    for number, order in orders.items():
        record = records[number]
        is_anothers = order.customer_id not in (None, owner_ids.get(number, order.customer_id))
        if order.erased_at:
            found[number] = ErasedOrder()
        # A file that says nothing of its age cannot know better than a live link.
        elif order.shop_updated_at and (
            record.shop_updated_at < order.shop_updated_at if record.shop_updated_at else is_live
        ):
            found[number] = OutdatedOrder()
        elif is_anothers and not may_change_owner:
            found[number] = OtherOwner(_("An order with this number is stored under another e-mail address."))
        elif order.currency != record.currency and (message := _currency_conflict(order, record)):
            found[number] = InvalidOrder(message % {"new": record.currency, "old": order.currency})
    return found


def _currency_conflict(order: Order, record: OrderRecord) -> str:
    if "currency" in record.unsaid:
        if get_currency_precision(order.currency) != get_currency_precision(record.currency):
            return _("The order names no currency and was read in %(new)s, but it is stored in %(old)s.")
    # Vouchers are taken off what was paid, which means nothing across two currencies.
    elif Voucher.objects.live().filter(order=order).exists():
        return _("currency “%(new)s” cannot replace %(old)s, in which this order has a return voucher.")
    return ""
