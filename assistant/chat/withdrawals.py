"""The withdrawal function of EU law. It needs no sign-in, and tells nobody whether an order exists."""

import json
import secrets
from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import salted_hmac
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_http_methods

from assistant.chat.pages import shop_context, signed_in_customer
from assistant.conversations.withdrawals import state_withdrawal
from assistant.customers.presentation.withdrawal_receipts import receipt_rows
from assistant.language.card_numbers import mask_card_numbers
from assistant.models import Withdrawal
from assistant.plumbing.limits import LimitReached
from orders.characters import storable
from orders.models import Customer


class _OneLine(forms.CharField):
    def to_python(self, value: Any) -> str:
        return " ".join(storable(super().to_python(value) or "").split())


class StatementForm(forms.Form):
    name = _OneLine(label=_("Your name"), max_length=200, widget=forms.TextInput({"autocomplete": "name"}))
    order_number = _OneLine(label=_("Order number"), max_length=100)
    email = forms.EmailField(
        label=_("Your e-mail address"),
        max_length=254,
        help_text=_("The one that you ordered with, if you can. Your receipt goes there."),
        widget=forms.EmailInput({"autocomplete": "email"}),
    )
    items = forms.CharField(
        label=_("Items, if not the whole order"),
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
    )
    visit = forms.CharField(required=False, max_length=64, widget=forms.HiddenInput)

    def __init__(self, data: Any, customer: Customer | None, order_number: str) -> None:
        initial = {"visit": secrets.token_hex(16), "order_number": order_number}
        if customer:
            initial |= {"name": customer.name, "email": customer.email}
        super().__init__(data, initial=initial, label_suffix="")
        # A trial speaks for its stand-in alone, whatever address is typed.
        self.fields["email"].disabled = bool(customer and customer.is_trial)

    def clean_items(self) -> str:
        return mask_card_numbers(storable(self.cleaned_data["items"])).strip()

    @property
    def statement_id(self) -> UUID:
        """The same for a double click, and another if the customer goes back and types another order."""
        typed = self.cleaned_data | {"visit": self.cleaned_data["visit"] or secrets.token_hex(16)}
        return UUID(bytes=salted_hmac("withdrawal", json.dumps(typed), algorithm="sha256").digest()[:16])


@csrf_exempt  # Anyone may post this anyway, and a browser that blocks cookies must lose no statement.
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    customer = signed_in_customer(request)
    form = StatementForm(posted, customer, request.GET.get("order", "")[:100])
    status = 200
    if form.is_valid():
        typed = {name: form.cleaned_data[name] for name in ("name", "email", "order_number", "items")}
        address = request.META.get("REMOTE_ADDR", "")
        try:
            stated = state_withdrawal(form.statement_id, **typed, language=get_language(), address=address)
            return redirect("chat:receipt", stated.pk)
        except LimitReached as limit:
            form.add_error(None, str(limit))
            status = 429
    context = shop_context() | {"form": form, "customer": customer}
    return render(request, "chat/withdrawal.html", context, status=status)


@require_GET
@never_cache
def receipt(request: HttpRequest, withdrawal_id: UUID) -> HttpResponse:
    """It shows only what was typed, to whoever has its unguessable address."""
    context = {
        "rows": receipt_rows(get_object_or_404(Withdrawal, pk=withdrawal_id, is_possible=False)),
        "is_mailed": bool(settings.EMAIL_URL),
        "customer": signed_in_customer(request),
    }
    return render(request, "chat/receipt.html", shop_context() | context)
