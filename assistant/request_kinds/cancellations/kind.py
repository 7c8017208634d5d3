"""The cancellation, as a request kind. In law it is a withdrawal from the whole order."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.conversations.withdrawals import close_statements
from assistant.customers.presentation.filters import money
from assistant.models import Request, ReviewReason, Rules, Topic
from assistant.plumbing.hours import deadline_before_shipping
from assistant.request_kinds.addresses.terms import TOOL as CHANGE_ADDRESS
from assistant.request_kinds.cancellations import tasks
from assistant.request_kinds.cancellations.staff_form import StaffCancellationForm
from assistant.request_kinds.cancellations.terms import HAS_VOUCHERS, assess_cancellation
from assistant.request_kinds.returns import possible_withdrawals
from assistant.tools import Caller
from assistant.tools.editors import Page
from assistant.tools.kinds import RequestKind, register
from assistant.tools.orders import ORDER_NUMBER
from assistant.tools.unshipped import OrderStarter, any_may_have_shipped, can_start, has_shipped, is_cancelled
from orders.actions.amendments import forget_cancellation, record_cancellation
from orders.actors import Actor
from orders.connectors.writes import Cancellation
from orders.models import Order
from orders.money import plain_amount

_NOT_DONE = (Request.State.EXPIRED, Request.State.FAILED, Request.State.REFUSED)


@register
class OrderCancellation(RequestKind):
    name = "cancel_order"
    title, label = pgettext_lazy("request", "Order cancellation"), _("Preparing the cancellation")
    topic = Topic.CANCELLATION
    description = "Propose to cancel a whole unshipped order."
    mcp_description = (
        "Propose to cancel a whole order that has not shipped. Code prices it; the customer confirms."
    )
    parameters = {"order_number": ORDER_NUMBER}
    kept_arguments = ("order_number",)
    confirm_label, decline_label = _("Confirm the cancellation"), _("Keep my order")
    staff_form = StaffCancellationForm
    outlives_its_switch = True
    review_reasons = {HAS_VOUCHERS: _("The order has a voucher, whose items and amount are left out")}
    obstacle = _(
        "This order has shipped, or was cancelled, while the request waited. Refuse the request. "
        "If the order has shipped, the customer's withdrawal then waits for a return."
    )

    assess = staticmethod(assess_cancellation)
    task_steps = staticmethod(tasks.task_steps)
    task_warnings = staticmethod(tasks.task_warnings)
    on_declined = staticmethod(possible_withdrawals.close_declined)

    def shop_write(self, request: Request) -> Cancellation:
        assert request.order
        return Cancellation(
            order_id=request.order.shop_id,
            mark=request.shop_mark,
            currency=request.currency,
            cents=request.amount_cents or 0,
        )

    def needs_hands(self, request: Request) -> bool:
        is_partial = {HAS_VOUCHERS, ReviewReason.MAY_HAVE_SHIPPED}.intersection(request.review_reasons)
        return bool(is_partial or request.calculation["credit_cents"])

    def run(self, caller: Caller, request: Request) -> Json:
        assert request.order
        if request.task_cause:
            tasks.follow_price(request)
        figures = {name: request.calculation[name] for name in ("credit_cents", "earlier_refunds_cents")}
        record_cancellation(request.order, request.amount_cents or 0, **figures)
        return {}

    def can_be_unmarked(self, request: Request) -> bool:
        """Not once the shop shows a refund for it."""
        return not tasks.refunded_since(request)

    def unmark(self, request: Request, *, actor: Actor) -> None:
        assert request.order
        forget_cancellation(request.order)

    def conflicts_with(self, request: Request, other: Request) -> bool:
        """It can follow what is over and done with. Nothing can follow it."""
        return other.state != Request.State.COMPLETED or other.tool == request.tool

    def supersedes(self, request: Request, earlier: Request) -> bool:
        return earlier.tool == CHANGE_ADDRESS and not earlier.is_plain

    def deadline(self, request: Request, rules: Rules) -> datetime:
        return deadline_before_shipping(request, rules)

    def grants(self, request: Request) -> list[str]:
        return ["cancellation", *(["refund"] if request.amount_cents else [])]

    def is_withdrawal(self, request: Request) -> bool:
        return True

    def starter(self, order: Order, page: Page) -> OrderStarter | None:
        is_offered = can_start(self.name, order, page)
        return OrderStarter(order, "cancellations/templates/on_order.html") if is_offered else None

    def started(self, order: Order, entered: Mapping[str, Any]) -> Json:
        return {}

    def question(self, request: Request) -> str:
        if not request.amount_cents:
            return gettext("Shall we cancel this whole order? Our records show nothing to pay back.")
        amount = money(request.amount_cents, request.currency)
        return gettext("Shall we cancel this whole order, and pay you back %(amount)s?") % {"amount": amount}

    def afterword(self, request: Request) -> str:
        assert request.order
        if request.state == Request.State.COMPLETED:
            if not request.amount_cents:
                return gettext("Your order is cancelled.")
            return gettext(
                "Your order is cancelled, and %(amount)s goes back the way that you paid. "
                "Your bank may take a few days to show it."
            ) % {"amount": money(request.amount_cents, request.currency)}
        if self.is_overtaken(request):
            return gettext(
                "This order has shipped, so it can no longer be cancelled. You can return it instead."
            )
        if request.state in _NOT_DONE and is_cancelled(request.order):
            return gettext("This order is cancelled already.")
        return ""

    def is_overtaken(self, request: Request) -> bool:
        assert request.order
        return request.state in _NOT_DONE and has_shipped(request.order) and not is_cancelled(request.order)

    def api_fields(self, request: Request) -> Json:
        return {"as_store_credit": plain_amount(request.calculation["credit_cents"], request.currency)}

    def on_abandoned(self, card: Request) -> None:
        if card.order and not is_cancelled(card.order):
            possible_withdrawals.keep_expired(card)

    def on_confirmed(self, request: Request) -> None:
        assert request.order
        possible_withdrawals.close_returned(request)
        close_statements(request.order)

    def on_not_done(self, request: Request) -> None:
        """They have withdrawn all the same, so staff get the statement, unless they refused on its merits."""
        assert request.order
        order = request.order
        is_judged = request.state == Request.State.REFUSED and not (
            any_may_have_shipped(order) or is_cancelled(order)
        )
        if not is_judged and order.shop_refunds_cents < order.paid_cents:
            request.withdrawals.filter(handled_at=None).update(request=None)
