"""The settings page: one form for the current rules, and their earlier versions."""

import re
from decimal import Decimal
from typing import Any

import holidays
from babel.numbers import is_currency
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant.actions.rules import change_rules
from assistant.backoffice.fields import AmountField, checked_cents
from assistant.backoffice.pages import PageAdmin, actor_of, require
from assistant.models import Permission, Rules
from assistant.tools import REGISTRY, Tool
from orders.money import plain_amount

LISTED_VERSIONS = 50


class RulesForm(forms.ModelForm):
    threshold = AmountField(
        label=_("Approval threshold"),
        help_text=_("Up to this amount a voucher is issued at once. Above it, a person decides."),
    )
    other_thresholds = forms.CharField(
        label=_("Thresholds in other currencies"),
        required=False,
        max_length=500,
        help_text=_("Such as: USD 220; GBP 170. A currency with no threshold always goes to staff."),
    )
    field_order = ["shop_name", "threshold", "currency", "threshold_days", "other_thresholds"]

    class Meta:
        model = Rules
        fields = ["shop_name", "currency", "threshold_days", "withdrawal_days", "guarantee_months", "country"]

    def __init__(self, data: Any, rules: Rules) -> None:
        amounts = {currency: plain_amount(cents, currency) for currency, cents in rules.thresholds.items()}
        initial = {"threshold": amounts.pop(rules.currency)}
        initial["other_thresholds"] = "; ".join(
            f"{currency} {amount}" for currency, amount in amounts.items()
        )
        super().__init__(data, instance=rules, initial=initial)
        for name, tool in sorted(REGISTRY.items()):
            self.fields[f"tool_{name}"] = forms.ChoiceField(
                label=gettext("Tool %(name)s") % {"name": name},
                choices=[(permission.value, permission.label) for permission in _allowed_permissions(tool)],
                initial=tool.permission(rules).value,
            )

    def clean_currency(self) -> str:
        return _checked_currency(self.cleaned_data["currency"])

    def clean_country(self) -> str:
        country: str = self.cleaned_data["country"].upper()
        if country not in holidays.list_supported_countries():
            raise forms.ValidationError(_("Enter a two-letter country code, such as FR."))
        return country

    def clean_other_thresholds(self) -> dict[str, int]:
        thresholds = {}
        for part in filter(str.strip, self.cleaned_data["other_thresholds"].split(";")):
            match = re.fullmatch(r"\s*([A-Za-z]{3})\s*([0-9]{1,10}(?:[.,][0-9]+)?)\s*", part)
            if not match:
                raise forms.ValidationError(
                    _("Write each as a currency and an amount, such as: USD 220; GBP 170")
                )
            currency = _checked_currency(match[1])
            thresholds[currency] = checked_cents(Decimal(match[2].replace(",", ".")), currency)
        return thresholds

    def clean(self) -> None:
        super().clean()
        entered = self.cleaned_data
        if {"threshold", "currency", "other_thresholds"} <= entered.keys():
            main = {entered["currency"]: checked_cents(entered["threshold"], entered["currency"])}
            entered["thresholds"] = entered["other_thresholds"] | main

    def new_values(self) -> dict[str, Any]:
        chosen = {name: self.cleaned_data[f"tool_{name}"] for name in REGISTRY}
        raised = {name: value for name, value in chosen.items() if value != REGISTRY[name].least_permission}
        names = [*self.Meta.fields, "thresholds"]
        return {name: self.cleaned_data[name] for name in names} | {"tool_permissions": raised}


def _allowed_permissions(tool: Tool) -> list[Permission]:
    if tool.least_permission == Permission.READ:
        return [Permission.READ, Permission.OFF]
    return [each for each in Permission if each.strictness >= tool.least_permission.strictness]


def _checked_currency(code: str) -> str:
    if not is_currency(code.upper()):
        raise forms.ValidationError(_("%(code)s is not a currency code, such as EUR."), params={"code": code})
    return code.upper()


class RulesAdmin(PageAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        is_saving = request.method == "POST"
        if is_saving or not self.has_view_permission(request):
            require(request, "assistant.change_rules")
        form = RulesForm(request.POST if is_saving else None, Rules.current())
        if form.is_valid():
            change_rules(actor=actor_of(request), **form.new_values())
            messages.success(request, _("The settings are saved."))
            return redirect(request.path)
        versions = Rules.objects.select_related("changed_by").order_by("-id")[:LISTED_VERSIONS]
        return self.page(request, "backoffice/rules.html", title=_("Settings"), form=form, versions=versions)

    def change_view(self, request: HttpRequest, *_args: Any, **_kwargs: Any) -> HttpResponse:
        return redirect("admin:assistant_rules_changelist")
