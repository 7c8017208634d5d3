"""What is asked for, as a condition on entries and as the indexes that lead to them."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache, cached_property
from typing import Any

from babel.numbers import get_currency_precision, list_currencies
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from assistant.audit.finding.subjects import Subject, of_customer, subject_of
from assistant.models import ERASED, Entry, Event
from assistant.models.log import ActorKind
from assistant.models.log_keys import data_has, data_is
from orders.actions.erasure import erased_at_address
from orders.models import Customer

DECISIONS = {
    "ran": pgettext_lazy("decision", "Call ran"),
    "proposed": pgettext_lazy("decision", "Proposed to the customer"),
    "declined": pgettext_lazy("decision", "Call declined"),
    "confirmed": pgettext_lazy("decision", "Granted on confirmation"),
    "escalated": pgettext_lazy("decision", "Sent to staff"),
    "approved": pgettext_lazy("decision", "Approved by staff"),
    "reduced": pgettext_lazy("decision", "Reduced by staff"),
    "refused": pgettext_lazy("decision", "Refused by staff"),
}
DECIDING_EVENTS = {
    "confirmed": Event.REQUEST_CONFIRMED,
    "escalated": Event.REQUEST_ESCALATED,
    "approved": Event.REQUEST_APPROVED,
    "reduced": Event.REQUEST_REDUCED,
    "refused": Event.REQUEST_REFUSED,
}
_DECIDED_BY_EVENT = {event.value: name for name, event in DECIDING_EVENTS.items()}
OWN_READINGS = (Event.LOG_VIEWED, Event.ENTRY_VIEWED)
WHOLE_LOG = [Q(actor_kind=kind) for kind in ActorKind.values]
_USUAL_DECIMALS = 2


@dataclass(frozen=True)
class Filters:
    search: str = ""
    customer: Customer | None = None
    actor_kind: str = ""
    staff_id: int | None = None
    event: str = ""
    tool: str = ""
    decision: str = ""
    min_amount: Decimal | None = None
    max_amount: Decimal | None = None
    since: date | None = None
    until: date | None = None
    token_id: int | None = None
    chain: str = ""
    hides_own_readings: bool = False

    @cached_property
    def subject(self) -> Subject | None:
        return subject_of(self.search) if self.search else None

    @property
    def words(self) -> list[str]:
        return self.subject.words if self.subject else []

    @property
    def period(self) -> Q:
        """Whole days, in the shop's time zone."""
        since = Q(at__gte=_midnight(self.since)) if self.since else Q()
        return since & (Q(at__lt=_midnight(self.until + timedelta(days=1))) if self.until else Q())

    @property
    def condition(self) -> Q:
        """Every filter but the period and the words."""
        condition = Q(*(condition for condition, _paths in self._criteria))
        return condition & ~Q(event__in=OWN_READINGS) if self.hides_own_readings else condition

    @property
    def paths(self) -> list[Q]:
        return next((paths for _condition, paths in self._criteria if paths), WHOLE_LOG)

    def as_recorded(self) -> dict[str, Any]:
        """The filters as the log records them. Typed text may be personal, so it goes in erasable content."""
        lasting = ("actor_kind", "staff_id", "event", "decision", "token_id")
        spelled = ("min_amount", "max_amount", "since", "until")
        ids = {name: value for name in lasting if (value := getattr(self, name))}
        ids |= {name: str(value) for name in spelled if (value := getattr(self, name)) is not None}
        customer = self.customer.email if self.customer else ""
        typed = {
            "search": _without_erased_addresses(self.search),
            "customer": customer,
            "tool": self.tool,
            "chain": self.chain,
        }
        about = self.customer.pk if self.customer else self.subject.customer_id if self.subject else None
        content = {name: value for name, value in typed.items() if value}
        return {"customer_id": about, "filters": ids, "content": content}

    @cached_property
    def _criteria(self) -> list[tuple[Q, list[Q]]]:
        """Each condition with its indexed paths, those that leave the fewest entries to read first."""
        subjects = [self.subject, of_customer(self.customer) if self.customer else None]
        criteria = [(each.condition, each.paths) for each in subjects if each and each.paths]
        is_call = self.decision and self.decision not in DECIDING_EVENTS
        candidates = [
            self.chain and _of_chain(self.chain),
            self.token_id and _indexed(data_is("mcp_token", self.token_id)),
            self.decision in DECIDING_EVENTS and _indexed(Q(event=DECIDING_EVENTS[self.decision])),
            self.decision == "declined" and _indexed(data_is("decision", "declined")),
            self.staff_id and _indexed(Q(actor_kind="staff", actor_id=self.staff_id)),
            self.event not in ("", Event.TOOL_CALLED) and _indexed(Q(event=self.event)),
            self.tool and _indexed(data_is("tool", self.tool)),
            (self.min_amount, self.max_amount) != (None, None) and self._of_amounts(),
            (is_call or self.event == Event.TOOL_CALLED) and _indexed(Q(event=Event.TOOL_CALLED)),
            is_call and (data_is("decision", self.decision), []),
            self.actor_kind and _indexed(Q(actor_kind=self.actor_kind)),
        ]
        return criteria + [each for each in candidates if isinstance(each, tuple)]

    def _of_amounts(self) -> tuple[Q, list[Q]]:
        """Amounts are compared in their own currency, as written: 100 is 100.00 EUR, and 100 JPY."""
        unusual = _currencies_by_unusual_decimals()
        is_unusual = data_is("currency", *(code for codes in unusual.values() for code in codes))
        within = ~is_unusual & self._cents_within(_USUAL_DECIMALS)
        for decimals, codes in unusual.items():
            within |= data_is("currency", *codes) & self._cents_within(decimals)
        return data_has("amount_cents") & within, [data_has("amount_cents")]

    def _cents_within(self, decimals: int) -> Q:
        within = Q()
        if self.min_amount is not None:
            within &= Q(data__amount_cents__gte=math.ceil(self.min_amount.scaleb(decimals)))
        if self.max_amount is not None:
            within &= Q(data__amount_cents__lte=math.floor(self.max_amount.scaleb(decimals)))
        return within


def decision_of(entry: Entry) -> str:
    """The key in `DECISIONS` under which it is found, if any."""
    return str(entry.data.get("decision") or _DECIDED_BY_EVENT.get(entry.event, ""))


def _indexed(condition: Q) -> tuple[Q, list[Q]]:
    return condition, [condition]


def _of_chain(key: str) -> tuple[Q, list[Q]]:
    """A reader's chain grows with the log, and only their own entries are on it."""
    kind, _colon, number = key.partition(":")
    if kind == "staff" and number.isdecimal() and len(number) < 19:
        return Q(chain_id=key), [Q(actor_kind="staff", actor_id=int(number))]
    return _indexed(Q(chain_id=key))


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), timezone.get_default_timezone())


@cache
def _currencies_by_unusual_decimals() -> dict[int, list[str]]:
    found = defaultdict(list)
    for code in sorted(list_currencies()):
        if (decimals := get_currency_precision(code)) != _USUAL_DECIMALS:
            found[decimals].append(code)
    return found


def _without_erased_addresses(search: str) -> str:
    """Checking that an erasure worked must not store the address again."""
    return re.sub(
        r"""[^\s"'<>,;]+@[^\s"'<>,;]+""",
        lambda found: ERASED if erased_at_address(found[0]).exists() else found[0],
        search,
    )
