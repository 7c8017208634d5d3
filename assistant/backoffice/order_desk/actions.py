"""The requests that staff can start on an order, and why they cannot start the others."""

from dataclasses import dataclass

from django.db.models import Prefetch, QuerySet
from django.utils.translation import gettext as _

from assistant.gate.rivals import blocker_of
from assistant.models import Permission, Request, Rules
from assistant.tools import REGISTRY
from assistant.tools.editors import Page
from assistant.tools.kinds import KINDS, RequestKind, kind_of, kind_tools
from assistant.tools.staff_forms import StaffForm
from orders.models import Order


@dataclass(frozen=True)
class Action:
    kind: RequestKind
    form_class: type[StaffForm]

    @property
    def label(self) -> str:
        return str(self.form_class.action)

    def obstacle(self, order: Order, page: Page, rules: Rules) -> str:
        """Empty if it can be started. The order is from `with_records`."""
        if order.erased_at or (order.customer and order.customer.erased_at):
            return _("This order was erased with its customer.")
        if order.customer is None:
            return _("This order has no e-mail address, so it has no customer to act for.")
        if REGISTRY[self.kind.name].permission(rules) == Permission.OFF:
            return _("This is switched off in the settings.")
        wanted = Request(tool=self.kind.name, order=order, customer=order.customer)
        other = blocker_of(wanted, list(order.requests.all()))
        if other and not order.cancellation:
            told = {"title": kind_of(other).title_of(other), "state": other.get_state_display().lower()}
            return _("The request “%(title)s” (%(state)s) rules this out.") % told
        return self.form_class.obstacle(order, page) or (
            _("This order is cancelled already.") if other else ""
        )


def staff_actions() -> dict[str, Action]:
    """By the name of their tool, in the order of their buttons."""
    found = [Action(KINDS[name], form) for name in kind_tools() if (form := KINDS[name].staff_form)]
    return {each.kind.name: each for each in sorted(found, key=lambda each: each.form_class.position)}


def with_records(orders: QuerySet[Order]) -> QuerySet[Order]:
    requests = Prefetch("requests", Request.objects.select_related("voucher").order_by("proposed_at"))
    return orders.select_related("customer").prefetch_related("lines", "shipments", "vouchers", requests)
