"""The inbox's three tabs."""

from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Count, F, Prefetch, Q, QuerySet, prefetch_related_objects
from django.db.models.functions import Coalesce
from django.http import HttpRequest

from assistant.backoffice import live
from assistant.backoffice.deadlines import due_badge
from assistant.backoffice.inbox.search import SEARCHED_CONVERSATIONS, matching
from assistant.backoffice.pages import name_of, staff_of
from assistant.backoffice.paging import Page, sought_in
from assistant.backoffice.presence import colleagues_on
from assistant.backoffice.work import AWAITS_REPLY, WITH_STAFF
from assistant.models import Conversation, Entry
from orders.models import Customer

MOST_COUNTED = 999
_BEGUN = Q(first_message__isnull=False) | WITH_STAFF


@dataclass
class Row:
    conversation: Conversation = field(repr=False)  # Its name would read the customer, for each poll.
    due: str
    assignee: str
    viewers: list[str]
    last_words: str = ""


class Inbox:
    searched_conversations = SEARCHED_CONVERSATIONS
    most_counted = MOST_COUNTED

    def __init__(self, request: HttpRequest) -> None:
        self._staff, self.sought = staff_of(request), sought_in(request)
        tab = "all" if self.sought else request.GET.get("tab", "")
        self.tab = tab if tab in ("mine", "all") else "waiting"
        self.page = Page.of(self._listed().select_related("assignee"), request)
        with_staff = Conversation.objects.filter(WITH_STAFF).aggregate(
            waiting=Count("pk", filter=AWAITS_REPLY), mine=Count("pk", filter=Q(assignee=self._staff))
        )
        self.counts = {**with_staff, "all": Conversation.objects.filter(_BEGUN)[: MOST_COUNTED + 1].count()}
        viewers = colleagues_on([each.pk for each in self.page.rows], self._staff)
        self._rows = [
            Row(
                each,
                due=due_badge(each.reply_by),
                assignee=name_of(each.assignee) if each.assignee else "",
                viewers=[name_of(staff) for staff in viewers[each.pk]],
            )
            for each in self.page.rows
        ]

    @property
    def version(self) -> str:
        states = [(each.pk, each.active_at, each.epoch, each.is_solved) for each in self.page.rows]
        return live.version_of(self.counts, self.page.has_next, states, self._rows)

    @cached_property
    def rows(self) -> list[Row]:
        """With each customer and their last message, which are read only when the page is drawn."""
        prefetch_related_objects(
            self.page.rows, Prefetch("customer", Customer.objects.select_related("trial_of"))
        )
        wanted = Q(pk__in=[])
        for each in self.page.rows:
            wanted |= Q(chain_id=each.chain_key, position=each.last_message_position)
        texts = {each.chain_id: each.text for each in Entry.objects.filter(wanted).select_related("payload")}
        for row in self._rows:
            row.last_words = texts.get(row.conversation.chain_key, "")
        return self._rows

    def _listed(self) -> QuerySet[Conversation]:
        due = Coalesce(F("reply_by"), F("waiting_since")).asc(nulls_last=True)
        by_deadline = due, "waiting_since", "-active_at", "pk"  # Deadlines often tie.
        if self.tab == "waiting":
            return Conversation.objects.filter(AWAITS_REPLY).order_by(*by_deadline)
        if self.tab == "mine":
            return Conversation.objects.filter(WITH_STAFF, assignee=self._staff).order_by(*by_deadline)
        begun = Conversation.objects.filter(_BEGUN)
        return (matching(begun, self.sought) if self.sought else begun).order_by("-active_at")
