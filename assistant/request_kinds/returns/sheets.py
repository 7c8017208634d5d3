"""What a voucher says, for its page, its PDF and its mail alike."""

from dataclasses import dataclass

from django.conf import settings
from django.http import HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.customers.presentation.filters import money
from assistant.customers.presentation.progress import voucher_progress
from assistant.customers.presentation.sending import Sending
from assistant.models import Rules
from assistant.tools.kinds import kind_of
from orders.dates import written_date
from orders.models import Remedy, Voucher

Rows = list[tuple[str, str]]


@dataclass(frozen=True)
class VoucherSheet:
    voucher: Voucher
    rules: Rules

    def as_pdf(self) -> bytes:
        # Its library takes most of a second to load, which no process should pay at its start.
        from assistant.request_kinds.returns.voucher_pdf import voucher_pdf  # noqa: PLC0415

        return bytes(voucher_pdf(self))

    def as_download(self) -> HttpResponse:
        disposition = {"Content-Disposition": f'attachment; filename="{self.voucher.code}.pdf"'}
        return HttpResponse(self.as_pdf(), content_type="application/pdf", headers=disposition)

    @property
    def link(self) -> str:
        """Empty if the shop has not said at what address Comptoir is."""
        return settings.PUBLIC_URL and settings.PUBLIC_URL + reverse("chat:voucher", args=[self.voucher.code])

    @property
    def progress(self) -> str:
        return f"{voucher_progress(self.voucher)} {self.voucher.cancel_reason}".strip()

    @property
    def warning(self) -> str:
        return _("This is a trial. It has no value.") if self.voucher.customer.is_trial else ""

    @property
    def facts(self) -> Rows:
        """Those of the page and the PDF, which may go in the parcel."""
        return self.facts_for(packing=True)

    def facts_for(self, *, packing: bool) -> Rows:
        voucher = self.voucher
        request = getattr(voucher, "request", None)
        reason, details = "", []
        if request:
            kind = kind_of(request)
            reason = kind.subtitle(request)
            details = kind.packing_details(request) if packing else kind.details(request)
        steps = voucher.steps.all() if voucher.remedy == Remedy.REPLACEMENT else ()
        return [
            (_("Customer"), str(voucher.customer)),
            (_("Order"), voucher.order.number),
            (_("Issued on"), written_date(timezone.localdate(voucher.issued_at))),
            (_("Reason"), reason or voucher.get_reason_display()),
            (_("Remedy"), voucher.get_remedy_display()),
            *details,
            *((_("Replacement order"), step.order_number) for step in steps if step.order_number),
        ]

    @property
    def sums(self) -> Rows:
        if (voucher := self.voucher).is_goodwill:
            return []
        cents = [
            (str(returned), returned.value_cents) for returned in voucher.lines.all() if returned.quantity
        ]
        request, deducted = getattr(voucher, "request", None), voucher.deducted_cents
        goodwill = min(request.calculation.get("goodwill_cents", 0), max(deducted, 0)) if request else 0
        extras = [
            (_("Delivery"), voucher.shipping_cents),
            (_("Already given as a goodwill gesture"), -goodwill),
            (_("Deducted"), goodwill - deducted),
            (_("Return fee"), -voucher.kept_fee_cents),
        ]
        cents += [(label, amount) for label, amount in extras if amount]
        return [(label, money(amount, voucher.currency)) for label, amount in cents]

    @property
    def amount_label(self) -> str:
        """An exchange's amount is not what the customer gets."""
        request = getattr(self.voucher, "request", None)
        return str(kind_of(request).amount_label) if request else _("Amount")

    @property
    def amount(self) -> str:
        return money(self.voucher.amount_cents, self.voucher.currency)

    @property
    def sending(self) -> Sending | None:
        return Sending(self.voucher, self.rules) if self.voucher.awaits_parcel else None

    @property
    def sending_texts(self) -> Rows:
        """Headings and their texts, for paper and mail."""
        if not (sending := self.sending):
            return []
        return [*sending.rows, *([(_("Return label"), text)] if (text := sending.about_the_label) else [])]
