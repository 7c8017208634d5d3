"""The approval queue, and the one page on which a request is decided."""

import json
from copy import copy
from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant import gate
from assistant.backoffice import live, presence
from assistant.backoffice.deadlines import due_badge
from assistant.backoffice.order_desk.request_page import address_to_make_again
from assistant.backoffice.pages import PageAdmin, name_of, require, staff_of
from assistant.backoffice.queue import Queue, name_of_request, next_after
from assistant.backoffice.telling import how_told
from assistant.backoffice.transcripts import StaffTimeline, lengths_of, record_transcript_reading
from assistant.customers.presentation.cards import RequestCard
from assistant.customers.presentation.receipts import RequestReceipt
from assistant.gate.decisions import MAX_REASON_CHARACTERS
from assistant.gate.tasks import can_be_reopened, reopen_task
from assistant.models import Conversation, Entry, Event, Request
from assistant.plumbing.typed_amounts import AmountField, checked_cents
from assistant.plumbing.typed_text import InvalidText
from assistant.tools.kinds import kind_of

EARLIER_REQUESTS = 20
DECISIONS = ("approve", "reduce", "refuse", "done", "impossible", "reopen")


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(choices=[(name, name) for name in DECISIONS])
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
        if decision in ("reduce", "refuse", "impossible") and self.cleaned_data.get("reason") == "":
            self.add_error("reason", _("Tell the customer why."))
        if decision == "reduce" and amount is None and "amount" not in self.errors:
            self.add_error("amount", _("Enter the amount to grant."))
        if decision == "approve" and amount is not None:
            self.add_error(
                "amount", _("Approving grants the full amount. Clear this field, or choose Reduce.")
            )


class ApprovalAdmin(PageAdmin):
    routes = {"next": "<uuid:object_id>/next/", "receipt": "<uuid:object_id>/receipt/"}

    def changelist_view(self, http: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.require_view(http)
        queue = Queue(http)
        version = "" if queue.sought else queue.version
        if version and live.is_shown(http, version):
            return live.no_news()
        return self.page(http, "backoffice/queue.html", title=_("Approvals"), queue=queue, version=version)

    def next_view(self, http: HttpRequest, object_id: UUID) -> HttpResponse:
        return _go_on(http, self.viewable(http, str(object_id)))

    def receipt_view(self, http: HttpRequest, object_id: UUID) -> HttpResponse:
        if (request := self.viewable(http, str(object_id))).confirmed_at is None:
            raise Http404
        receipt = RequestReceipt(request, names_staff=True)
        return self.page(
            http, "backoffice/request_receipt.html", title=_("Decision receipt"), receipt=receipt
        )

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        return self._approval_page(request, self.viewable(request, object_id))

    def _approval_page(self, http: HttpRequest, request: Request) -> HttpResponse:
        form = DecisionForm(http.POST if http.method == "POST" else None)
        if form.is_bound:
            require(http, "assistant.decide_request")
            if form.is_valid() and (decided := self._decide(http, request, form)):
                return redirect(http.path) if decided.is_task else _go_on(http, request)
            request.refresh_from_db()
        elif request.is_task and not live.is_poll(http):  # Staff are about to act on what this page says.
            if not gate.refresh_order_of(request):
                messages.warning(
                    http, gettext("The order could not be read in the shop. Check it there first.")
                )
            request.refresh_from_db()

        viewers = [name_of(each) for each in presence.attend(request.pk, staff_of(http))]
        due, log = due_badge(request.due_by), Conversation(pk=request.conversation_id).chain_key
        task = _task(request)
        standing = [request.state, request.times_sent, request.voucher and request.voucher.state]
        version = live.version_of(standing, lengths_of(log), viewers, due, task)
        if live.is_shown(http, version):
            return live.no_news()
        if request.conversation:
            record_transcript_reading(http, request.conversation, "approval")
        earlier = request.customer.requests.exclude(pk=request.pk).exclude(confirmed_at=None)
        earlier = earlier.select_related("order", "voucher").order_by("-confirmed_at")
        calculation = _calculation(request)
        return self.page(
            http,
            kind_of(request).approval_template,
            title=name_of_request(calculation["card"].request),
            version=version,
            viewers=viewers,
            due=due,
            decided_by=request.decided_by and name_of(request.decided_by),
            form=form,
            texts=[reason] if (reason := http.POST.get("reason")) else [],
            task=task,
            is_decided=request.state in Request.CONFIRMED
            and request.state != Request.State.AWAITING_APPROVAL,
            make_again=address_to_make_again(request, staff_of(http)),
            told=partial(how_told, request),
            answers=_answers(request),
            timeline=request.conversation and StaffTimeline(request.conversation),
            earlier_requests=earlier[:EARLIER_REQUESTS],
            **kind_of(request).approval_context(request),
            **calculation,
            **_authority(http, request, calculation["amount_cents"]),
        )

    def _decide(self, http: HttpRequest, request: Request, form: DecisionForm) -> Request | None:
        """The request as decided, or None if nothing was changed."""
        staff, entered = staff_of(http), form.cleaned_data
        times_sent, doubts = entered["seen_times_sent"] or 0, entered["seen_doubts"].split()
        reason = entered["reason"]
        try:
            if entered["decision"] == "approve":
                request = gate.approve(
                    request,
                    seen_cents=entered["seen_cents"],
                    staff=staff,
                    reason=reason,
                    seen_times_sent=times_sent,
                    seen_doubts=doubts,
                )
            elif entered["decision"] == "reopen":
                request = reopen_task(request, staff=staff)
            elif entered["decision"] == "impossible":
                request = gate.give_up_task(request, reason, staff=staff, seen_warnings=doubts)
            elif entered["decision"] == "done" and request.is_in_shop:
                request = gate.finish_task(request, staff=staff, reason=reason, seen_warnings=doubts)
            elif entered["decision"] == "done":
                request = gate.mark_done(request, staff=staff, reason=reason, seen_times_sent=times_sent)
            elif entered["decision"] == "reduce":
                cents = checked_cents(entered["amount"], request.currency)
                request = gate.reduce(request, cents, reason, staff=staff, seen_doubts=doubts)
            else:
                request = gate.refuse(request, reason, staff=staff, seen_times_sent=times_sent)
        except gate.Conflict as error:
            messages.warning(http, str(error))
        except (gate.InvalidDecision, forms.ValidationError) as error:
            form.add_error("amount", error if isinstance(error, forms.ValidationError) else str(error))
        except InvalidText as error:
            form.add_error("reason", str(error))
        else:
            _report(http, request)
            return request
        return None


def _report(http: HttpRequest, decided: Request) -> None:
    outcome = {"request": name_of_request(decided), "state": decided.get_state_display()}
    if decided.is_task and decided.was_reopened:
        messages.success(http, " ".join([gettext("It is taken back."), how_told(decided)]))
    elif decided.is_task:
        messages.warning(http, gettext("%(request)s is approved. Now do it in the shop.") % outcome)
    else:  # The next page is another request's, so this one must stay within reach.
        said = [gettext("%(request)s: %(state)s.") % outcome, how_told(decided)]
        link = format_html('<a href="{}">{}</a>', http.path, gettext("If this was a mistake"))
        messages.success(http, format_html("{} {} {}", *said, link))


def _calculation(request: Request) -> dict[str, Any]:
    """While it waits, what approval would grant now; afterwards, what was decided."""
    stored = {
        "card": RequestCard(request),
        "amount_cents": request.amount_cents,
        "reasons": request.review_reasons,
    }
    if request.state != Request.State.AWAITING_APPROVAL:
        return stored
    try:
        terms = gate.current_terms(request)
    except gate.Conflict as error:
        return stored | {"obstacle": str(error)}
    reasons = list(dict.fromkeys([*request.review_reasons, *terms.doubts]))
    priced_now = copy(request)
    priced_now.calculation = terms.calculation
    return {
        "card": RequestCard(priced_now),
        "amount_cents": terms.amount_cents,
        "reasons": reasons,
    }


def _task(request: Request) -> dict[str, Any]:
    """What is to be done in the shop, and what the shop has said of it. Once closed, who closed it."""
    if not request.is_task:
        names = request.staff_names if request.is_in_shop else {}
        closed_by = names.get(Event.REQUEST_FOUND_DONE) or names.get(Event.REQUEST_FAILED)
        return {"closed_by": closed_by, "can_reopen": can_be_reopened(request)} if closed_by else {}
    kind = kind_of(request)
    entries = Entry.objects.filter(request_id=request.pk).select_related("payload").order_by("pk")
    return {
        "steps": kind.task_steps(request),
        "warnings": {code: str(text) for code, text in kind.task_warnings(request).items()},
        "shop_said": list(dict.fromkeys(filter(None, (each.content.get("shop_said") for each in entries)))),
    }


def _answers(request: Request) -> list[tuple[Entry, str]]:
    """Each sending, and what the tool answered."""
    if request.is_in_shop or not (request.is_plain or request.times_sent):
        return []
    entries = Entry.objects.filter(request_id=request.pk).select_related("payload").order_by("pk")
    if request.conversation:  # Each conversation that shows its card logs the same.
        entries = entries.filter(chain_id=request.conversation.chain_key)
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


def _authority(http: HttpRequest, request: Request, amount_cents: int | None) -> dict[str, Any]:
    """Which buttons to offer. The gate checks again, under its lock."""
    most = gate.most_without_supervisor(request) if request.state == Request.State.AWAITING_APPROVAL else None
    needs_supervisor = most is not None and (amount_cents or 0) > most
    may_approve = not needs_supervisor or http.user.has_perm("assistant.supervise_request")
    return {
        "needs_supervisor": needs_supervisor,
        "most_cents": most,
        "may_approve": may_approve,
        "may_reduce": kind_of(request).can_be_reduced and amount_cents and (may_approve or most),
    }


def _go_on(http: HttpRequest, request: Request) -> HttpResponse:
    if following := next_after(request, staff_of(http)):
        return redirect("admin:assistant_request_change", following.pk)
    return redirect("admin:assistant_request_changelist")
