"""Putting Comptoir on the shop's site: where the widget may show, what to paste, and a test of the token."""

import re
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables

from assistant.backoffice.edits.guard import Guard
from assistant.backoffice.origins import OriginsField
from assistant.backoffice.pages import SettingsAdmin, the_rules
from assistant.backoffice.token_tester import examine
from assistant.models import Rules
from assistant.plumbing.outbox import can_send_mail


class WidgetForm(forms.ModelForm):
    allowed_origins = OriginsField(
        label=_("Sites that may show it"),
        help_text=_(
            "One on each line, such as shop.example.com. With and without www are two sites: "
            "list both if your shop opens at both."
        ),
    )
    colour = forms.CharField(
        label=_("Colour"),
        required=False,
        max_length=20,
        widget=forms.TextInput({"size": 10, "spellcheck": "false"}),
        help_text=_("Such as #1f5c4d, or empty for Comptoir's own. It is adjusted to keep text readable."),
    )

    class Meta:
        model = Rules
        fields = ["allowed_origins", "colour", "welcomes_guests"]

    def __init__(self, data: Any, rules: Rules) -> None:
        super().__init__(data, instance=rules)

    def clean_colour(self) -> str:
        digits: str = self.cleaned_data["colour"].lower().removeprefix("#")
        if not re.fullmatch(r"([0-9a-f]{3}){0,2}", digits):
            raise forms.ValidationError(
                _("Write the colour as # and six hexadecimal digits, such as #1f5c4d.")
            )
        if len(digits) == 3:
            digits = "".join(digit * 2 for digit in digits)
        return digits and f"#{digits}"


class YourSiteAdmin(SettingsAdmin):
    @method_decorator([sensitive_post_parameters("token"), sensitive_variables()])
    def settings_view(self, request: HttpRequest) -> HttpResponse:
        is_test = "token" in request.POST
        guard = Guard(request, the_rules(WidgetForm.Meta.fields), WidgetForm, is_sent=not is_test)
        with guard.checked() as may_save:
            if may_save:
                return self.save_rules(request, guard.form.cleaned_data)
        return self.page(
            request,
            "backoffice/your_site.html",
            title=_("On your site"),
            form=guard.form,
            guard=guard,
            rules=Rules.current(),
            verdict=examine(request.POST["token"]) if is_test else None,
            address=settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/"),
            is_public=bool(settings.PUBLIC_URL),
            has_mail=can_send_mail(),
        )
