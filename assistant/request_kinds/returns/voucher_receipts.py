"""A voucher's decision receipt: what was granted, on what arithmetic, under which rules and by whom.

It reads only what is never rewritten: the request as it was granted, the log, and versions of the rules.
The voucher's own amount will not do, since settling a part of it lowers that.
"""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from assistant.customers.presentation.receipts import (
    CONFIRMATIONS,
    RequestReceipt,
    Step,
    ThresholdCheck,
    kept_reason,
)
from assistant.models import Entry, Event
from assistant.request_kinds.returns.receipt_sums import Arithmetic
from assistant.tools.kinds import kind_of
from orders.models import Voucher

LATER_STEPS = 50  # The latest ones. Only a parcel's count, corrected again and again, could exceed it.
_LATER_EVENTS = (
    Event.VOUCHER_RECEIVED,
    Event.RECEIPT_UNDONE,
    Event.VOUCHER_SETTLED,
    Event.SETTLEMENT_UNDONE,
    Event.VOUCHER_CANCELLED,
    Event.VOUCHER_EXPIRED,
    Event.VOUCHER_REINSTATED,
    Event.PARCEL_WAIVED,
    Event.PARCEL_ASKED,
    Event.FEE_WAIVED,
)


@dataclass(frozen=True, kw_only=True)
class DecisionReceipt(RequestReceipt):
    voucher: Voucher

    @classmethod
    def find(cls, vouchers: QuerySet[Voucher], code: str, *, names_staff: bool = False) -> "DecisionReceipt":
        related = vouchers.select_related("order", "customer", "request__rules")
        if voucher := related.filter(code=code, request__isnull=False).first():
            return cls(voucher.request, names_staff, voucher=voucher)
        raise Http404

    @property
    def details(self) -> list[tuple[str, str]]:
        as_granted = copy(self.request)
        as_granted.voucher = None
        return kind_of(as_granted).details(as_granted)

    @cached_property
    def arithmetic(self) -> Arithmetic:
        return Arithmetic.of(self.request, self.voucher)

    @cached_property
    def threshold(self) -> ThresholdCheck | None:
        """Made at confirmation, on the amount of that moment. Approval prices the return again."""
        confirmation = self._first(*CONFIRMATIONS)
        cents = confirmation.data["amount_cents"] if confirmation else self.arithmetic.priced_cents
        fee_cents = confirmation.data.get("fee_cents", 0) if confirmation else 0
        return ThresholdCheck.of(self.request, cents + fee_cents)

    @property
    def reduction_reason(self) -> str:
        return kept_reason(self.request.staff_reason) if self.arithmetic.reduction_cents else ""

    @cached_property
    def steps(self) -> list[Step]:
        if self.voucher.is_goodwill:
            text, reason = (
                _("Granted by our team, as a goodwill gesture."),
                kept_reason(self.request.staff_reason),
            )
            return [replace(self._decision(), text=text, reason=reason)]
        return [self._proposal(), self._choice(), self._decision()]

    @cached_property
    def later_steps(self) -> list[Step]:
        logged = Entry.objects.filter(
            chain_id=f"order:{self.voucher.order_id}", event__in=_LATER_EVENTS, data__voucher=self.voucher.pk
        )
        return [self._later_step(each) for each in reversed(logged.order_by("-position")[:LATER_STEPS])]

    def _choice(self) -> Step:
        entry, at = self._first(*CONFIRMATIONS), self.request.confirmed_at or self.voucher.issued_at
        if entry and entry.actor_kind == "staff":
            text = _("Confirmed by our team for the customer, as a refund: the law's default remedy.")
            return Step("confirmed", at, "staff", text, self._staff_behind(entry))
        text = _("Confirmed by the customer, who chose: %(remedy)s.")
        return Step("confirmed", at, "customer", text % {"remedy": self.voucher.get_remedy_display().lower()})

    def _decision(self) -> Step:
        request = self.request
        if request.decided_at is None:
            return Step("issued", self.voucher.issued_at, "system", _("Issued at once, under the rules."))
        if request.reduced_from_cents:
            name, event, text = "reduced", Event.REQUEST_REDUCED, _("Reduced and approved by our team.")
        else:
            name, event, text = "approved", Event.REQUEST_APPROVED, _("Approved by our team.")
        staff_name = self._staff_name(event, request.decided_by_id)
        reason = "" if request.reduced_from_cents else request.staff_reason  # A reduction's is in the sum.
        return Step(
            name, request.decided_at, "staff", text, staff_name, reason=reason and kept_reason(reason)
        )

    def _later_step(self, entry: Entry) -> Step:
        is_priced = entry.event in (Event.VOUCHER_SETTLED, Event.VOUCHER_REINSTATED, Event.FEE_WAIVED)
        is_restored = entry.data.get("was") == Voucher.State.CANCELLED
        # A voucher that was restored keeps no reason for its cancellation.
        has_reason = entry.event == Event.VOUCHER_CANCELLED and self.voucher.state == Voucher.State.CANCELLED
        return Step(
            entry.event.removeprefix("voucher."),
            entry.at,
            entry.actor_kind,
            _("Cancellation taken back.") if is_restored else f"{entry.get_event_display()}.",
            amount_cents=entry.data["amount_cents"] if is_priced else None,
            reason=kept_reason(self.voucher.cancel_reason) if has_reason else "",
        )
