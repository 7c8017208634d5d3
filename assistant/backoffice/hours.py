"""When the team is there, where it hears of work, and the notice that customers see."""

from itertools import islice
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import dates, timezone
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from assistant.backoffice.edits.guard import Guard
from assistant.backoffice.hours_fields import ClosuresField, SpansField
from assistant.backoffice.pages import SettingsAdmin, the_rules
from assistant.customers.presentation.promises import away_notice, reply_promise, shop_notice
from assistant.models import Rules
from assistant.plumbing.hours import Schedule, reply_deadline
from assistant.plumbing.hours.schedule import HOLIDAY, WEEKDAYS
from orders.characters import storable

LISTED_DAYS_OFF = 6
_DAYS = {day: dates.WEEKDAYS[index] for index, day in enumerate(WEEKDAYS)} | {HOLIDAY: _("Public holidays")}
_NOTICE = ("notice_en", "notice_fr", "notice_until")


class NoticeField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser counts a line break as one character, and sends two."""
        return storable(super().to_python(value) or "")


class HoursForm(forms.ModelForm):
    closed_days = ClosuresField(
        label=_("Other closed days"),
        help_text=_("One a line, day first: 24/12/2027, or 02/08/2027 - 20/08/2027."),
    )

    class Meta:
        model = Rules
        fields = ["closed_days", "reply_within_hours", "team_email", *_NOTICE]
        field_classes = dict.fromkeys(_NOTICE[:2], NoticeField)
        widgets = {
            "notice_en": forms.Textarea({"rows": 2, "lang": "en"}),
            "notice_fr": forms.Textarea({"rows": 2, "lang": "fr"}),
            "notice_until": forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        }
        help_texts = {
            "team_email": _(
                "It hears of new work, and gets customers' replies to mail. "
                "Without it, each member of staff who has an address hears of the work that they can do."
            ),
            "notice_until": _("Without a last day, it stays until you delete its text."),
        }

    def __init__(self, data: Any, rules: Rules) -> None:
        super().__init__(data, instance=rules)
        hours = Schedule(rules).hours
        for day, label in _DAYS.items():
            self.fields[day] = SpansField(label=capfirst(label), initial=hours.get(day, []))
            self.fields[day].widget.attrs["placeholder"] = pgettext("hours", "Closed")

    def clean(self) -> None:
        super().clean()
        entered = self.cleaned_data
        has_text, last_day = entered.get("notice_en") or entered.get("notice_fr"), entered.get("notice_until")
        is_edited = any(entered.get(name) != self.initial[name] for name in _NOTICE)
        if has_text and is_edited and last_day and last_day < timezone.localdate():
            self.add_error("notice_until", _("This day has passed, so nobody would see the notice."))
        if not self.errors:
            self.instance.opening_hours = {day: entered[day] for day in _DAYS}

    def new_values(self) -> dict[str, Any]:
        return {name: getattr(self.instance, name) for name in ("opening_hours", *self.Meta.fields)}

    def days(self) -> list[forms.BoundField]:
        return [self[day] for day in _DAYS]


class HoursAdmin(SettingsAdmin):
    def settings_view(self, request: HttpRequest) -> HttpResponse:
        guard = Guard(request, the_rules(["opening_hours", *HoursForm.Meta.fields]), HoursForm)
        with guard.checked() as may_save:
            if may_save and "preview" not in request.POST:
                return self.save_rules(request, guard.form.new_values())
        form = guard.form
        shown = form.instance if form.is_valid() else Rules.current()
        deadline = reply_deadline(timezone.now(), shown)
        return self.page(
            request,
            "backoffice/hours.html",
            title=_("Hours and notice"),
            form=form,
            guard=guard,
            is_default=not shown.opening_hours,
            promise=deadline and f"{away_notice(shown)} {reply_promise(deadline)}".strip(),
            notice=shop_notice(shown),
            days_off=list(islice(Schedule(shown).days_off(timezone.localdate()), LISTED_DAYS_OFF)),
            country=shown.country,
            time_zone=settings.TIME_ZONE,
        )
