"""An amount of money as staff type it."""

from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from orders.money import from_cents, to_cents


class AmountField(forms.DecimalField):
    """Takes 180,50 as well as 180.50, whatever the page's language."""

    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput(attrs={"inputmode": "decimal", "size": 12})
        super().__init__(min_value=Decimal(0), max_digits=12, widget=widget, **options)

    def to_python(self, value: Any) -> Any:
        return super().to_python("".join(str(value or "").split()).replace(",", "."))


def checked_cents(amount: Decimal, currency: str) -> int:
    """Counts the decimals as typed, so that 1,000 is questioned and never read as one."""
    try:
        if int(amount.as_tuple().exponent) < int(from_cents(1, currency).as_tuple().exponent):
            raise ValueError
        return to_cents(amount, currency)
    except ValueError:
        message = _(
            "This amount has too many decimals for %(currency)s. Write thousands without a separator."
        )
        raise forms.ValidationError(message % {"currency": currency}) from None
