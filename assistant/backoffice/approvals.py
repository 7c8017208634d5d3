"""The approval queue, and the one page on which a request is decided."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant import gate
from assistant.actions.texts import InvalidText
from assistant.backoffice.fields import AmountField, checked_cents
from assistant.backoffice.pages import PageAdmin, WorkFirstFilter, require, staff_of
from assistant.gate.decisions import MAX_REASON_CHARACTERS
from assistant.models import Request
from assistant.presentation.cards import RequestCard
from assistant.presentation.filters import money
from assistant.presentation.timeline import Timeline

EARLIER_CLAIMS = 20


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(choices=[(name, name) for name in ("approve", "reduce", "refuse")])
    seen_cents = forms.IntegerField(required=False)
    amount = AmountField(label=_("Reduced amount"), required=False)
    reason = forms.CharField(
        label=_("Reason, which the customer will read"),
        required=False,
        max_length=MAX_REASON_CHARACTERS,
        widget=forms.Textarea(attrs={"rows": 3}),
    )

    def clean(self) -> None:
        decision, amount = self.cleaned_data.get("decision"), self.cleaned_data.get("amount")
        if decision in ("reduce", "refuse") and self.cleaned_data.get("reason") == "":
            self.add_error("reason", _("Tell the customer why."))
        if decision == "reduce" and amount is None and "amount" not in self.errors:
            self.add_error("amount", _("Enter the amount to grant."))
        if decision == "approve" and amount is not None:
            self.add_error(
                "amount", _("Approving grants the full amount. Clear this field, or choose Reduce.")
            )


class StateFilter(WorkFirstFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        waiting = Request.State.AWAITING_APPROVAL
        states = [waiting, *(state for state in Request.State if state != waiting)]
        return [*((state.value, state.label) for state in states), ("all", _("All"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Request]) -> QuerySet[Request]:
        return queryset if self.value() == "all" else queryset.filter(state=self.value())


class ApprovalAdmin(PageAdmin):
    list_title = _("Approvals")
    list_display = ["customer", "order", "asked_amount", "remedy", "why", "state", "confirmed_at"]
    list_filter = [StateFilter]
    list_select_related = ["customer", "order"]
    search_fields = ["customer__email", "customer__name", "order__number", "voucher__code"]

    def get_ordering(self, request: HttpRequest) -> list[str]:
        is_queue = (
            request.GET.get("state", Request.State.AWAITING_APPROVAL) == Request.State.AWAITING_APPROVAL
        )
        return ["confirmed_at"] if is_queue else ["-proposed_at"]

    @admin.display(description=_("amount"), ordering="amount_cents")
    def asked_amount(self, claim: Request) -> str:
        return "" if claim.amount_cents is None else money(claim.amount_cents, claim.currency)

    @admin.display(description=_("why it waits"))
    def why(self, claim: Request) -> str:
        return "; ".join(str(reason.label) for reason in claim.review_reasons)

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        claim = self.viewable(request, object_id)
        form = DecisionForm(request.POST if request.method == "POST" else None)
        if form.is_bound:
            require(request, "assistant.decide_request")
            if form.is_valid() and self._decide(request, claim, form):
                return redirect("admin:assistant_request_changelist")
            claim.refresh_from_db()
        earlier = claim.customer.requests.exclude(pk=claim.pk).exclude(confirmed_at=None)
        return self.page(
            request,
            "backoffice/approval.html",
            title=str(claim),
            claim=claim,
            form=form,
            timeline=claim.conversation and Timeline(claim.conversation),
            earlier_claims=earlier.select_related("order").order_by("-confirmed_at")[:EARLIER_CLAIMS],
            **_calculation(claim),
        )

    def _decide(self, request: HttpRequest, claim: Request, form: DecisionForm) -> bool:
        staff, entered = staff_of(request), form.cleaned_data
        try:
            if entered["decision"] == "approve":
                claim = gate.approve(claim, seen_cents=entered["seen_cents"], staff=staff)
            elif entered["decision"] == "reduce":
                cents = checked_cents(entered["amount"], claim.currency)
                claim = gate.reduce(claim, cents, entered["reason"], staff=staff)
            else:
                claim = gate.refuse(claim, entered["reason"], staff=staff)
        except gate.Conflict as error:
            messages.warning(request, str(error))
        except (gate.InvalidDecision, forms.ValidationError) as error:
            form.add_error("amount", error if isinstance(error, forms.ValidationError) else str(error))
        except InvalidText as error:
            form.add_error("reason", str(error))
        else:
            outcome = {"request": claim, "state": claim.get_state_display()}
            messages.success(
                request, gettext("%(request)s: %(state)s. The customer sees it in the chat.") % outcome
            )
            return True
        return False


def _calculation(claim: Request) -> dict[str, Any]:
    """While it waits, what approval would grant now; afterwards, what was decided."""
    stored = {"card": RequestCard.of(claim), "amount_cents": claim.amount_cents}
    if claim.state != Request.State.AWAITING_APPROVAL:
        return stored
    try:
        terms = gate.current_terms(claim)
    except gate.Conflict as error:
        return stored | {"obstacle": str(error)}
    return {"card": RequestCard(claim, terms.calculation), "amount_cents": terms.amount_cents}
