"""The change of address, as a request kind."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.customers.presentation.addresses import written
from assistant.models import Request, Rules, Topic
from assistant.plumbing.hours import deadline_before_shipping
from assistant.request_kinds.addresses import terms
from assistant.request_kinds.addresses.forms import LONGEST, AddressForm
from assistant.request_kinds.addresses.places import are_same
from assistant.request_kinds.addresses.staff_form import StaffAddressForm
from assistant.request_kinds.addresses.terms import new_address, old_address
from assistant.tools import Caller
from assistant.tools.declaration import object_schema, text_schema
from assistant.tools.editors import Page, checked_values
from assistant.tools.kinds import SHOWS_AS_DONE, RequestKind, register
from assistant.tools.orders import ORDER_NUMBER
from assistant.tools.unshipped import OrderStarter, can_start, has_shipped
from orders.actions.amendments import record_address
from orders.actors import Actor
from orders.connectors.writes import AddressChange
from orders.models import Order

_PARTS = {name: {"type": "string", "maxLength": most} for name, most in LONGEST.items()}


@register
class ChangeOfAddress(RequestKind):
    name = terms.TOOL
    title, label = _("Change of address"), _("Preparing the change of address")
    topic = Topic.ADDRESS
    description = "Propose a new delivery address for an unshipped order."
    mcp_description = f"{description} The customer confirms."
    parameters = {
        "order_number": ORDER_NUMBER,
        "address": object_schema(
            _PARTS | {"country": text_schema("ISO code, as FR.", 60)}, ("name", "address_2", "region")
        ),
    }
    kept_arguments = ("order_number",)
    staff_form = StaffAddressForm
    is_mailed_while_open = True
    review_reasons = {
        terms.OTHER_COUNTRY: _("It would go to another country or territory"),
        terms.PICKUP_POINT: _("The old or the new address is a pickup point"),
        terms.LARGE_ORDER: _("The order is worth more than the threshold"),
        terms.NO_ADDRESS: _("Our data does not have the order's present address"),
    }
    obstacle = _("This order has shipped, was cancelled, or has this address by now. Refuse the request.")

    assess = staticmethod(terms.assess_address)

    def shop_write(self, request: Request) -> AddressChange:
        assert request.order
        return AddressChange(
            order_id=request.order.shop_id,
            mark=request.shop_mark,
            currency=request.currency,
            address=new_address(request),
        )

    def needs_hands(self, request: Request) -> bool:
        """A carrier's plug-in keeps the pickup point apart, and would still send the parcel there."""
        return terms.PICKUP_POINT in request.review_reasons

    def task_steps(self, request: Request) -> list[str]:
        assert request.order
        facts = {"number": request.order.number, "address": written(new_address(request))}
        steps = [gettext("In the shop, set the delivery address of order %(number)s to: %(address)s") % facts]
        if terms.PICKUP_POINT in request.review_reasons:
            steps.append(gettext("Change the delivery method or the pickup point to match."))
        if terms.OTHER_COUNTRY in request.review_reasons:
            steps.append(gettext("Check that the order's tax and delivery price are still right."))
        return [*steps, gettext("If a label is printed already, replace it.")]

    def task_warnings(self, request: Request) -> dict[str, str]:
        assert request.order
        warnings, now, old = (
            super().task_warnings(request),
            request.order.delivery_address,
            old_address(request),
        )
        if now and are_same(now, new_address(request)):
            return {SHOWS_AS_DONE: gettext("The shop shows this address already.")}
        if now and not (old and are_same(now, old)):
            text = gettext("The address has changed in the shop meanwhile. It is now: %(address)s")
            warnings["moved"] = text % {"address": written(now)}
        return warnings

    def run(self, caller: Caller, request: Request) -> Json:
        assert request.order
        record_address(request.order, new_address(request))
        return {}

    def can_be_unmarked(self, request: Request) -> bool:
        """Not once the address has changed again, or is about to."""
        assert request.order
        now, others = request.order.delivery_address, request.order.requests.exclude(pk=request.pk)
        is_followed = others.filter(tool=request.tool, state__in=Request.PENDING).exists()
        known = filter(None, (new_address(request), old_address(request)))
        return not is_followed and now is not None and any(are_same(now, each) for each in known)

    def unmark(self, request: Request, *, actor: Actor) -> None:
        assert request.order
        record_address(request.order, old_address(request))

    def supersedes(self, request: Request, earlier: Request) -> bool:
        return earlier.tool == request.tool and not earlier.is_plain

    def deadline(self, request: Request, rules: Rules) -> datetime:
        return deadline_before_shipping(request, rules)

    def form(self, request: Request, data: Mapping[str, Any] | None = None) -> AddressForm:
        return AddressForm(data, initial=request.arguments["address"])

    def corrected(self, request: Request, entered: Mapping[str, Any]) -> Json | None:
        form = self.form(request, entered)
        return request.arguments | {"address": checked_values(form)} if form.has_changed() else None

    def starter(self, order: Order, page: Page) -> OrderStarter | None:
        if not can_start(self.name, order, page):
            return None
        form = AddressForm(initial=terms.starting_parts(order), auto_id=False, label_suffix="")
        return OrderStarter(order, "addresses/templates/on_order.html", form)

    def started(self, order: Order, entered: Mapping[str, Any]) -> Json:
        return {"address": checked_values(AddressForm(entered))}

    def grants(self, request: Request) -> list[str]:
        return ["address", "order_change"]

    def cancels(self, request: Request) -> bool:
        return False

    def details(self, request: Request) -> list[tuple[str, str]]:
        old = old_address(request)
        return [
            (gettext("Old address"), written(old) if old else gettext("Not in our records")),
            (gettext("New address"), written(new_address(request))),
        ]

    def question(self, request: Request) -> str:
        return gettext("Shall we send this order to the new address?")

    def afterword(self, request: Request) -> str:
        assert request.order
        if request.state == Request.State.COMPLETED:
            return gettext("The delivery address has been changed.")
        if request.state in (Request.State.EXPIRED, Request.State.FAILED) and has_shipped(request.order):
            return gettext(
                "This order has shipped, so we can no longer change its address. "
                "The carrier's tracking page may let you redirect it."
            )
        return ""

    def postscript(self, request: Request) -> str:
        return gettext("If you did not ask for this change, write to us at once.")

    def api_fields(self, request: Request) -> Json:
        return {"address": request.arguments["address"], "old_address": request.calculation["old_address"]}

    def card_facts(self, request: Request) -> Json:
        """A model reads an address only when it looks the order up."""
        return {"corrected_by_customer": True} if request.original_id else {}
