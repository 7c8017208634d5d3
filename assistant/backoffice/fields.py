"""Form fields that several pages share."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from orders.models import Line


class PatternsField(forms.CharField):
    """A list of patterns, one on each line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=20_000, widget=forms.Textarea({"rows": 2}), **options)

    def clean(self, value: Any) -> list[str]:
        patterns = list(filter(None, map(str.strip, super().clean(value).splitlines())))
        if not all(any(letter.isalnum() for letter in pattern) for pattern in patterns):
            raise forms.ValidationError(
                _("Each line needs a letter or a digit: not every product can be excluded.")
            )
        return patterns


class UnitsForm(forms.Form):
    """A count for each line of an order, given as (line, the most allowed, what is filled in)."""

    def __init__(self, data: Any, lines: Iterable[tuple[Line, int, int]]) -> None:
        super().__init__(data, label_suffix="")
        for line, most, initial in lines:
            self.fields[f"line_{line.number}"] = forms.IntegerField(
                label=f"{line.name} ({line.sku})" if line.sku else line.name,
                help_text=_("of %(count)s") % {"count": most},
                min_value=0,
                max_value=most,
                initial=initial,
            )

    @property
    def quantities(self) -> dict[int, int]:
        return {int(name.removeprefix("line_")): count for name, count in self.cleaned_data.items()}

    def clean(self) -> None:
        if not self.errors and not any(self.cleaned_data.values()):
            raise forms.ValidationError(_("Enter at least one unit."))
