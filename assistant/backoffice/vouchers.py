"""The list of vouchers, and the addresses of their pages. The work on one is in `returns_desk`."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.edits.guard import Guard
from assistant.backoffice.labels import LabelForm
from assistant.backoffice.list_filters import WorkFirstFilter
from assistant.backoffice.pages import PageAdmin, actor_of, require, whole_number
from assistant.backoffice.paging import sought_in
from assistant.backoffice.returns_desk.page import VoucherPage
from assistant.backoffice.returns_desk.standing import deadline_of, stage_of, subject_of
from assistant.backoffice.telling import how_told
from assistant.backoffice.work import OF_A_TRIAL
from assistant.customers.presentation.filters import money
from assistant.models import SettlementStep
from assistant.request_kinds.returns.voucher_receipts import DecisionReceipt
from orders.actions.settlements import (
    VoucherConflict,
)
from orders.admin import SearchesByIndex
from orders.models import Voucher
from orders.models.vouchers import VoucherQuerySet
from orders.references import of_vouchers_meant, vouchers_coded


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
        guard, form = Guard(request, subject_of(voucher)), LabelForm(request.POST, request.FILES)
        if not form.is_valid():
            context = {"voucher": voucher, "guard": guard, "label_form": form, "told": how_told(voucher)}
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
        stage = gettext("To finish in the shop") if is_stopped else stage_of(voucher)
        return format_html("{} {}", stage, deadline_of(voucher))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        self.require_view(request)
        if found := vouchers_coded(sought_in(request), only_whole=True).first():  # It was scanned or pasted.
            return redirect("admin:orders_voucher_change", found.pk)
        return super().changelist_view(request)

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        desk = VoucherPage(request, self.viewable(request, object_id))
        if request.method == "POST" and (address := desk.submit()):
            return redirect(address)
        return self.page(request, "backoffice/voucher.html", **desk.context())
