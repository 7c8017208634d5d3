"""What a cancellation gives back, and what the records must show for it to need no person."""

from assistant.models import ReviewReason
from assistant.request_kinds.returns.statements import statement_time
from assistant.tools import Caller, Refusal, Terms
from assistant.tools.orders import own_order
from assistant.tools.unshipped import doubts_before_shipping
from orders.balances import balance_of
from orders.models import Reason
from orders.rules.eligibility import Doubt
from orders.rules.exclusions import exclusion_of
from orders.rules.pricing import Balance, Price, price_return
from orders.rules.proof import unproved

HAS_VOUCHERS = "has_vouchers"
_OFFER_A_RETURN = "It can no longer be cancelled. Offer a return instead."


def assess_cancellation(caller: Caller, order_number: str) -> Terms:
    order = own_order(caller, order_number)
    doubts = doubts_before_shipping(order, once_shipped=_OFFER_A_RETURN)
    balance = balance_of(order)
    units = {number: line.kept for number, line in balance.lines.items() if line.kept}
    if not units:
        raise Refusal("already_returned", "Nothing is left to cancel: lookup_order tells of its returns.")
    price = price_return(balance, units)
    doubts += _doubts_about_money(balance, price)
    if any(exclusion_of(line.sku, line.title, caller.rules.excluded_products) for line in order.lines.all()):
        doubts.append(ReviewReason.EXCLUDED_PRODUCT)  # What is made to order may be made already.
    return Terms(
        order=order,
        amount_cents=price.total_cents,
        calculation={
            "is_whole_order": True,
            "items": [
                {"line": each.line, "quantity": each.quantity, "cents": each.cents} for each in price.items
            ],
            "shipping_cents": price.shipping_cents,
            "capped_cents": price.uncapped_cents - price.total_cents,
            "goodwill_cents": balance.goodwill_off(price),
            "is_unpaid": bool(order.unpaid_cents),
            "credit_cents": balance.beyond_money(price.total_cents),
            "paid_cents": order.paid_cents,
            "earlier_refunds_cents": order.shop_refunds_cents,
        },
        doubts=doubts,
        asked_at=statement_time(caller, order, Reason.CHANGED_MIND, units),
    )


def _doubts_about_money(balance: Balance, price: Price) -> list[str]:
    """Those of a return, except that a free gift is no doubt: it goes with all the rest."""
    found: list[Doubt] = [
        each for each in unproved(balance, price) if each not in (Doubt.NOT_SHIPPED, Doubt.UNKNOWN_WORTH)
    ]
    if not (price.uncapped_cents and all(line.is_worth_known for line in balance.lines.values())):
        found.append(Doubt.UNKNOWN_WORTH)
    if balance.unpaid_cents and Doubt.UNPAID not in found:
        found.append(Doubt.UNPAID)
    has_vouchers = balance.vouchers_cents or any(line.returned for line in balance.lines.values())
    return [*map(ReviewReason, found), *([HAS_VOUCHERS] if has_vouchers else [])]
