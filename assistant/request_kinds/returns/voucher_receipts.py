"""A voucher's decision receipt: what was granted, on what arithmetic, under which rules and by whom.

It reads only what is never rewritten: the request as it was granted, the log, and versions of the rules.
The voucher's own amount will not do, since settling a part of it lowers that.
"""

from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.customers.presentation.promises import shop_name
from assistant.models import ERASED, Entry, Event, Request, Rules
from assistant.request_kinds.returns.receipt_sums import Arithmetic, ThresholdCheck
from assistant.tools.kinds import kind_of
from orders.models import Voucher

LATER_STEPS = 50  # The latest ones. Only a parcel's count, corrected again and again, could exceed it.
_CONFIRMATIONS = (Event.REQUEST_CONFIRMED, Event.REQUEST_ESCALATED)
_LATER_EVENTS = (
    Event.VOUCHER_RECEIVED,
    Event.VOUCHER_SETTLED,
    Event.VOUCHER_CANCELLED,
    Event.VOUCHER_EXPIRED,
    Event.VOUCHER_REINSTATED,
    Event.PARCEL_WAIVED,
    Event.PARCEL_ASKED,
)


@dataclass(frozen=True)
class Step:
    name: str
    at: datetime
    by: str  # customer, assistant, staff, application or system
    text: str
    staff_name: str = ""
    amount_cents: int | None = None
    reason: str = ""


@dataclass(frozen=True)
class DecisionReceipt:
    voucher: Voucher
    request: Request
    names_staff: bool = False  # As in the chat, customers read "our team", and only the admin adds who.

    @classmethod
    def find(cls, vouchers: QuerySet[Voucher], code: str, *, names_staff: bool = False) -> "DecisionReceipt":
        related = vouchers.select_related("order", "customer", "request__rules")
        if voucher := related.filter(code=code, request__isnull=False).first():
            return cls(voucher, voucher.request, names_staff)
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
        confirmation = self._first(*_CONFIRMATIONS)
        cents = confirmation.data["amount_cents"] if confirmation else self.arithmetic.priced_cents
        return ThresholdCheck.of(self.request, cents)

    @property
    def shop_name(self) -> str:
        return shop_name(self.request.rules)

    @property
    def time_zone(self) -> str:
        return timezone.get_current_timezone_name()

    @property
    def needed_a_person(self) -> bool:
        return self.request.decided_at is not None

    @property
    def reduction_reason(self) -> str:
        return _kept(self.request.staff_reason) if self.arithmetic.reduction_cents else ""

    @cached_property
    def later_rules_version(self) -> int | None:
        """That in force when staff decided, if the rules changed while the request waited."""
        if self.request.decided_at is None:
            return None
        since = Rules.objects.filter(pk__gt=self.request.rules_id, changed_at__lte=self.request.decided_at)
        return since.order_by("pk").values_list("pk", flat=True).last()

    @cached_property
    def steps(self) -> list[Step]:
        return [self._proposal(), self._choice(), self._decision()]

    @cached_property
    def later_steps(self) -> list[Step]:
        logged = Entry.objects.filter(
            chain_id=f"order:{self.voucher.order_id}", event__in=_LATER_EVENTS, data__voucher=self.voucher.pk
        )
        return [self._later_step(each) for each in reversed(logged.order_by("-position")[:LATER_STEPS])]

    @cached_property
    def _entries(self) -> list[Entry]:
        events = (Event.REQUEST_PROPOSED, Event.CARD_SENT, *_CONFIRMATIONS)
        return list(Entry.objects.filter(request_id=self.request.pk, event__in=events).order_by("pk"))

    def _first(self, *events: Event) -> Entry | None:
        return next((entry for entry in self._entries if entry.event in events), None)

    def _proposal(self) -> Step:
        entry = self._first(Event.REQUEST_PROPOSED)
        by = entry.actor_kind if entry else "assistant"
        if self._first(Event.CARD_SENT):
            by, text = "application", _("Proposed through an outside application.")
        elif by == "staff" and self.request.conversation_id is None:
            text = _("Prepared by our team, from the customer's statement of withdrawal.")
        elif by == "staff":
            text = _("Proposed by our team.")
        elif by == "customer":
            text = _("Items and reason chosen by the customer.")
        elif by == "system":
            text = _("Proposed again, since the price had changed.")
        else:
            text = _("Proposed by the AI assistant.")
        return Step("proposed", self.request.proposed_at, by, text, self._staff_behind(entry))

    def _choice(self) -> Step:
        entry, at = self._first(*_CONFIRMATIONS), self.request.confirmed_at or self.voucher.issued_at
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
        return Step(name, request.decided_at, "staff", text, self._staff_name(event, request.decided_by_id))

    def _later_step(self, entry: Entry) -> Step:
        is_priced = entry.event in (Event.VOUCHER_SETTLED, Event.VOUCHER_REINSTATED)
        return Step(
            entry.event.removeprefix("voucher."),
            entry.at,
            entry.actor_kind,
            f"{entry.get_event_display()}.",
            amount_cents=entry.data["amount_cents"] if is_priced else None,
            reason=_kept(self.voucher.cancel_reason) if entry.event == Event.VOUCHER_CANCELLED else "",
        )

    def _staff_behind(self, entry: Entry | None) -> str:
        return self._staff_name(entry.event, entry.actor_id) if entry and entry.actor_kind == "staff" else ""

    def _staff_name(self, event: str, staff_id: int | None) -> str:
        """With the account's number, which is what the audit log holds."""
        if not self.names_staff:
            return ""
        if name := self.request.staff_names.get(event):
            return _("%(name)s, account %(id)s") % {"name": name, "id": staff_id}
        if staff := User.objects.filter(pk=staff_id or 0).first():
            name = staff.get_full_name() or staff.get_username()
            return _("Account %(id)s, now named %(name)s") % {"name": name, "id": staff_id}
        return _("Account %(id)s") % {"id": staff_id}


def _kept(reason: str) -> str:
    """Staff must give a reason, so a blank one has been erased."""
    return _("The reason has been erased.") if reason in ("", ERASED) else reason
