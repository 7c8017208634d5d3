"""The returns desk: find a voucher, receive its goods, and settle or cancel it."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.deadlines import deadline_badge
from assistant.backoffice.edits.guard import Fact, Guard, Subject
from assistant.backoffice.fields import UnitsForm
from assistant.backoffice.labels import LabelForm
from assistant.backoffice.list_filters import WorkFirstFilter
from assistant.backoffice.pages import PageAdmin, actor_of, require, whole_number
from assistant.backoffice.paging import sought_in
from assistant.backoffice.work import OF_A_TRIAL
from assistant.customers.presentation.filters import money
from assistant.gate.decisions import MAX_REASON_CHARACTERS
from assistant.integrations.shop import settlement_steps
from assistant.integrations.shop.credit import CREDIT_JOB, REMAINDER_JOB, can_create_credit, reissue
from assistant.integrations.shop.settlement_plans import writes_for
from assistant.integrations.shop.writing import connection_for
from assistant.models import Entry, Rules, SettlementStep
from assistant.plumbing import jobs
from assistant.plumbing.typed_text import InvalidText, checked_text
from assistant.request_kinds.returns import settling
from assistant.request_kinds.returns.sheets import VoucherSheet
from assistant.request_kinds.returns.voucher_receipts import DecisionReceipt
from orders.actions.credits import finish_remainder
from orders.actions.labels import remove_label
from orders.actions.settlements import (
    VoucherConflict,
    ask_for_parcel,
    lock_voucher,
    receive_goods,
    waive_fee,
    waive_parcel,
)
from orders.admin import SearchesByIndex
from orders.dues import Caution, due_on
from orders.models import Remainder, Voucher, Write
from orders.models.vouchers import VoucherQuerySet
from orders.references import of_vouchers_meant, vouchers_coded


class SettlementForm(forms.Form):
    """What was on the screen, and which of its warnings were ticked."""

    seen_cents = forms.IntegerField()
    seen_credit_cents = forms.IntegerField(required=False)
    explained_cents = forms.IntegerField(required=False)
    checked = forms.MultipleChoiceField(required=False, choices=Caution.choices)
    is_checked_by_hand = forms.BooleanField(required=False)
    is_paid_elsewhere = forms.BooleanField(required=False)

    def clean_seen_credit_cents(self) -> int:
        return self.cleaned_data["seen_credit_cents"] or 0

    def clean_explained_cents(self) -> int:
        return self.cleaned_data["explained_cents"] or 0


class ShopSettlementForm(SettlementForm):
    seen_money_cents = forms.IntegerField()
    is_checked_by_hand = None  # type: ignore[assignment]  # Nothing is sent to a shop that cannot be read.


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason, which the customer will read"), widget=forms.Textarea(attrs={"rows": 2})
    )

    def clean_reason(self) -> str:
        try:
            return checked_text(self.cleaned_data["reason"], MAX_REASON_CHARACTERS)
        except InvalidText as error:
            raise forms.ValidationError(str(error)) from None


class StageFilter(WorkFirstFilter):
    title = _("state")
    parameter_name = "stage"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [
            ("open", _("In progress")),
            ("to_settle", _("To settle")),
            ("awaiting_parcel", _("Awaiting the parcel")),
            ("all", _("All")),
            ("trials", _("Trials")),
        ]

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet[Voucher]:
        # A trial's vouchers are copies, so only their own codes find them among the real ones.
        is_listed = ~OF_A_TRIAL | Q(pk__in=vouchers_coded(sought_in(self.request)))
        vouchers: VoucherQuerySet = queryset.filter(OF_A_TRIAL if self.value() == "trials" else is_listed)
        stages = {
            "open": vouchers.unsettled,
            "to_settle": vouchers.to_settle,
            "awaiting_parcel": vouchers.awaiting_parcel,
        }
        return stages.get(self.value(), vouchers.all)()


class VoucherAdmin(SearchesByIndex, PageAdmin):
    list_title = _("Return vouchers")
    list_display = ["code", "customer", "amount", "chosen", "standing"]
    list_filter = [StageFilter, "remedy", "reason"]
    list_select_related = ["customer"]
    search_fields = ["code", "credit_code", "order__number", "customer__email", "customer__name"]
    search_help_text = _("Scan or type a code, or search by order or customer.")
    routes = {"receipt": "<int:object_id>/receipt/", "label": "label/"}

    def meant_by(self, typed: str) -> Q:
        return of_vouchers_meant("pk", typed)

    def label_view(self, request: HttpRequest) -> HttpResponse:
        """Its path is the same for every voucher, since only listed paths may receive a large body."""
        require(request, "orders.settle_voucher")
        if request.method != "POST" or not request.GET:
            return redirect("admin:orders_voucher_changelist")
        voucher = self.viewable(request, str(whole_number(request.GET.get("voucher")) or 0))
        guard, form = Guard(request, _subject(_with_lines(voucher))), LabelForm(request.POST, request.FILES)
        if not form.is_valid():
            context = {"voucher": voucher, "guard": guard, "label_form": form}
            return self.page(request, "backoffice/label.html", title=_("Return label"), **context)
        try:
            with guard.checked() as may_save:
                if may_save:
                    form.attach_to(guard.row, actor=actor_of(request))
        except VoucherConflict as error:
            messages.warning(request, str(error))
        return redirect("admin:orders_voucher_change", voucher.pk)

    def receipt_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        code = self.viewable(request, str(object_id)).code
        receipt = DecisionReceipt.find(Voucher.objects.all(), code, names_staff=True)
        title = _("Decision receipt")
        return self.page(request, "backoffice/decision_receipt.html", title=title, receipt=receipt)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Voucher]:
        stopped = SettlementStep.objects.filter(voucher=OuterRef("pk"), state=SettlementStep.State.STOPPED)
        vouchers = super().get_queryset(request).prefetch_related("remainders", "lines")
        annotated: QuerySet[Voucher] = vouchers.annotate(is_stopped=Exists(stopped))
        return annotated

    def get_ordering(self, request: HttpRequest) -> list[str]:
        return ["asked_at"] if request.GET.get("stage") == "to_settle" else ["-issued_at"]

    @admin.display(description=_("amount"), ordering="amount_cents")
    def amount(self, voucher: Voucher) -> str:
        return money(voucher.amount_cents, voucher.currency)

    @admin.display(description=_("remedy"), ordering="remedy")
    def chosen(self, voucher: Voucher) -> str:
        wanted = [str(each) for line in voucher.lines.all() for each in line.wanted_variants]
        if not wanted:
            return voucher.get_remedy_display()
        return gettext("Exchange for %(items)s") % {"items": Truncator(", ".join(wanted)).chars(120)}

    @admin.display(description=_("state and legal deadline"), ordering="state")
    def standing(self, voucher: Voucher) -> str:
        is_stopped = voucher.state == Voucher.State.SETTLING and getattr(voucher, "is_stopped", False)
        stage = gettext("To finish in the shop") if is_stopped else _stage(voucher)
        return format_html("{} {}", stage, _deadline(voucher))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        self.require_view(request)
        if found := vouchers_coded(sought_in(request), only_whole=True).first():  # It was scanned or pasted.
            return redirect("admin:orders_voucher_change", found.pk)
        return super().changelist_view(request)

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        voucher, step = self.viewable(request, object_id), request.POST.get("step")
        subject = _subject(_with_lines(voucher))
        receiving = Guard(request, subject, _units_form, is_sent=step == "receive")
        guard = Guard(request, subject, is_sent=step != "receive")
        cancellation = ReasonForm(request.POST if step == "cancel" else None)
        is_paid_elsewhere = "is_paid_elsewhere" in (request.POST or request.GET)
        if request.method == "POST":
            require(request, "orders.settle_voucher")
            tick = ["is_paid_elsewhere"] if is_paid_elsewhere else []  # It must outlive a redirect.
            sent = receiving if step == "receive" else guard
            try:
                if not cancellation.errors and _submit(request, sent, cancellation):
                    return redirect(request.path)
            except settling.OrderNotChecked:
                return redirect(f"{request.path}?{'&'.join(['unchecked', *tick])}")
            except VoucherConflict as error:
                messages.warning(request, str(error))
                return redirect("?".join([request.path, *tick]))
            voucher = guard.row = receiving.row = sent.row
        is_settling = voucher.state == Voucher.State.SETTLING
        return self.page(
            request,
            "backoffice/voucher.html",
            title=voucher.code,
            voucher=voucher,
            sheet=VoucherSheet(voucher, Rules.current()),
            stage=_stage(voucher),
            deadline=_deadline(voucher),
            **_settlement(voucher),
            has_automatic_credit=can_create_credit(voucher),
            is_unchecked="unchecked" in request.GET,
            is_paid_elsewhere=is_paid_elsewhere,
            credit_job=jobs.find(CREDIT_JOB, voucher.pk) if is_settling else None,
            remainders=[
                (each, jobs.find(REMAINDER_JOB, each.pk))
                for each in voucher.remainders.select_related("order")
            ],
            unshipped=[each for each in voucher.lines.all() if each.unshipped_quantity],
            units=receiving.form,
            receiving=receiving,
            guard=guard,
            texts=[reason] if (reason := request.POST.get("reason")) else [],
            cancellation=cancellation,
            label_form=LabelForm(),
        )


def _settlement(voucher: Voucher) -> dict[str, Any]:
    due = due_on(voucher) if voucher.can_be_settled else None
    step = settlement_steps.next_step(voucher)
    return {
        "due": due,
        "shop_writes": writes_for(voucher, due) if due else [],
        "step": step,
        "new_refunds_cents": step and settlement_steps.new_refunds_cents(step),
        "can_try_again": step and connection_for(voucher.order, Write(step.write)),
        "can_cancel": voucher.is_open or settling.can_be_abandoned(voucher),
    }


def _stage(voucher: Voucher) -> str:
    if voucher.owes_a_remainder:
        return gettext("Rest of the credit to issue")
    if voucher.state != Voucher.State.ISSUED:
        return voucher.get_state_display()
    return gettext("Awaiting the parcel") if voucher.needs_parcel else gettext("To settle")


def _deadline(voucher: Voucher) -> str:
    is_owed = voucher.can_be_settled or voucher.state == Voucher.State.SETTLING
    return deadline_badge(voucher.settle_by) if is_owed else ""


def _with_lines(voucher: Voucher) -> Voucher:
    prefetch_related_objects([voucher], Prefetch("lines", voucher.lines.model.objects.select_related("line")))
    return voucher


def _subject(voucher: Voucher) -> Subject:
    history = Entry.objects.filter(chain=f"order:{voucher.order_id}", data__voucher=voucher.pk)
    return Subject(voucher, lambda voucher: _with_lines(lock_voucher(voucher)), history, _facts)


def _facts(voucher: Voucher) -> dict[str, Fact]:
    lines = voucher.lines.all()
    received = [f"{each.received_quantity} × {each.line.name}" for each in lines if each.received_quantity]
    return {
        "state": Fact(_("state"), [voucher.state, voucher.needs_parcel], _stage(voucher)),
        "amount": Fact(_("amount"), voucher.amount_cents, money(voucher.amount_cents, voucher.currency)),
        "fee": Fact(_("Return fee"), voucher.fee_cents, money(voucher.fee_cents, voucher.currency)),
        "label": Fact(_("Return label"), [voucher.has_label, voucher.labelled_at], voucher.label_url),
        "steps": Fact(_("Settlement in the shop"), list(voucher.steps.values_list("state", "may_be_done"))),
        "received": Fact(_("Goods received"), sorted(received), ", ".join(received)),
    }


def _units_form(data: Any, voucher: Voucher) -> UnitsForm:
    lines = [
        (
            each.line,
            each.parcel_quantity,
            each.received_quantity if voucher.received_at else each.parcel_quantity,
        )
        for each in voucher.lines.all()
        if each.parcel_quantity
    ]
    return UnitsForm(data, lines)


def _submit(request: HttpRequest, guard: Guard, cancellation: forms.Form) -> bool:
    """False if the page must come back, with what was typed."""
    seen = SettlementForm(request.POST)
    if request.POST.get("step") == "settle" and seen.is_valid():
        cents, by_hand = seen.cleaned_data["seen_credit_cents"], seen.cleaned_data.pop("is_checked_by_hand")
        settling.check_order(guard.row, credit_cents=cents, is_checked_by_hand=by_hand)
    elif request.POST.get("step") == "settle_in_shop":
        seen = ShopSettlementForm(request.POST)
        if seen.is_valid():
            settling.read_order_again(guard.row)
    with guard.checked() as may_save:
        if may_save:
            _take_step(request, guard.row, guard.form, seen, cancellation)
    return may_save


def _take_step(
    request: HttpRequest, voucher: Voucher, units: UnitsForm, seen: forms.Form, cancellation: forms.Form
) -> None:
    actor, write, is_checked = actor_of(request), request.POST.get("write", ""), "is_checked" in request.POST
    match request.POST.get("step"):
        case "receive":
            receive_goods(voucher, units.quantities, actor=actor)
        case "waive":
            waive_parcel(voucher, actor=actor)
        case "waive_fee":
            waive_fee(voucher, actor=actor)
        case "remove_label":
            remove_label(voucher, actor=actor)
        case "ask_for_parcel":
            ask_for_parcel(voucher, sending_days=Rules.current().sending_days, actor=actor)
        case "settle" if seen.is_valid():
            settling.record_settlement(voucher, **seen.cleaned_data, actor=actor)
        case "settle_in_shop" if seen.is_valid():
            settling.settle_in_shop(voucher, **seen.cleaned_data, actor=actor)
        case "try_again":
            cents = whole_number(request.POST.get("explained_cents")) or 0
            settlement_steps.try_again(
                voucher, write, is_checked=is_checked, explained_cents=cents, actor=actor
            )
        case "look_again":
            settlement_steps.look_again(voucher, write, actor=actor)
        case "step_done":
            is_elsewhere = "is_paid_elsewhere" in request.POST
            settlement_steps.mark_done(voucher, write, is_paid_elsewhere=is_elsewhere, actor=actor)
        case "retry":
            settling.retry_credit(voucher)
        case "made_by_hand":
            settling.record_code_made_by_hand(voucher, actor=actor)
        case "retry_remainder":
            reissue(_remainder(request, voucher))
        case "remainder_made_by_hand":
            finish_remainder(_remainder(request, voucher), actor=actor)
        case "cancel":
            reason, state = cancellation.cleaned_data["reason"], request.POST.get("seen_state", "")
            settling.cancel(voucher, reason, seen_state=state, is_checked=is_checked, actor=actor)
        case _:
            raise PermissionDenied


def _remainder(request: HttpRequest, voucher: Voucher) -> Remainder:
    return get_object_or_404(voucher.remainders.all(), pk=whole_number(request.POST.get("remainder")) or 0)
