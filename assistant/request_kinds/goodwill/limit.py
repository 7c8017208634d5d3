"""How much of an order can still be given as goodwill."""

from assistant.models import Request
from orders.balances import balance_of
from orders.models import Order, Voucher


def most_goodwill_cents(order: Order) -> int:
    """What was paid, has not gone back, and is not about to."""
    spoken_for = order.requests.filter(state__in=Request.PENDING)
    return max(balance_of(order).goodwill_room_cents - sum(each.worth_cents for each in spoken_for), 0)


def is_surely_spent(order: Order) -> bool:
    """From prefetched rows. It matches no refund to a voucher, so it may miss an order that is spent."""
    on_vouchers = sum(each.amount_cents for each in order.vouchers.all() if each.state not in Voucher.VOID)
    waiting = sum(each.worth_cents for each in order.requests.all() if each.state in Request.PENDING)
    refunded = order.shop_refunds_cents - order.given_back_cents
    return max(on_vouchers + waiting, refunded) >= order.paid_cents
