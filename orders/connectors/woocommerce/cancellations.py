"""The status “cancelled” moves no money, so the refund comes first: a refusal then changes nothing."""

from decimal import Decimal

from django.utils.translation import gettext as _

from orders.connectors.woocommerce import refunds
from orders.connectors.woocommerce.client import Client
from orders.connectors.woocommerce.live_order import LiveOrder
from orders.connectors.writes import Cancellation, WriteUnsure, unsure_after


def cancel(client: Client, order: LiveOrder, write: Cancellation) -> None:
    if is_cancelled(order, write):
        return
    is_paid_back = refunds.was_paid(order, write.mark)
    if not is_paid_back:
        order.check_not_shipped()
        if order.refundable_cents != write.cents:
            raise refunds.other_amount(order, write.cents)
    if not write.cents:
        _set_cancelled(client, order)
        return
    if not is_paid_back:
        refunds.check_payable(client, order, write.cents)
        parts = [
            refunds.Part(line, max(refunds.left_on(order, line), 0), max(order.units_left(line), Decimal(0)))
            for line in order.node["line_items"]
        ]
        parts += [
            refunds.Part(line, max(refunds.left_on(order, line), 0)) for line in refunds.charges_of(order)
        ]
        # The shop counts what it has restocked on each line, so cancelling does not restock it again.
        refunds.pay(client, order, write.mark, write.cents, parts, restock=True)
    with unsure_after(_("The money was paid back, but the order may not be cancelled.")):
        if is_paid_back and order.status != "refunded":
            order.check_not_shipped()
        _set_cancelled(client, order)


def is_cancelled(order: LiveOrder, write: Cancellation) -> bool:
    if not write.cents:
        return order.status == "cancelled" and not order.refundable_cents
    # A full refund stops and restocks the order. Only cancelling frees its coupons, such as our credit.
    is_over = order.status == "cancelled" or (order.status == "refunded" and not order.node["coupon_lines"])
    return refunds.was_paid(order, write.mark) and is_over


def _set_cancelled(client: Client, order: LiveOrder) -> None:
    if client.change("PUT", order.path, {"status": "cancelled"}).get("status") != "cancelled":
        raise WriteUnsure(_("The shop accepted the change, but does not show it."))
