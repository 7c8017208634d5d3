"""The checklist's last step: staff try the chat as one of their customers."""

import time

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.pages import actor_of, require
from assistant.conversations.trials import start_trial
from assistant.customers.identity import passes
from assistant.customers.identity.tokens import SignIn
from orders.actions.customers import stored_email
from orders.models import Customer, Order

TRIAL_SECONDS = 2 * 3600
SUGGESTED_CUSTOMERS = 5


class TrialForm(forms.Form):
    email = forms.EmailField(label=_("Another customer's e-mail address"), max_length=254)

    def clean_email(self) -> str:
        email = stored_email(self.cleaned_data["email"])
        if not Customer.objects.filter(email=email, trial_of=None, erased_at=None).exists():
            raise forms.ValidationError(_("No customer has this address. Are their orders imported?"))
        return email


def trial(request: HttpRequest) -> HttpResponse:
    require(request, "assistant.change_rules")
    form = TrialForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        customer = Customer.objects.get(email=form.cleaned_data["email"])
        stand_in = start_trial(customer, actor=actor_of(request))
        response = redirect("chat:home")
        passes.sign_in(request, response, SignIn(stand_in, int(time.time()) + TRIAL_SECONDS))
        return response
    sent = Order.objects.filter(status__in=[Order.Status.SHIPPED, Order.Status.DELIVERED])
    recent = sent.filter(customer__isnull=False, customer__trial_of=None, erased_at=None)
    latest: dict[int | None, Order] = {}
    for order in recent.order_by("-ordered_on").select_related("customer")[: 20 * SUGGESTED_CUSTOMERS]:
        latest.setdefault(order.customer_id, order)
    orders = list(latest.values())[:SUGGESTED_CUSTOMERS]
    context = {"title": _("Try as a customer"), "form": form, "orders": orders}
    return render(request, "backoffice/trial.html", admin.site.each_context(request) | context)
