"""A confirmed request's decision receipt: what was asked, under which rules, and who did what and when."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assistant.customers.presentation.cards import RequestCard
from assistant.customers.presentation.promises import shop_name
from assistant.models import ERASED, Entry, Event, Request, Rules

CONFIRMATIONS = (Event.REQUEST_CONFIRMED, Event.REQUEST_ESCALATED)
_SINCE_CONFIRMATION = {
    Event.REQUEST_APPROVED: ("approved", gettext_lazy("Approved by our team.")),
    Event.REQUEST_REDUCED: ("reduced", gettext_lazy("Reduced and approved by our team.")),
    Event.REQUEST_REFUSED: ("refused", gettext_lazy("Refused by our team.")),
    Event.REQUEST_CARRIED_OUT: ("done", gettext_lazy("Carried out.")),
    Event.REQUEST_FOUND_DONE: ("done", gettext_lazy("Marked as done by our team.")),
    Event.REQUEST_LEFT_TO_STAFF: ("reopened", gettext_lazy("It was not done after all, and is to do again.")),
    Event.REQUEST_FAILED: ("not_done", gettext_lazy("It could not be carried out.")),
    Event.REQUEST_CANCELLED: ("cancelled", gettext_lazy("Cancelled before it was carried out.")),
}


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
class ThresholdCheck:
    confirmed_cents: int
    sum_cents: int
    threshold_cents: int
    days: int

    @classmethod
    def of(cls, request: Request, confirmed_cents: int) -> "ThresholdCheck | None":
        """None if the currencies allowed no sum."""
        if "sum_cents" not in (review := request.review):
            return None
        days = request.rules.threshold_days
        return cls(confirmed_cents, review["sum_cents"], review["threshold_cents"], days)

    @property
    def others_cents(self) -> int:
        return self.sum_cents - self.confirmed_cents

    @property
    def is_within(self) -> bool:
        return self.sum_cents <= self.threshold_cents

    @property
    def others_label(self) -> str:
        if not self.days:
            return _("Other granted and waiting requests on this order")
        return ngettext(
            "Waiting requests, and others granted on this order or from the last day",
            "Waiting requests, and others granted on this order or from the last %(days)s days",
            self.days,
        ) % {"days": self.days}


@dataclass(frozen=True)
class RequestReceipt:
    request: Request
    names_staff: bool = False  # As in the chat, customers read "our team", and only the admin adds who.

    @cached_property
    def card(self) -> RequestCard:
        return RequestCard(self.request)

    @cached_property
    def threshold(self) -> ThresholdCheck | None:
        confirmation = self._first(*CONFIRMATIONS)
        return ThresholdCheck.of(
            self.request, confirmation.data.get("amount_cents", 0) if confirmation else 0
        )

    @property
    def shop_name(self) -> str:
        return shop_name(self.request.rules)

    @property
    def time_zone(self) -> str:
        return timezone.get_current_timezone_name()

    @property
    def needed_a_person(self) -> bool:
        return self.request.decided_at is not None

    @cached_property
    def later_rules_version(self) -> int | None:
        """That in force when staff decided, if the rules changed while the request waited."""
        if self.request.decided_at is None:
            return None
        since = Rules.objects.filter(pk__gt=self.request.rules_id, changed_at__lte=self.request.decided_at)
        return since.order_by("pk").values_list("pk", flat=True).last()

    @cached_property
    def steps(self) -> list[Step]:
        steps = [self._proposal()]
        if confirmation := self._first(*CONFIRMATIONS):
            at, by = confirmation.at, confirmation.actor_kind
            text = _("Confirmed by our team.") if by == "staff" else _("Confirmed by the customer.")
            steps.append(Step("confirmed", at, by, text, self._staff_behind(confirmation)))
            if confirmation.event == Event.REQUEST_CONFIRMED:
                steps.append(Step("granted", at, "system", _("Granted at once, under the rules.")))
        for entry in self._entries:
            if entry.event == Event.REQUEST_LEFT_TO_STAFF and entry.actor_kind != "staff":
                continue  # A connector gave up, which changes nothing for the customer.
            if entry.event in _SINCE_CONFIRMATION and not entry.data.get("is_copy"):
                name, wording = _SINCE_CONFIRMATION[Event(entry.event)]
                reason = self._reason_given(entry, name, steps) if entry.actor_kind == "staff" else ""
                staff_name = self._staff_behind(entry)
                steps.append(Step(name, entry.at, entry.actor_kind, str(wording), staff_name, reason=reason))
        return steps

    def _reason_given(self, entry: Entry, name: str, earlier: list[Step]) -> str:
        if name in ("reduced", "refused", "not_done"):
            return kept_reason(self.request.staff_reason)
        reason = str(entry.content.get("staff_reason", ""))  # An approval's stays until another is given.
        return "" if any(step.reason == reason for step in earlier) else reason

    @cached_property
    def _entries(self) -> list[Entry]:
        events = (Event.REQUEST_PROPOSED, Event.CARD_SENT, *CONFIRMATIONS, *_SINCE_CONFIRMATION)
        entries = Entry.objects.filter(request_id=self.request.pk, event__in=events)
        return list(entries.select_related("payload").order_by("pk"))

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
            has_voucher = self.request.voucher_id
            text = (
                _("Items and reason chosen by the customer.")
                if has_voucher
                else _("Filled in by the customer.")
            )
        elif by == "system":
            text = _("Proposed again, since the price had changed.")
        else:
            text = _("Proposed by the AI assistant.")
        return Step("proposed", self.request.proposed_at, by, text, self._staff_behind(entry))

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


def kept_reason(reason: str) -> str:
    """Staff must give a reason, so a blank one has been erased."""
    return _("The reason has been erased.") if reason in ("", ERASED) else reason
