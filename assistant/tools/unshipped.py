"""What the kinds share that are possible only until an order ships."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from assistant.models import Permission, Request, ReviewReason, Rules
from assistant.tools.declaration import Refusal
from assistant.tools.editors import Page
from orders.models import Order
from orders.rules.flaws import Flaw


def has_shipped(order: Order) -> bool:
    """All of it, and for sure."""
    if {Flaw.UNKNOWN_STATUS, Flaw.PARTLY_SHIPPED}.intersection(order.flaws or ()):
        return False
    has_left = order.status in (Order.Status.SHIPPED, Order.Status.DELIVERED)
    return has_left and all(line.shipped_units >= line.quantity for line in order.lines.all())


def any_may_have_shipped(order: Order) -> bool:
    is_partly_shipped = Flaw.PARTLY_SHIPPED in (order.flaws or ())
    return (
        order.may_have_shipped or is_partly_shipped or any(line.shipped_units for line in order.lines.all())
    )


def is_cancelled(order: Order) -> bool:
    return bool(order.cancellation) or order.status == Order.Status.CANCELLED


def why_too_late(order: Order) -> str:
    """For staff. Empty unless it surely is."""
    if is_cancelled(order):
        return _("This order is cancelled already.")
    return _("This order has shipped.") if has_shipped(order) else ""


def doubts_before_shipping(order: Order, *, once_shipped: str) -> list[str]:
    """Refuses what is surely too late. `once_shipped` tells the model what to offer then."""
    if is_cancelled(order):
        raise Refusal(
            "already_cancelled", "This order is cancelled already. lookup_order tells of its refund."
        )
    if has_shipped(order):
        raise Refusal("already_shipped", "This order has shipped.", next=once_shipped)
    return [ReviewReason.MAY_HAVE_SHIPPED] if any_may_have_shipped(order) else []


@dataclass(frozen=True)
class OrderStarter:
    """A form on an order's card. It posts to `chat:start_request`."""

    order: Order
    template: str
    form: object = None

    @property
    def api_fields(self) -> dict[str, object]:
        return {}


def can_start(tool_name: str, order: Order, page: Page) -> bool:
    """Whether an order's card offers it. A page asks the database once, and only for an unshipped order."""
    if order.status != Order.Status.PENDING or order.cancellation:
        return False
    if __name__ not in page.shared:
        pending = Request.objects.filter(order__in=page.order_ids, state__in=Request.PENDING)
        page.shared[__name__] = Rules.current(), {each.order_id for each in pending if each.is_whole_order}
    rules, being_cancelled = page.shared[__name__]
    return order.pk not in being_cancelled and rules.tool_permissions.get(tool_name) != Permission.OFF
