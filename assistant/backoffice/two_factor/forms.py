"""Each form checks its proof as it is cleaned, so a valid one has used up its code."""

from functools import partial
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.two_factor import actions as two_factor
from assistant.models import SecondFactor
from assistant.plumbing import limits

CODE_CHARACTERS = 40
PASSWORD_CHARACTERS = 4096
_CODE_BOX = {"autocomplete": "one-time-code", "autocapitalize": "none", "spellcheck": "false"}


class ProofForm(forms.Form):
    """The password and, if two-factor login is on, a code."""

    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        max_length=PASSWORD_CHARACTERS,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    code = forms.CharField(
        label=_("Code from your app"),
        help_text=_("Without your phone, type one of your recovery codes."),
        max_length=CODE_CHARACTERS,
        widget=forms.TextInput(_CODE_BOX),
    )

    def __init__(self, request: HttpRequest, staff: User, *, is_signing_in: bool = False) -> None:
        is_sent = "password" in request.POST or "code" in request.POST
        super().__init__(request.POST if is_sent else None, label_suffix="")
        self._staff, self._address, self.status = staff, request.META.get("REMOTE_ADDR", ""), 200
        if not SecondFactor.of(staff).is_on:
            del self.fields["code"]
        elif is_signing_in:
            del self.fields["password"]
            self.fields["code"].widget.attrs["autofocus"] = True

    def clean(self) -> None:
        use_code = partial(two_factor.use_code, self._staff)
        # In this order, so that a mistyped password uses up no code.
        for name, check in (("password", self._check_password), ("code", use_code)):
            if name in self.fields and not self.errors:
                try:
                    check(self.cleaned_data[name])
                except two_factor.CodeRefused as refusal:
                    self.add_error(name, str(refusal))
                except limits.LimitReached as limit:
                    self.add_error(name, str(limit))
                    self.status = 429

    def _check_password(self, password: str) -> None:
        attempt = self._staff.get_username(), self._address
        limits.count_login(*attempt)
        if self._staff.check_password(password):
            limits.forgive_login(*attempt)
        else:
            self.add_error("password", _("This password is wrong."))


class FirstCodeForm(forms.Form):
    """Once it is valid, two-factor login is on, and `recovery_codes` holds the codes."""

    first_code = forms.CharField(
        label=_("Code from your app"),
        max_length=CODE_CHARACTERS,
        widget=forms.TextInput(_CODE_BOX | {"inputmode": "numeric"}),
    )

    def __init__(self, request: HttpRequest, staff: User, key: str) -> None:
        super().__init__(request.POST if "first_code" in request.POST else None, label_suffix="")
        self._staff, self._key = staff, key

    def clean_first_code(self) -> Any:
        try:
            self.recovery_codes = two_factor.turn_on(self._staff, self._key, self.cleaned_data["first_code"])
        except two_factor.CodeRefused as refusal:
            raise forms.ValidationError(str(refusal)) from None
