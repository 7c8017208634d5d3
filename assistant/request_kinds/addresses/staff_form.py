"""The fields with which staff change a delivery address."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.models import Request
from assistant.request_kinds.addresses.forms import AddressForm
from assistant.request_kinds.addresses.terms import starting_parts
from assistant.tools.editors import Page
from assistant.tools.staff_forms import StaffForm
from assistant.tools.unshipped import why_too_late
from orders.models import Order


class StaffAddressForm(StaffForm, AddressForm):
    position, action = 4, _("Change the address")
    check_label, now_label = _("Check the new address"), _("Change the address now")
    advice = _("Be sure that it is the customer who asks: a new address can send the goods to a thief.")
    repair = _("Change the address again, until the order ships.")
    refusals = {"same_address": _("The order goes to this address already.")}

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, order)
        self.initial = starting_parts(order)
        for field in self.fields.values():
            field.widget.attrs["autocomplete"] = "off"  # The browser would offer the agent's own address.

    @classmethod
    def obstacle(cls, order: Order, page: Page) -> str:
        return why_too_late(order)

    @classmethod
    def filled_from(cls, request: Request) -> Json:
        return dict(request.arguments.get("address", {}))

    def arguments(self) -> Json:
        return {"address": {name: self.cleaned_data[name] for name in AddressForm.base_fields}}
