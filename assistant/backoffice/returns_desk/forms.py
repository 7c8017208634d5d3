"""The forms of a voucher's page."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.fields import UnitsForm
from assistant.gate.decisions import MAX_REASON_CHARACTERS
from assistant.plumbing.typed_text import InvalidText, checked_text
from orders.dues import Caution
from orders.models import Voucher


class SettlementForm(forms.Form):
    """What was on the screen, and which of its warnings were ticked."""

    seen_cents = forms.IntegerField()
    seen_credit_cents = forms.IntegerField(required=False)
    explained_cents = forms.IntegerField(required=False)
    checked = forms.MultipleChoiceField(required=False, choices=Caution.choices)
    is_checked_by_hand = forms.BooleanField(required=False)
    is_paid_elsewhere = forms.BooleanField(required=False)

    def clean_seen_credit_cents(self) -> int:
        return self.cleaned_data["seen_credit_cents"] or 0

    def clean_explained_cents(self) -> int:
        return self.cleaned_data["explained_cents"] or 0


class ShopSettlementForm(SettlementForm):
    seen_money_cents = forms.IntegerField()
    is_checked_by_hand = None  # type: ignore[assignment]  # Nothing is sent to a shop that cannot be read.


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason, which the customer will read"), widget=forms.Textarea(attrs={"rows": 2})
    )

    def clean_reason(self) -> str:
        try:
            return checked_text(self.cleaned_data["reason"], MAX_REASON_CHARACTERS)
        except InvalidText as error:
            raise forms.ValidationError(str(error)) from None


class TakingBackForm(ReasonForm):
    is_checked = forms.BooleanField(
        label=_("I have checked in the shop that nothing was refunded, sent or credited for this")
    )

    def __init__(self, data: Any, voucher: Voucher) -> None:
        super().__init__(data, auto_id="taking_back_%s")
        if voucher.state != Voucher.State.SETTLED:  # The customer has been told nothing yet.
            del self.fields["reason"]


def counts_form(data: Any, voucher: Voucher) -> UnitsForm:
    lines = [
        (
            each.line,
            each.parcel_quantity,
            each.received_quantity if voucher.received_at else each.parcel_quantity,
        )
        for each in voucher.lines.all()
        if each.parcel_quantity
    ]
    return UnitsForm(data, lines)
