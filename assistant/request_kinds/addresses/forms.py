"""The one check of a new address, whether a customer typed it or a model did."""

import re
import unicodedata
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assistant.customers.presentation.addresses import countries
from assistant.request_kinds.addresses.places import POSTCODES

LONGEST = {"name": 100, "address_1": 150, "address_2": 150, "postcode": 20, "city": 100, "region": 100}
_JOINERS = "\u200c\u200d"  # Several scripts need them.


class _Part(forms.CharField):
    def __init__(self, name: str, label: Any, autocomplete: str, *, required: bool = False) -> None:
        widget = forms.TextInput({"autocomplete": f"shipping {autocomplete}"})
        super().__init__(label=label, max_length=LONGEST[name], required=required, widget=widget)

    def to_python(self, value: Any) -> str:
        return " ".join(str(value or "").split())

    def validate(self, value: str) -> None:
        super().validate(value)
        if any(unicodedata.category(each).startswith("C") and each not in _JOINERS for each in value):
            raise forms.ValidationError(_("Remove the invisible or control characters."))
        if self.required and not any(map(str.isalnum, value)):
            raise forms.ValidationError(self.error_messages["required"])


class AddressForm(forms.Form):
    name = _Part("name", _("Recipient"), "name")
    address_1 = _Part("address_1", _("Number and street"), "address-line1", required=True)
    address_2 = _Part("address_2", _("Flat, building or floor (optional)"), "address-line2")
    postcode = _Part("postcode", _("Postcode"), "postal-code")
    city = _Part("city", _("Town or city"), "address-level2", required=True)
    region = _Part("region", _("State or region (optional)"), "address-level1")
    country = forms.ChoiceField(
        label=_("Country"),
        choices=lambda: [("", "–"), *countries().items()],
        widget=forms.Select({"autocomplete": "shipping country"}),
    )

    def clean(self) -> None:
        postcode, country = self.cleaned_data.get("postcode"), self.cleaned_data.get("country")
        if postcode is None or country not in POSTCODES:
            return
        pattern, example = POSTCODES[country]
        spellings = (postcode.upper(), postcode.upper().replace(" ", ""))
        if fitting := next((each for each in spellings if re.fullmatch(pattern, each)), None):
            self.cleaned_data["postcode"] = fitting
        else:
            self.add_error(
                "postcode", _("In this country, it looks like %(example)s.") % {"example": example}
            )
