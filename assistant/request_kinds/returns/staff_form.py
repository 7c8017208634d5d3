"""The fields with which staff make a return."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.models import Request
from assistant.request_kinds.returns.customer_returns import Pick
from assistant.request_kinds.returns.reasons import reason_of
from assistant.request_kinds.returns.terms import returnable_units
from assistant.request_kinds.returns.units_left import UnitsLeft
from assistant.tools.editors import Page
from assistant.tools.staff_forms import StaffForm
from orders.models import Line, Order, Reason


class StaffUnitsForm(StaffForm):
    """A count for each line that has units left."""

    is_dated = has_deadline = True

    @classmethod
    def obstacle(cls, order: Order, page: Page) -> str:
        if order.cancellation:
            return gettext("This order is cancelled already.")
        return (
            ""
            if UnitsLeft.on(page, order).unclaimed(order)
            else gettext("Everything in this order is in a return already.")
        )

    def add_count(self, line: Line, most: int) -> None:
        self.fields[f"line_{line.number}"] = forms.IntegerField(
            label=f"{line.name} ({line.sku})" if line.sku else line.name,
            help_text=gettext("of %(count)s") % {"count": most},
            min_value=0,
            max_value=most,
            initial=0,
            required=False,
        )

    @property
    def quantities(self) -> dict[int, int]:
        counts = {name: count for name, count in self.cleaned_data.items() if name.startswith("line_")}
        return {int(name.removeprefix("line_")): count for name, count in counts.items() if count}

    def clean(self) -> None:
        if not self.quantities and not any(name.startswith("line_") for name in self.errors):
            raise forms.ValidationError(gettext("Enter at least one unit."))


class StaffReturnForm(StaffUnitsForm):
    position, action = 1, _("Make a return")
    now_label, card_label = _("Issue as a refund now"), _("Send the card for the customer to choose")
    waiting_label = _("Send it for approval as a refund")
    advice = _("Only the customer can choose a replacement or store credit.")
    repair = _("Cancel its voucher, or refuse it under Approvals if it waits. Then make it again.")

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, order)
        left = returnable_units(order)
        for line in order.lines.all():
            if line.number in left:
                self.add_count(line, left[line.number])
        self.fields["reason"] = forms.ChoiceField(label=_("Reason"), choices=[("", "—"), *Reason.choices])

    @classmethod
    def filled_from(cls, request: Request) -> Json:
        counts = {f"line_{line}": count for line, count in request.quantities.items()}
        return {**counts, "reason": reason_of(request)}

    def arguments(self) -> Json:
        return Pick(self.quantities, self.cleaned_data["reason"]).checked_arguments(self.order)
