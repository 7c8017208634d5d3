"""What staff are told when they have to cancel an order in the shop."""

from django.utils.translation import gettext as _

from assistant.customers.presentation.filters import money
from assistant.models import Request
from assistant.request_kinds.cancellations.terms import HAS_VOUCHERS
from assistant.tools.kinds import SHOWS_AS_DONE
from assistant.tools.unshipped import any_may_have_shipped
from orders.balances import Account
from orders.models import Order


def task_steps(request: Request) -> list[str]:
    assert request.order
    left = max(_going_back(request) - refunded_since(request), 0)
    credit = min(request.calculation["credit_cents"], left)
    to_pay = left - credit
    if request.order.status == Order.Status.CANCELLED:
        steps = [_("Check that order %(number)s will not ship.")]
    else:
        steps = [_("Cancel order %(number)s in the shop, and make sure that it does not ship.")]
    if to_pay > 0:
        steps.append(_("Refund %(amount)s to the original means of payment, unless cancelling has done so."))
    else:
        steps.append(_("Refund no money."))
    if credit:
        steps.append(
            _(
                "Give back %(credit)s as a gift card or store credit, as it was paid, unless cancelling has "
                "refunded that card or made that code usable again."
            )
        )
    if HAS_VOUCHERS in request.review_reasons:
        steps.append(_("Leave out what is on a voucher: it is settled on its own page."))
    figures = {"amount": money(to_pay, request.currency), "credit": money(credit, request.currency)}
    return [step % {"number": request.order.number, **figures} for step in steps]


def task_warnings(request: Request) -> dict[str, str]:
    assert request.order
    order, warnings = request.order, {}
    if refunded := refunded_since(request):
        text = _("The shop has refunded %(amount)s on this order meanwhile. Do not pay that again.")
        warnings[SHOWS_AS_DONE] = text % {"amount": money(refunded, request.currency)}
    elif order.status == Order.Status.CANCELLED:
        warnings[SHOWS_AS_DONE] = _(
            "The shop shows this order as cancelled already. Look there for a refund before you make one."
        )
    if any_may_have_shipped(order):
        warnings["shipped"] = _(
            "The shop's data says that this order has shipped, or may have. Unless you can stop the parcel, "
            "refund nothing and choose “Cannot be done”: the customer's withdrawal then waits for a return."
        )
    if order.paid_cents != request.calculation["paid_cents"] and order.status != Order.Status.CANCELLED:
        text = _("What was paid for this order has changed: it is now %(amount)s. Refund no more than that.")
        warnings["repriced"] = text % {"amount": money(order.paid_cents, order.currency)}
    return warnings


def follow_price(request: Request) -> None:
    """Staff have done it. From here the request holds what really went back, which the customer is told."""
    cents, figures = _going_back(request), request.calculation
    if change := cents - (request.amount_cents or 0):
        figures |= {"repriced_cents": change, "credit_cents": min(figures["credit_cents"], cents)}
        request.amount_cents = cents


def _going_back(request: Request) -> int:
    """What was confirmed, less any fall in the order's price. The shop's refunds may show that more went."""
    assert request.order
    order, confirmed = request.order, request.amount_cents or 0
    is_emptied = order.status == Order.Status.CANCELLED and not order.paid_cents  # Some shops do so.
    if is_emptied or "repriced_cents" in request.calculation:
        return confirmed
    today = max(confirmed + order.paid_cents - request.calculation["paid_cents"], 0)
    least, most = sorted((confirmed, today))
    return min(max(refunded_since(request), least), most)


def refunded_since(request: Request) -> int:
    assert request.order
    money_cents = (request.amount_cents or 0) - request.calculation["credit_cents"]
    return Account.of(request.order).refunded_since(request.calculation["earlier_refunds_cents"], money_cents)
