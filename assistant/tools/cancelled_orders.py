"""What a model is told of a cancelled order."""

from assistant import Json
from orders.models import Order
from orders.money import plain_amount


def cancelled_refund(order: Order) -> Json:
    """Where the money of a cancelled order stands. Many files say nothing of refunds."""
    paid, refunded = order.paid_cents, order.shop_refunds_cents
    if order.cancellation:
        refunded = max(refunded, order.cancellation["earlier_refunds_cents"] + order.cancellation["cents"])
    if not (paid or refunded):
        state = "nothing_paid"
    elif refunded:
        state = "refunded" if order.cancellation or refunded >= paid else "partly_refunded"
    else:
        state = "not_refunded" if order.knows_refunds else "unknown"
    return {"state": state, "amount": plain_amount(refunded, order.currency)}
