"""The inbox's three tabs."""

from functools import cached_property

from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest

from assistant.backoffice import live
from assistant.backoffice.deadlines import due_badge
from assistant.backoffice.inbox.rows import Row, fill
from assistant.backoffice.inbox.search import SEARCHED_CONVERSATIONS, matching
from assistant.backoffice.pages import name_of, staff_of
from assistant.backoffice.paging import Page, sought_in
from assistant.backoffice.presence import colleagues_on
from assistant.conversations.queue import AWAITS_REPLY, WITH_STAFF, in_order
from assistant.models import Conversation

MOST_COUNTED = 999
_BEGUN = Q(first_message__isnull=False) | WITH_STAFF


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
                due=due_badge(each.due_by),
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
        return fill(self._rows)

    def _listed(self) -> QuerySet[Conversation]:
        if self.tab == "waiting":
            return in_order(Conversation.objects.filter(AWAITS_REPLY))
        if self.tab == "mine":
            return in_order(Conversation.objects.filter(WITH_STAFF, assignee=self._staff))
        begun = Conversation.objects.filter(_BEGUN)
        return (matching(begun, self.sought) if self.sought else begun).order_by("-active_at")
