"""Records what was done to an order in its shop, at its customer's request. The order is locked."""

from dataclasses import asdict

from orders.models import Order
from orders.postal_addresses import Address


def record_cancellation(order: Order, cents: int, *, credit_cents: int, earlier_refunds_cents: int) -> None:
    """`cents` went back with it. The shop had refunded `earlier_refunds_cents` before, for other reasons."""
    order.cancellation = {
        "cents": cents,
        "credit_cents": credit_cents,
        "earlier_refunds_cents": earlier_refunds_cents,
        "earlier_status": order.status,
    }
    order.status = Order.Status.CANCELLED
    order.save(update_fields=["cancellation", "status", "updated_at"])


def forget_cancellation(order: Order) -> None:
    """It was recorded by mistake. A status that the shop has given since stays."""
    if order.cancellation and order.status == Order.Status.CANCELLED:
        order.status = order.cancellation.get("earlier_status", Order.Status.PENDING)
    order.cancellation = None
    order.save(update_fields=["cancellation", "status", "updated_at"])


def record_address(order: Order, address: Address | None) -> None:
    if order.erased_at is None:
        order.address = asdict(address) if address else None
        order.save(update_fields=["address", "updated_at"])
