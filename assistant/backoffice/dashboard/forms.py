from datetime import date
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant.dashboard.periods import MAX_DAYS, Period
from assistant.models import Rules, Setback, Topic
from assistant.plumbing.typed_amounts import AmountField, checked_cents

PRESETS = (7, 30, 90)
USUAL_DAYS = 30
EARLIEST = date(2000, 1, 1)


def _date_field(label: Any) -> forms.DateField:
    return forms.DateField(label=label, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))


class PeriodForm(forms.Form):
    """`days` in the address stands for the dates, so that a bookmark keeps up with the calendar."""

    first = _date_field(_("First day"))
    last = _date_field(_("Last day"))

    def __init__(self, query: QueryDict, **defaults: str) -> None:
        days = next((each for each in PRESETS if query.get("days") == str(each)), USUAL_DAYS)
        preset = Period.of_last(days)
        defaults |= {"first": preset.first.isoformat(), "last": preset.last.isoformat()}
        super().__init__(defaults | query.dict(), label_suffix="")

    @property
    def period(self) -> Period:
        return Period(self.cleaned_data["first"], self.cleaned_data["last"])

    @property
    def presets(self) -> list[tuple[int, bool]]:
        """Each preset number of days, and whether it is the period shown."""
        return [(days, self.is_valid() and self.period == Period.of_last(days)) for days in PRESETS]

    def clean(self) -> None:
        if "first" in self.errors or "last" in self.errors:
            return
        if self.period.length < 1:
            self.add_error("last", gettext("The last day is before the first."))
        elif self.period.first < EARLIEST or self.period.last > timezone.localdate():
            raise forms.ValidationError(gettext("Choose days between the year 2000 and today."))
        elif self.period.length > MAX_DAYS:
            raise forms.ValidationError(gettext("A period has %(days)s days at most.") % {"days": MAX_DAYS})


class FailuresForm(PeriodForm):
    cause = forms.ChoiceField(
        label=_("Cause"), required=False, choices=[("", _("All causes")), *Setback.Cause.choices]
    )
    topic = forms.ChoiceField(
        label=_("Topic"), required=False, choices=[("", _("All topics")), *Topic.choices]
    )


class WhatIfForm(PeriodForm):
    threshold = AmountField(label=_("Threshold to try"), required=False)
    currency = forms.ChoiceField(label=_("Currency"))

    def __init__(self, query: QueryDict, rules: Rules) -> None:
        currencies = sorted({rules.currency, *rules.thresholds})
        super().__init__(query, currency=rules.currency)
        self.fields["currency"].choices = [(each, each) for each in currencies]  # type: ignore[attr-defined]

    def clean(self) -> None:
        super().clean()
        amount, currency = self.cleaned_data.get("threshold"), self.cleaned_data.get("currency")
        if amount is not None and currency:
            self.cleaned_data["threshold_cents"] = checked_cents(amount, currency)
