"""The filters as they are typed, on the page or for the command."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant.audit.finding import DECISIONS, Filters, customers_called
from assistant.audit.finding.filters import OWN_READINGS
from assistant.audit.finding.text_matching import MOST_WORDS, folded, words_in
from assistant.backoffice.pages import name_of
from assistant.backoffice.paging import MAX_SEARCH_CHARACTERS
from assistant.models import Event
from assistant.models.log import ActorKind
from assistant.plumbing.typed_amounts import AmountField
from orders.models import Customer

FIRST_DAY, LAST_DAY = date(1970, 1, 1), date(2999, 12, 31)
_ANY = ("", _("All"))


class DayField(forms.DateField):
    """Year first, in every language, so that 03/04 is never read the wrong way round."""

    input_formats = ["%Y-%m-%d"]
    default_validators = [MinValueValidator(FIRST_DAY), MaxValueValidator(LAST_DAY)]

    def __init__(self, label: Any) -> None:
        invalid = {"invalid": _("Write the date as 2027-03-31.")}
        widget = forms.DateInput({"type": "date"})
        super().__init__(label=label, required=False, widget=widget, error_messages=invalid)


class FilterForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=MAX_SEARCH_CHARACTERS)
    customer = forms.CharField(
        label=_("Customer"),
        required=False,
        max_length=MAX_SEARCH_CHARACTERS,
        widget=forms.TextInput({"placeholder": _("E-mail or name")}),
    )
    actor = forms.ChoiceField(label=_("Actor"), required=False)
    event = forms.ChoiceField(label=_("Event"), required=False)
    tool = forms.CharField(
        label=_("Tool"), required=False, max_length=128, widget=forms.TextInput({"list": "tool-names"})
    )
    decision = forms.ChoiceField(label=_("Decision"), required=False, choices=[_ANY, *DECISIONS.items()])
    min_amount = AmountField(label=_("Amount from"), required=False)
    max_amount = AmountField(label=_("Amount up to"), required=False)
    since = DayField(_("First day"))
    until = DayField(_("Last day"))
    readings = forms.BooleanField(label=_("Include readings of the log"), required=False)
    # Links from other pages set these two.
    token = forms.IntegerField(required=False, min_value=1, widget=forms.HiddenInput)
    chain = forms.CharField(required=False, max_length=64, widget=forms.HiddenInput)

    def __init__(self, data: Mapping[str, Any]) -> None:
        super().__init__(data, label_suffix="")
        self._staff = {f"staff:{each.get_username()}": each for each in User.objects.order_by("username")}
        people = [(value, name_of(each)) for value, each in self._staff.items()]
        self._offer("actor", [*ActorKind.choices, (gettext("One member of staff"), people)])
        self._offer("event", sorted(Event.choices, key=lambda choice: folded(str(choice[1]))))

    def _offer(self, name: str, choices: list[Any]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [_ANY, *choices]

    def clean_q(self) -> str:
        sought = _within_word_limit(self.cleaned_data["q"])
        return sought if words_in(sought) else ""

    def clean_customer(self) -> Customer | None:
        if not (typed := _within_word_limit(self.cleaned_data["customer"])):
            return None
        if not (found := customers_called(typed)):
            raise forms.ValidationError(_("No customer has this e-mail address or name."))
        if len(found) > 1:
            raise forms.ValidationError(_("Several customers have this name. Give the e-mail address."))
        return found[0]

    def clean(self) -> None:
        for low, high in (("min_amount", "max_amount"), ("since", "until")):
            start, end = self.cleaned_data.get(low), self.cleaned_data.get(high)
            if start is not None and end is not None and start > end:
                self.add_error(high, _("This range ends before it begins."))

    @property
    def filters(self) -> Filters:
        entered = self.cleaned_data
        staff = self._staff.get(entered["actor"])
        same = ("customer", "event", "tool", "decision", "min_amount", "max_amount", "since", "until")
        shows_readings = entered["readings"] or entered["chain"] or entered["event"] in OWN_READINGS
        return Filters(
            search=entered["q"],
            actor_kind="" if staff else entered["actor"],
            staff_id=staff.pk if staff else None,
            token_id=entered["token"],
            chain=entered["chain"],
            hides_own_readings=not shows_readings,
            **{name: entered[name] for name in same},
        )

    @property
    def is_narrowed(self) -> bool:
        """Whether a filter other than the search box is set."""
        return any(field.value() for field in self.visible_fields() if field.name != "q")


def _within_word_limit(typed: str) -> str:
    if len(words_in(typed)) > MOST_WORDS:
        raise forms.ValidationError(_("Use %(limit)s words at most.") % {"limit": MOST_WORDS})
    return typed
