"""Staff cancel an order. There is nothing to fill in."""

from django.utils.translation import gettext_lazy as _

from assistant.request_kinds.returns.units_left import UnitsLeft
from assistant.tools.editors import Page
from assistant.tools.staff_forms import StaffForm
from assistant.tools.unshipped import why_too_late
from orders.models import Order

_NOTHING_LEFT = _("Everything in this order is in a return already.")


class StaffCancellationForm(StaffForm):
    position, action = 3, _("Cancel the order")
    check_label, now_label = _("Check again"), _("Cancel the order now")
    repair = _(
        "While it waits under Approvals, refuse it or say that it cannot be done. "
        "Once the shop has cancelled and refunded the order, that is final: place a new order there."
    )
    refusals = {"already_returned": _NOTHING_LEFT}
    is_dated = True

    @classmethod
    def obstacle(cls, order: Order, page: Page) -> str:
        return why_too_late(order) or (
            "" if UnitsLeft.on(page, order).unclaimed(order) else str(_NOTHING_LEFT)
        )
