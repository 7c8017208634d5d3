"""An order's page, and the one that it leads to, on which staff make a goodwill gesture."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant import gate
from assistant.backoffice.edits.guard import Fact, Guard, Subject
from assistant.backoffice.fields import AmountField, checked_cents
from assistant.backoffice.pages import OwnPages, require, staff_of
from assistant.backoffice.telling import how_told
from assistant.backoffice.vouchers import ReasonForm
from assistant.customers.presentation.filters import money
from assistant.integrations.shop.refresh import refresh_order
from assistant.models import Conversation, Entry
from assistant.request_kinds.goodwill.gestures import REMEDIES, make_gesture
from assistant.request_kinds.goodwill.kind import most_goodwill_cents
from orders.actions.customers import lock_customer
from orders.actions.vouchers import lock_order
from orders.admin import OrderAdmin
from orders.models import Order


class GoodwillForm(ReasonForm):
    amount = AmountField(label=_("Amount"))
    remedy = forms.ChoiceField(label=_("Remedy"), choices=[(each.value, each.label) for each in REMEDIES])
    field_order = ["amount", "remedy", "reason"]

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, label_suffix="")
        self._currency, self.most_cents = order.currency, most_goodwill_cents(order)
        self._limits = _(
            "Above zero, and %(amount)s at most: that is what was paid and has not gone back."
        ) % {"amount": money(self.most_cents, order.currency)}
        self.fields["amount"].help_text = self._limits

    def clean_amount(self) -> int:
        if not 0 < (cents := checked_cents(self.cleaned_data["amount"], self._currency)) <= self.most_cents:
            raise forms.ValidationError(self._limits)
        return cents


class OrderGoodwillAdmin(OwnPages, OrderAdmin):
    routes = {"goodwill": "<int:object_id>/goodwill/"}
    change_form_template = "backoffice/order.html"

    def goodwill_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        require(request, "orders.view_order")
        require(request, "assistant.decide_request")
        order = get_object_or_404(Order.objects.filter(erased_at=None).exclude(customer=None), pk=object_id)
        conversation = _conversation(request, order)
        if request.method == "POST":
            refresh_order(order)  # If the shop does not answer, the page has said how old the data is.
        history = Entry.objects.filter(chain=f"order:{order.pk}")
        guard = Guard(request, Subject(order, _locked, history, _facts), GoodwillForm)
        try:
            with guard.checked() as may_save:
                if may_save:
                    return _make(request, guard, conversation)
        except gate.Conflict as error:
            guard.form.add_error(None, str(error))
        context = {"order": guard.row, "form": guard.form, "guard": guard, "conversation": conversation}
        return self.page(request, "backoffice/goodwill.html", title=_("Goodwill gesture"), **context)


def _conversation(request: HttpRequest, order: Order) -> Conversation | None:
    if "conversation" not in request.GET:
        return None
    require(request, "assistant.reply_conversation")
    try:
        return get_object_or_404(
            Conversation, pk=UUID(request.GET["conversation"]), customer=order.customer_id
        )
    except ValueError:
        raise Http404 from None


def _locked(order: Order) -> Order:
    lock_customer(order.customer_id or 0)
    if (locked := lock_order(order.pk)).customer_id != order.customer_id:
        raise Http404
    return locked


def _facts(order: Order) -> dict[str, Fact]:
    """The first click changes both, so the second is refused."""
    cents, codes = most_goodwill_cents(order), sorted(order.vouchers.values_list("code", flat=True))
    return {
        "left": Fact(_("Paid and not given back"), cents, money(cents, order.currency)),
        "vouchers": Fact(_("return vouchers"), codes, ", ".join(codes)),
    }


def _make(request: HttpRequest, guard: Guard, conversation: Conversation | None) -> HttpResponse:
    cents, remedy, reason = (guard.form.cleaned_data[name] for name in GoodwillForm.field_order)
    made = make_gesture(guard.row, cents, remedy, reason, staff=staff_of(request), conversation=conversation)
    unpaid = gettext("Nothing is paid until you settle this voucher.")
    messages.success(request, f"{how_told(made)} {unpaid}")
    return redirect("admin:orders_voucher_change", made.voucher_id)
