"""The retention periods, and which rows have outlived each. What is still open never has."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from assistant.models import (
    ERASED,
    AccessToken,
    Attachment,
    Conversation,
    Entry,
    Event,
    Handover,
    Mail,
    Request,
    Rules,
    Visit,
    Withdrawal,
)
from orders.models import Customer, Order, Voucher

MOST_DAYS = 3650
NOTE_VERSIONS = (Event.NOTE_SAVED, Event.NOTE_CORRECTED)
# A message from staff that needed no answer stays with its writer, who has no cause ever to close it.
_UNANSWERED = Q(
    handover=Handover.WRITTEN_FIRST, last_message_position=0, waiting_since=None, snoozed_until=None
)
_IDLE = Q(Q(handover="") | _UNANSWERED, due_at=None)


@dataclass(frozen=True)
class Period:
    name: str
    label: Any
    counted: Any  # From when, and what goes.
    suggested_days: int
    older_than: Callable[[datetime, Rules], QuerySet[Any]]
    least_days: int = 7

    @property
    def field(self) -> str:
        return f"keep_{self.name}_days"

    def days(self, rules: Rules) -> int | None:
        days: int | None = getattr(rules, self.field)
        return days

    def duration(self, rules: Rules) -> str:
        if (days := self.days(rules)) is None:
            return gettext("No set limit")
        return ngettext("%(count)s day", "%(count)s days", days) % {"count": days}

    def due(self, rules: Rules) -> QuerySet[Any]:
        days = self.days(rules)
        rows = self.older_than(timezone.now() - timedelta(days=days or 0), rules)
        return rows if days else rows.none()


def _has_nothing_open(customer: str) -> Q:
    theirs = {"customer": OuterRef(customer)}
    return Q(
        ~Exists(Request.objects.filter(**theirs, state__in=Request.OPEN)),
        ~Exists(Voucher.objects.unsettled().filter(**theirs)),
        ~Exists(Withdrawal.objects.waiting().filter(**theirs)),
    )


def _at_rest() -> QuerySet[Conversation]:
    idle = Conversation.objects.filter(_IDLE, erased_at=None)
    return idle.filter(_has_nothing_open("customer"))


def _conversations(since: datetime, rules: Rules) -> QuerySet[Conversation]:
    return _at_rest().filter(active_at__lt=since)


def _guests(since: datetime, rules: Rules) -> QuerySet[Conversation]:
    return _conversations(since, rules).filter(customer=None)


def _loose_requests(since: datetime, rules: Rules) -> QuerySet[Request]:
    """Made from the withdrawal page, or decided after their conversation was erased."""
    is_loose = Q(conversation=None) | Q(conversation__erased_at__isnull=False)
    ended = Request.objects.filter(is_loose, _has_nothing_open("customer"), proposed_at__lt=since)
    return ended.exclude(decided_at__gte=since).exclude(fingerprint="", staff_reason__in=("", ERASED))


def _loose_entries(since: datetime, rules: Rules) -> QuerySet[Entry]:
    """MCP calls, and the steps of a request that had no conversation."""
    old = Entry.objects.filter(Q(event=Event.TOOL_CALLED) | Q(request_id__isnull=False), at__lt=since)
    loose = old.filter(Q(chain__key__startswith="customer:") | Q(chain__key__startswith="staff:"))
    return loose.filter(_has_nothing_open("customer"), payload__isnull=False)


def _files(since: datetime, rules: Rules) -> QuerySet[Attachment]:
    old = Attachment.objects.filter(conversation__in=_at_rest(), payload__entry__at__lt=since)
    return old.defer("data", "thumbnail")


def _labels(since: datetime, rules: Rules) -> QuerySet[Voucher]:
    return Voucher.objects.filter(labelled_at__lt=since).exclude(pk__in=Voucher.objects.awaiting_parcel())


def _notes(since: datetime, rules: Rules) -> QuerySet[Entry]:
    """Their versions, since those of a deleted note stay in the log."""
    return Entry.objects.filter(event__in=NOTE_VERSIONS, at__lt=since, payload__isnull=False)


def _mails(since: datetime, rules: Rules) -> QuerySet[Mail]:
    """A receipt's row is the shop's proof that it was sent."""
    return Mail.objects.filter(sent_at__lt=since).exclude(kind=Mail.Kind.RECEIPT)


def _customers(since: datetime, rules: Rules) -> QuerySet[Customer]:
    now, theirs = timezone.now(), {"customer": OuterRef("pk")}
    bought_since = timezone.localdate(min(since, now - timedelta(days=31 * rules.guarantee_months)))
    orders = Order.objects.filter(**theirs)
    talking = Q(active_at__gte=since) | ~_IDLE
    usable = Q(expires_at=None) | Q(expires_at__gt=now)
    stated = Withdrawal.objects.filter(Q(stated_at__gte=since) | Q(request=None, handled_at=None))
    signs_of_life: list[QuerySet[Any]] = [
        orders.filter(Q(ordered_on__gte=bought_since) | Q(shipments__delivered_on__gte=bought_since)),
        Conversation.objects.filter(talking, **theirs),
        Request.objects.filter(proposed_at__gte=since, **theirs),
        Voucher.objects.filter(Q(issued_at__gte=since) | Q(settled_at__gte=since), **theirs),
        stated.filter(email=OuterRef("email")),
        Visit.objects.filter(expires_at__gt=now, **theirs),
        AccessToken.objects.filter(usable, revoked_at=None, **theirs),
    ]
    # An import makes old customers today, so their orders date them.
    known = Customer.objects.filter(Q(created_at__lt=since) | Exists(orders), erased_at=None, trial_of=None)
    return known.filter(_has_nothing_open("pk"), *(~Exists(rows) for rows in signs_of_life))


PERIODS = (
    Period(
        "conversations",
        _("Conversations"),
        _("From the last message. Their text and files go; amounts stay."),
        1095,
        _conversations,
    ),
    Period(
        "guests",
        _("Guests' conversations"),
        _("From the last message, if the guest never proved an address."),
        90,
        _guests,
    ),
    Period("files", _("Photos and PDFs"), _("From the day they were sent."), 365, _files),
    Period("notes", _("The assistant's notes"), _("From the day they were last written."), 730, _notes),
    Period("mails", _("The list of mails sent"), _("Receipts of withdrawals stay."), 365, _mails),
    Period(
        "customers",
        _("Inactive customers"),
        _("From the last order, message or return, and never during a guarantee. They are then erased."),
        1095,
        _customers,
        least_days=365,
    ),
)

# What is said outside any conversation has no period of its own: it is kept as long as conversations are.
LOOSE_REQUESTS = replace(PERIODS[0], label=_("Requests outside conversations"), older_than=_loose_requests)
LOOSE_ENTRIES = replace(PERIODS[0], label=_("Tool calls outside conversations"), older_than=_loose_entries)
LABELS = replace(PERIODS[2], label=_("Return labels"), older_than=_labels)  # Kept as long as other files.
SWEEPS = (*PERIODS, LOOSE_REQUESTS, LOOSE_ENTRIES, LABELS)
