"""The settings page: one form for the current rules, and their earlier versions."""

import re
from decimal import Decimal
from typing import Any

import holidays
from babel.numbers import is_currency
from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.edits.guard import Guard
from assistant.backoffice.fields import PatternsField
from assistant.backoffice.pages import SettingsAdmin, the_rules
from assistant.models import Exclusion, Permission, Rules
from assistant.plumbing.typed_amounts import AmountField, checked_cents
from assistant.request_kinds.returns.labels import PLACEHOLDERS, checked_link
from assistant.tools import REGISTRY, Audience, Tool
from orders.models import Postage, Remedy
from orders.money import plain_amount

LISTED_VERSIONS = 50
_MODEL_CAPS = [
    "tokens_per_turn",
    "tokens_per_customer",
    "tokens_for_guests",
    "tokens_per_day",
    "cost_per_day",
]
_POLICY = [
    (_("Return periods"), ["withdrawal_days", "guarantee_months", "sending_days"]),
    (
        _("Approvals"),
        [
            *("threshold", "threshold_days", "other_thresholds", "supervisor_above", "photo_above"),
            *("daily_voucher_count", "daily_amount", "autonomy"),
        ],
    ),
    (_("Return fee for a change of mind"), [f"{remedy}_fee" for remedy in Remedy.values]),
    (
        _("Sending goods back"),
        [
            *("return_address", "return_instructions_en", "return_instructions_fr"),
            *("postage", "label_link", "keep_under"),
        ],
    ),
    (_("Products with no change of mind"), [f"excluded_{ground}" for ground in Exclusion.values]),
    (_("Delivery"), ["days_to_ship", "days_to_deliver"]),
    (_("Shop"), ["shop_name", "currency", "country"]),
    (_("Staff sign-in"), ["requires_two_factor"]),
]
_AMOUNTS = {  # Each field in the main currency, and its column.
    "daily_amount": "daily_voucher_cents",
    "keep_under": "keep_under_cents",
    "supervisor_above": "supervisor_above_cents",
    "photo_above": "photo_above_cents",
    **{f"{remedy}_fee": f"{remedy}_fee_cents" for remedy in Remedy.values},
}
_COMPOSED = ["thresholds", *_AMOUNTS.values(), "tool_permissions", "excluded_products"]


class RulesForm(forms.ModelForm):
    threshold = AmountField(
        label=_("Approval threshold"),
        help_text=_("Up to this amount, a request of any kind is granted at once. Above it, staff decide."),
    )
    other_thresholds = forms.CharField(
        label=_("Thresholds in other currencies"),
        required=False,
        max_length=500,
        help_text=_("Such as: USD 220; GBP 170. A currency with no threshold always goes to staff."),
    )
    supervisor_above = AmountField(
        label=_("A supervisor grants above"),
        required=False,
        help_text=_("Optional, and above the approval threshold. Give someone the role Supervisor."),
    )
    photo_above = AmountField(
        label=_("A photo is required above"),
        required=False,
        help_text=_("Optional. For a damaged, faulty or wrong item. Without a photo, a person decides."),
    )
    daily_amount = AmountField(
        label=_("Amount a day without a person"),
        help_text=_("In the main currency. Further requests with an amount wait for staff."),
    )
    keep_under = AmountField(
        label=_("No parcel for a damaged item under"),
        required=False,
        help_text=_("For one unit, in the main currency. With 0, all damaged goods come back."),
    )
    refund_fee = AmountField(
        label=_("Fee on a refund"),
        required=False,
        help_text=_(
            "Once for each return, in the main currency. "
            "The law allows only the direct cost of the return, and your terms of sale must state it."
        ),
    )
    replacement_fee = AmountField(
        label=_("Fee on a replacement or an exchange"),
        required=False,
        help_text=_("There is no money for it to come off, so staff collect it."),
    )
    store_credit_fee = AmountField(label=_("Fee on store credit"), required=False)

    class Meta:
        model = Rules
        fields = [
            *("autonomy", "shop_name", "currency", "threshold_days", "daily_voucher_count"),
            *("requires_two_factor", "days_to_ship", "days_to_deliver"),
            *("withdrawal_days", "guarantee_months", "country", "sending_days"),
            *("return_address", "return_instructions_en", "return_instructions_fr", "postage", "label_link"),
            *_MODEL_CAPS,
        ]
        widgets = {name: forms.Textarea({"rows": 3}) for name in fields if name.startswith("return_")}
        help_texts = {"threshold_days": _("Amounts add up over this many days. With 0, only per order.")}

    def __init__(self, data: Any, rules: Rules) -> None:
        amounts = {currency: plain_amount(cents, currency) for currency, cents in rules.thresholds.items()}
        initial = {"threshold": amounts.pop(rules.currency)}
        initial["other_thresholds"] = "; ".join(f"{code} {amount}" for code, amount in amounts.items())
        for name, column in _AMOUNTS.items():
            if (cents := getattr(rules, column)) is not None:
                initial[name] = plain_amount(cents, rules.currency)
        super().__init__(data, instance=rules, initial=initial)
        self.fields["label_link"].widget.attrs["size"] = 60
        payers = [*Postage.choices, ("", _("As the return instructions say"))]
        self.fields["postage"].widget = forms.Select(choices=payers)
        for ground in Exclusion:
            self.fields[f"excluded_{ground}"] = PatternsField(
                label=ground.label, initial="\n".join(rules.excluded_products.get(ground, []))
            )
        self.fields[f"excluded_{Exclusion.PERSONALISED}"].help_text = gettext(
            "One SKU, or words of a title, on each line; * stands for any text. "
            "A change of mind then goes to staff. A fault is covered as usual."
        )
        for name, tool in sorted(_settable_tools().items()):
            self.fields[f"tool_{name}"] = forms.ChoiceField(
                label=f"{tool.title} ({name})" if tool.has_kind else _("Tool %(name)s") % {"name": name},
                choices=[(permission.value, permission.label) for permission in _allowed_permissions(tool)],
                initial=tool.permission(rules).value,
            )

    def policy(self) -> list[tuple[Any, list[forms.BoundField]]]:
        return [(title, [self[name] for name in names]) for title, names in _POLICY]

    def advanced(self) -> list[tuple[Any, list[forms.BoundField]]]:
        return [
            (_("Caps on the model"), [self[name] for name in _MODEL_CAPS]),
            (_("Tool permissions"), [self[f"tool_{name}"] for name in sorted(_settable_tools())]),
        ]

    def clean_currency(self) -> str:
        return _checked_currency(self.cleaned_data["currency"])

    def clean_cost_per_day(self) -> int | None:
        cap: int | None = self.cleaned_data["cost_per_day"]
        if cap is not None and "cost_per_day" in self.changed_data and not any(settings.MODEL_PRICES):
            message = _("Set COMPTOIR_MODEL_PRICES first: without prices, nothing has a cost.")
            raise forms.ValidationError(message)
        return cap

    def clean_label_link(self) -> str:
        typed, most = self.cleaned_data["label_link"], Rules._meta.get_field("label_link").max_length or 0
        return checked_link(typed, most_characters=most, placeholders=PLACEHOLDERS) if typed else ""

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
                message = _("Write each as a currency and an amount, such as: USD 220; GBP 170")
                raise forms.ValidationError(message)
            currency = _checked_currency(match[1])
            thresholds[currency] = checked_cents(Decimal(match[2].replace(",", ".")), currency)
        return thresholds

    def clean(self) -> None:
        super().clean()
        entered = self.cleaned_data
        if not {"threshold", "currency", "other_thresholds", "daily_amount", "keep_under"} <= entered.keys():
            return
        currency, threshold = entered["currency"], entered["threshold"]
        entered["thresholds"] = entered["other_thresholds"] | {currency: checked_cents(threshold, currency)}
        for name in ("keep_under", *(f"{remedy}_fee" for remedy in Remedy.values)):
            entered[name] = entered.get(name) or Decimal()
        for name, column in _AMOUNTS.items():
            entered[column] = None if entered.get(name) is None else checked_cents(entered[name], currency)
        if entered.get("supervisor_above") is not None and entered["supervisor_above"] <= threshold:
            self.add_error("supervisor_above", _("This must be higher than the approval threshold."))

    def new_values(self) -> dict[str, Any]:
        chosen = {name: self.cleaned_data[f"tool_{name}"] for name in _settable_tools()}
        raised = {name: value for name, value in chosen.items() if value != REGISTRY[name].least_permission}
        # An own tool that is not loaded today must not come back looser.
        stored = Rules.current().tool_permissions
        raised |= {name: value for name, value in stored.items() if name not in REGISTRY}
        patterns = {ground: self.cleaned_data[f"excluded_{ground}"] for ground in Exclusion.values}
        excluded = {ground: listed for ground, listed in patterns.items() if listed}
        entered = self.cleaned_data | {"tool_permissions": raised, "excluded_products": excluded}
        return {name: entered[name] for name in (*self.Meta.fields, *_COMPOSED)}


def _settable_tools() -> dict[str, Tool]:
    return {name: tool for name, tool in REGISTRY.items() if tool.audience}


def _allowed_permissions(tool: Tool) -> list[Permission]:
    if tool.least_permission == Permission.READ or tool.audience == Audience.GUESTS:
        return [tool.least_permission, Permission.OFF]
    return [each for each in Permission if each.strictness >= tool.least_permission.strictness]


def _checked_currency(code: str) -> str:
    if not is_currency(code.upper()):
        raise forms.ValidationError(_("%(code)s is not a currency code, such as EUR."), params={"code": code})
    return code.upper()


class RulesAdmin(SettingsAdmin):
    def settings_view(self, request: HttpRequest) -> HttpResponse:
        guard = Guard(request, the_rules([*RulesForm.Meta.fields, *_COMPOSED]), RulesForm)
        with guard.checked() as may_save:
            if may_save:
                return self.save_rules(request, guard.form.new_values())
        versions = Rules.objects.select_related("changed_by").order_by("-id")[:LISTED_VERSIONS]
        return self.page(
            request,
            "backoffice/rules.html",
            title=_("Settings"),
            form=guard.form,
            guard=guard,
            versions=versions,
        )
