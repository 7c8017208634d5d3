"""The approval queue, and the one page on which a request is decided."""

import json
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant import gate
from assistant.backoffice import live, presence
from assistant.backoffice.deadlines import due_badge
from assistant.backoffice.fields import AmountField, checked_cents
from assistant.backoffice.pages import PageAdmin, name_of, require, staff_of
from assistant.backoffice.queue import Queue, deadline_of, name_of_request, next_after
from assistant.backoffice.transcripts import StaffTimeline, lengths_of, record_transcript_reading
from assistant.customers.presentation.cards import RequestCard
from assistant.gate.decisions import MAX_REASON_CHARACTERS
from assistant.models import Conversation, Entry, Event, Request, Withdrawal
from assistant.plumbing.typed_text import InvalidText

EARLIER_CLAIMS = 20


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(choices=[(name, name) for name in ("approve", "reduce", "refuse", "done")])
    seen_cents = forms.IntegerField(required=False)
    seen_doubts = forms.CharField(required=False, max_length=1000)
    seen_times_sent = forms.IntegerField(required=False)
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


class ApprovalAdmin(PageAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.next_view)
        return [path("<uuid:object_id>/next/", view, name="assistant_request_next"), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.require_view(request)
        queue = Queue(request)
        version = "" if queue.sought else queue.version
        if version and live.is_shown(request, version):
            return live.no_news()
        return self.page(request, "backoffice/queue.html", title=_("Approvals"), queue=queue, version=version)

    def next_view(self, request: HttpRequest, object_id: UUID) -> HttpResponse:
        return _go_on(request, self.viewable(request, str(object_id)))

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        claim = self.viewable(request, object_id)
        form = DecisionForm(request.POST if request.method == "POST" else None)
        if form.is_bound:
            require(request, "assistant.decide_request")
            if form.is_valid() and self._decide(request, claim, form):
                return _go_on(request, claim)
            claim.refresh_from_db()

        viewers = [name_of(each) for each in presence.attend(claim.pk, staff_of(request))]
        due, log = due_badge(deadline_of(claim)), Conversation(pk=claim.conversation_id).chain_key
        version = live.version_of(claim.state, claim.times_sent, lengths_of(log), viewers, due)
        if live.is_shown(request, version):
            return live.no_news()
        if claim.conversation:
            record_transcript_reading(request, claim.conversation, "approval")
        earlier = claim.customer.requests.exclude(pk=claim.pk).exclude(confirmed_at=None)
        calculation = _calculation(claim)
        return self.page(
            request,
            "backoffice/approval.html",
            title=name_of_request(claim),
            version=version,
            viewers=viewers,
            due=due,
            claim=claim,
            decided_by=claim.decided_by and name_of(claim.decided_by),
            form=form,
            texts=[reason] if (reason := request.POST.get("reason")) else [],
            answers=_answers(claim),
            timeline=claim.conversation and StaffTimeline(claim.conversation),
            earlier_claims=earlier.select_related("order").order_by("-confirmed_at")[:EARLIER_CLAIMS],
            earlier_statements=_earlier_statements(claim),
            **calculation,
            **_authority(request, claim, calculation["amount_cents"]),
        )

    def _decide(self, request: HttpRequest, claim: Request, form: DecisionForm) -> bool:
        staff, entered = staff_of(request), form.cleaned_data
        times_sent, doubts = entered["seen_times_sent"] or 0, entered["seen_doubts"].split()
        try:
            if entered["decision"] == "approve":
                claim = gate.approve(
                    claim,
                    seen_cents=entered["seen_cents"],
                    staff=staff,
                    seen_times_sent=times_sent,
                    seen_doubts=doubts,
                )
            elif entered["decision"] == "done":
                claim = gate.mark_done(claim, staff=staff, seen_times_sent=times_sent)
            elif entered["decision"] == "reduce":
                cents = checked_cents(entered["amount"], claim.currency)
                claim = gate.reduce(claim, cents, entered["reason"], staff=staff, seen_doubts=doubts)
            else:
                claim = gate.refuse(claim, entered["reason"], staff=staff, seen_times_sent=times_sent)
        except gate.Conflict as error:
            messages.warning(request, str(error))
        except (gate.InvalidDecision, forms.ValidationError) as error:
            form.add_error("amount", error if isinstance(error, forms.ValidationError) else str(error))
        except InvalidText as error:
            form.add_error("reason", str(error))
        else:
            outcome = {"request": name_of_request(claim), "state": claim.get_state_display()}
            messages.success(
                request, gettext("%(request)s: %(state)s. The customer sees it in the chat.") % outcome
            )
            return True
        return False


def _calculation(claim: Request) -> dict[str, Any]:
    """While it waits, what approval would grant now; afterwards, what was decided."""
    stored = {
        "card": RequestCard.of(claim),
        "amount_cents": claim.amount_cents,
        "reasons": claim.review_reasons,
    }
    if claim.state != Request.State.AWAITING_APPROVAL:
        return stored
    try:
        terms = gate.current_terms(claim)
    except gate.Conflict as error:
        return stored | {"obstacle": str(error)}
    reasons = list(dict.fromkeys([*claim.review_reasons, *terms.doubts]))
    return {
        "card": RequestCard(claim, terms.calculation),
        "amount_cents": terms.amount_cents,
        "reasons": reasons,
    }


def _earlier_statements(claim: Request) -> list[Withdrawal]:
    """Part of a late change of mind may have been asked for in time."""
    if not (claim.is_withdrawal and claim.is_late and claim.order):
        return []
    return [each for each in Withdrawal.about(claim.order) if each.stated_at < claim.asked_at]


def _answers(claim: Request) -> list[tuple[Entry, str]]:
    """Each sending, and what the tool answered."""
    if claim.is_return:
        return []
    entries = Entry.objects.filter(request_id=claim.pk).select_related("payload").order_by("pk")
    if claim.conversation:  # Each conversation that shows its card logs the same.
        entries = entries.filter(chain_id=claim.conversation.chain_key)
    return [
        (
            each,
            json.dumps(each.content["result"], ensure_ascii=False, indent=2)
            if "result" in each.content
            else "",
        )
        for each in entries
        if each.event == Event.REQUEST_SENT or "result" in each.content
    ]


def _authority(request: HttpRequest, claim: Request, amount_cents: int | None) -> dict[str, Any]:
    """Which buttons to offer. The gate checks again, under its lock."""
    most = gate.most_without_supervisor(claim) if claim.state == Request.State.AWAITING_APPROVAL else None
    needs_supervisor = most is not None and (amount_cents or 0) > most
    may_approve = not needs_supervisor or request.user.has_perm("assistant.supervise_request")
    return {
        "needs_supervisor": needs_supervisor,
        "most_cents": most,
        "may_approve": may_approve,
        "may_reduce": amount_cents and (may_approve or most),
    }


def _go_on(request: HttpRequest, claim: Request) -> HttpResponse:
    if following := next_after(claim, staff_of(request)):
        return redirect("admin:assistant_request_change", following.pk)
    return redirect("admin:assistant_request_changelist")
