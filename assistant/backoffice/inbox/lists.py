"""The inbox's three tabs."""

from functools import cached_property

from django.db.models import Count
from django.http import HttpRequest

from assistant.backoffice import live
from assistant.backoffice.deadlines import due_badge
from assistant.backoffice.inbox.rows import Row, fill
from assistant.backoffice.inbox.search import SEARCHED_CONVERSATIONS
from assistant.backoffice.inbox.selection import Selection
from assistant.backoffice.pages import name_of
from assistant.backoffice.paging import Page
from assistant.backoffice.presence import colleagues_on
from assistant.conversations.queue import WITH_STAFF

MOST_COUNTED = 999


class Inbox:
    searched_conversations = SEARCHED_CONVERSATIONS
    most_counted = MOST_COUNTED

    def __init__(self, request: HttpRequest) -> None:
        self.selection = selection = Selection.of(request)
        self._staff, self.sought, self.tab = selection.staff, selection.sought, selection.tab
        self.page = Page.of(selection.conversations().select_related("assignee"), request)
        counted = {tab: Count("pk", filter=selection.condition_of(tab)) for tab in ("waiting", "mine")}
        self.counts = selection.filtered().filter(WITH_STAFF).aggregate(**counted)
        self.counts["all"] = (
            selection.filtered().filter(selection.condition_of("all"))[: MOST_COUNTED + 1].count()
        )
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
