"""The fields with which staff make a goodwill gesture."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.customers.presentation.filters import money
from assistant.gate.decisions import MAX_REASON_CHARACTERS
from assistant.plumbing.typed_amounts import AmountField, checked_cents
from assistant.plumbing.typed_text import InvalidText, checked_text
from assistant.request_kinds.goodwill.limit import is_surely_spent, most_goodwill_cents
from assistant.tools.editors import Page
from assistant.tools.staff_forms import StaffForm
from orders.models import Order, Remedy

_NOTHING_LEFT = _("All that was paid for this order has gone back, or is on a voucher or a request.")


class StaffGoodwillForm(StaffForm):
    position = 5
    action = now_label = _("Make a goodwill gesture")
    advice = _(
        "The customer keeps the goods. If they later return or cancel the whole order, this amount comes off."
    )
    repair = _("Nothing is paid until its voucher is settled. Until then, cancel the voucher.")
    refusals = {"more_than_paid": _("That is more than is left of what was paid for this order.")}
    is_unasked = True

    amount = AmountField(label=_("Amount"))
    remedy = forms.ChoiceField(
        label=_("Remedy"),
        choices=[(each.value, each.label) for each in (Remedy.REFUND, Remedy.STORE_CREDIT)],
    )
    reason = forms.CharField(
        label=_("Reason, which the customer will read"), widget=forms.Textarea(attrs={"rows": 2})
    )

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, order)
        self._most_cents = most_goodwill_cents(order)
        self.fields["amount"].help_text = gettext(
            "Above zero, and %(amount)s at most: that is what was paid and has not gone back."
        ) % {"amount": money(self._most_cents, order.currency)}

    @classmethod
    def obstacle(cls, order: Order, page: Page) -> str:
        return str(_NOTHING_LEFT) if is_surely_spent(order) else ""

    def last_obstacle(self) -> str:
        return "" if self._most_cents else str(_NOTHING_LEFT)

    def clean_amount(self) -> int:
        cents = checked_cents(self.cleaned_data["amount"], self.order.currency)
        if not 0 < cents <= self._most_cents:
            raise forms.ValidationError(self.fields["amount"].help_text)
        return cents

    def clean_reason(self) -> str:
        try:
            return checked_text(self.cleaned_data["reason"], MAX_REASON_CHARACTERS)
        except InvalidText as error:
            raise forms.ValidationError(str(error)) from None

    def arguments(self) -> Json:
        return {"cents": self.cleaned_data["amount"]}
