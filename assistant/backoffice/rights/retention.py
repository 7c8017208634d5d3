"""The page on which the retention periods are set, with what each would delete."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.edits.guard import Guard
from assistant.backoffice.pages import SettingsAdmin, actor_of, the_rules
from assistant.customers.rights.periods import MOST_DAYS, PERIODS, SWEEPS
from assistant.customers.rights.retention import APPLY, SUBJECT, change_periods, has_periods
from assistant.models import Rules
from assistant.plumbing import jobs

COUNTED = 1000


class RetentionForm(forms.Form):
    def __init__(self, data: Any, rules: Rules, *, suggests: bool = False) -> None:
        super().__init__(data, label_suffix="")
        for period in PERIODS:
            suggestion = gettext("Suggested: %(days)s days.") % {"days": period.suggested_days}
            self.fields[period.field] = forms.IntegerField(
                label=period.label,
                help_text=f"{period.counted} {suggestion}",
                required=False,
                min_value=period.least_days,
                max_value=MOST_DAYS,
                initial=period.suggested_days if suggests else period.days(rules),
                widget=forms.NumberInput({"placeholder": gettext("For ever")}),
            )


class RetentionAdmin(SettingsAdmin):
    def settings_view(self, request: HttpRequest) -> HttpResponse:
        guard = Guard(request, the_rules(period.field for period in PERIODS), RetentionForm)
        with guard.checked() as may_save:
            if may_save and "preview" not in request.POST:
                change_periods(actor=actor_of(request), **guard.form.cleaned_data)
                messages.success(request, _("The settings are saved."))
                return redirect(request.path)
        rules, suggests = guard.row, "suggested" in request.GET and not guard.form.is_bound
        form = RetentionForm(None, rules, suggests=True) if suggests else guard.form
        return self.page(
            request,
            "backoffice/rights/retention.html",
            title=_("Retention"),
            form=form,
            guard=guard,
            is_unsaved=suggests or form.is_valid(),
            has_periods=has_periods(rules),
            job=jobs.find(APPLY, SUBJECT),
            preview=_preview(form.cleaned_data) if form.is_valid() else None,
            most_counted=COUNTED,
        )


def _preview(days: dict[str, int | None]) -> list[tuple[Any, int]]:
    """Only when asked for, since finding what is due can read the whole log."""
    rules = Rules.current()
    vars(rules).update(days)
    return [(period.label, period.due(rules).values("pk")[: COUNTED + 1].count()) for period in SWEEPS]
