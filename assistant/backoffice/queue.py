"""The approval queue: what is in it, in which order, and what comes next."""

from dataclasses import dataclass
from functools import cached_property

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from assistant import gate
from assistant.backoffice import live
from assistant.backoffice.deadlines import due_badge
from assistant.backoffice.inbox.search import of_customers_named
from assistant.backoffice.pages import name_of, staff_of
from assistant.backoffice.paging import Page, sought_in
from assistant.backoffice.presence import colleagues_on
from assistant.customers.presentation.tags import state_label, title_for
from assistant.models import AWAITS_STAFF, Request, Rules
from assistant.models.requests import DUE, WAITING_ORDER
from assistant.tools.kinds import KINDS
from orders.models import Voucher
from orders.references import of_vouchers_meant
from orders.search import holding

State = Request.State
LOOKED_AHEAD = 25


@dataclass
class Row:
    request: Request
    due: str
    viewers: list[str]

    @property
    def name(self) -> str:
        return name_of_request(self.request)


class Queue:
    tabs = [State.AWAITING_APPROVAL, State.COMPLETED, State.REFUSED]

    def __init__(self, http: HttpRequest) -> None:
        self.sought = sought_in(http)
        asked = http.GET.get("state", "all" if self.sought else "")
        self.state = asked if asked in (*State.values, "all") else State.AWAITING_APPROVAL.value
        listed = self._listed().select_related("customer__trial_of", "order", "rules", "voucher")
        self.page = Page.of(listed, http)
        self.count = Request.objects.filter(AWAITS_STAFF).count()
        viewers = colleagues_on([request.pk for request in self.page.rows], staff_of(http))
        self.rows = [
            Row(request, due_badge(request.due_by), [name_of(staff) for staff in viewers[request.pk]])
            for request in self.page.rows
        ]

    @cached_property
    def for_supervisors(self) -> set[Request]:
        """Read only when the page is drawn."""
        return gate.those_needing_supervisor(self.page.rows)

    @property
    def version(self) -> str:
        rows = [
            (row.request.pk, state_label(row.request), row.request.times_sent, row.due, row.viewers)
            for row in self.rows
        ]
        return live.version_of(self.count, Rules.current().pk, rows)

    def _listed(self) -> QuerySet[Request]:
        if self.state == State.AWAITING_APPROVAL:
            listed = _waiting()
        else:
            listed = Request.objects.order_by("-proposed_at")
            listed = listed if self.state == "all" else listed.filter(state=self.state)
            if self.state == State.COMPLETED:
                listed = listed.exclude(voucher__state__in=Voucher.VOID)
        return listed.filter(_matching(self.sought)) if self.sought else listed


def _matching(sought: str) -> Q:
    number = sought.removeprefix("#")
    # A plain request has no order to be found by. An index holds those alone.
    is_called_so = Q(Q(tool__icontains=sought) | Q(arguments__order_number__icontains=number), is_plain=True)
    is_called_so |= Q(tool__in=[name for name in KINDS if sought.lower() in name])
    return (
        of_customers_named(sought)
        | holding(Request, ["order__number"], number)
        | holding(Request, ["voucher__code"], sought)
        | of_vouchers_meant("voucher", sought)
        | is_called_so
    )


def name_of_request(request: Request) -> str:
    return f"{request.customer} · {request.order or title_for(request)}"


def next_after(request: Request, staff: User) -> Request | None:
    """The next by deadline, then round to the first. It skips what is a colleague's or a supervisor's."""
    others, due = (
        _waiting().exclude(pk=request.pk).select_related("rules"),
        request.decide_by or request.confirmed_at,
    )
    if request.urgent_by:  # Its deadline is no place among the others: start from the first.
        due = None
    # Deadlines often tie, at the end of a working day.
    is_later = Q(due__gt=due) | Q(due=due, confirmed_at__gte=request.confirmed_at) if due else Q()
    is_later |= Q(urgent_by__isnull=False)  # What is urgent comes before all else.
    candidates = [*others.filter(is_later)[:LOOKED_AHEAD], *others[:LOOKED_AHEAD]]
    viewers = colleagues_on([each.pk for each in candidates], staff)
    skips_none = staff.has_perm("assistant.supervise_request") or not staff.has_perm(
        "assistant.decide_request"
    )
    skipped = set() if skips_none else gate.those_needing_supervisor(candidates)
    return next((each for each in candidates if not viewers[each.pk] and each not in skipped), None)


def _waiting() -> QuerySet[Request]:
    return Request.objects.filter(AWAITS_STAFF).alias(due=DUE).order_by(*WAITING_ORDER)
