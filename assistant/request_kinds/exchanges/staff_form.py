"""The fields with which staff make an exchange."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.models import Request
from assistant.request_kinds.exchanges.changes import changes_of
from assistant.request_kinds.exchanges.pickers import MOST_CHARACTERS, Row, Stock, VariantPicker
from assistant.request_kinds.exchanges.picks import checked_arguments
from assistant.request_kinds.returns.staff_form import StaffUnitsForm
from assistant.tools.editors import Page
from assistant.tools.unshipped import is_cancelled
from orders.models import Order


class StaffExchangeForm(StaffUnitsForm):
    position, action = 2, _("Make an exchange")
    now_label = _("Make the exchange now")
    repair = _(
        "Cancel its voucher, or refuse it under Approvals if it waits. "
        "An item that was already changed in the shop must be changed back there."
    )
    refusals = {"out_of_stock": _("A variant that is wanted is out of stock by now.")}

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, order)
        for row in _rows(order, Page()):
            self.add_count(row.line, row.most)
            self.fields[f"sku_{row.line.number}"] = _wanted_field(row)

    @classmethod
    def obstacle(cls, order: Order, page: Page) -> str:
        if is_cancelled(order):
            return gettext("This order is cancelled already.")
        if obstacle := super().obstacle(order, page):
            return obstacle
        return "" if _rows(order, page) else gettext("No other size or colour is in stock.")

    @classmethod
    def filled_from(cls, request: Request) -> Json:
        typed: Json = {}
        for each in changes_of(request):
            typed |= {f"line_{each.line}": each.quantity, f"sku_{each.line}": each.asked}
        return typed

    def clean(self) -> None:
        """A line needs both its count and what is wanted, or neither: none is dropped in silence."""
        for line in self.order.lines.all():
            count, wanted = f"line_{line.number}", f"sku_{line.number}"
            if count in self.cleaned_data and wanted in self.cleaned_data:
                if self.cleaned_data[count] and not self.cleaned_data[wanted]:
                    self.add_error(wanted, forms.Field.default_error_messages["required"])
                elif self.cleaned_data[wanted] and not self.cleaned_data[count]:
                    self.add_error(count, gettext("Say how many."))
        super().clean()

    def arguments(self) -> Json:
        asked = {(line, self.cleaned_data[f"sku_{line}"]): count for line, count in self.quantities.items()}
        return checked_arguments(self.order, asked)


def _rows(order: Order, page: Page) -> list[Row]:
    return VariantPicker(order, Stock.on(page, order), takes_words=True).lines


def _wanted_field(row: Row) -> forms.Field:
    label = gettext("In place of “%(item)s”") % {"item": row.line.name}
    if not row.choices:
        help_text = gettext("This item is not in the catalogue: type the size or colour that is wanted.")
        return forms.CharField(label=label, help_text=help_text, max_length=MOST_CHARACTERS, required=False)
    choices = [("", "—"), *((each.variant.sku, each.label) for each in row.choices)]
    return forms.ChoiceField(label=label, choices=choices, required=False)
