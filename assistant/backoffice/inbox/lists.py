"""One page of the inbox, with its tabs' counts and its filters."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Q, prefetch_related_objects
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from assistant.backoffice import live
from assistant.backoffice.deadlines import due_badge
from assistant.backoffice.inbox.rows import Row, fill
from assistant.backoffice.inbox.search import SEARCHED_CONVERSATIONS
from assistant.backoffice.inbox.selection import TABS, Selection
from assistant.backoffice.pages import name_of
from assistant.backoffice.paging import Page
from assistant.backoffice.presence import colleagues_on
from assistant.conversations import teamwork, triage
from assistant.conversations.standings import Standing
from assistant.models import Tag, Topic
from assistant.models.queue_order import WITH_STAFF

MOST_COUNTED = 999
MOST_COUNTED_WHEN_FILTERED = 99  # Under "All", where a filter may have to pass over many rows for each.


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    is_current: bool = False
    count: str = ""


class Inbox:
    searched_conversations = SEARCHED_CONVERSATIONS
    topics = Topic.choices

    def __init__(self, request: HttpRequest) -> None:
        self.selection = selection = Selection.of(request)
        self._staff, self.sought, self.tab = selection.staff, selection.sought, selection.tab
        triage.catch_up(Q() if self.tab == "all" else WITH_STAFF)
        self.page = Page.of(selection.conversations().select_related("assignee", "order"), request)
        prefetch_related_objects(self.page.rows, "tags")
        self._most = MOST_COUNTED_WHEN_FILTERED if selection.filters else MOST_COUNTED
        counted = {tab: Count("pk", filter=selection.condition_of(tab)) for tab in TABS if tab != "all"}
        self.counts = selection.filtered().filter(WITH_STAFF).aggregate(**counted)
        begun = selection.filtered().filter(selection.condition_of("all"))
        self.counts["all"] = begun.values("pk")[: self._most + 1].count()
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
        states = [(each.pk, each.active_at, each.triaged_revision, each.urgency) for each in self.page.rows]
        marks = [(Standing.of(each), list(each.tags.all())) for each in self.page.rows]
        return live.version_of(self.selection, self.counts, self.page.has_next, states, marks, self._rows)

    @cached_property
    def rows(self) -> list[Row]:
        return fill(self._rows)

    @property
    def tabs(self) -> dict[str, Link]:
        """Each keeps the filters and ends a search, which is in none of them."""
        labels = {
            "waiting": pgettext("conversations", "Waiting"),
            "mine": pgettext("conversations", "Mine"),
            "snoozed": pgettext("conversations", "Snoozed"),
            "all": pgettext("conversations", "All"),
        }
        counts = {tab: str(count) for tab, count in self.counts.items()}
        if self.counts["all"] > self._most:
            counts["all"] = f"{self._most}+"
        return {
            tab: Link(
                labels[tab],
                replace(self.selection, tab=tab, sought="", page=1).url,
                is_current=tab == self.tab and not self.sought,
                count=counts[tab],
            )
            for tab in TABS
        }

    @property
    def in_force(self) -> list[Link]:
        """The search and each filter, with the list that lacks only that one."""
        chosen, links = replace(self.selection, page=1), []

        def named(name: str, choice: object, **lifted: Any) -> None:
            label = _("%(name)s: %(choice)s") % {"name": name, "choice": choice}
            links.append(Link(label, replace(chosen, **lifted).url))

        if chosen.sought:
            links.append(
                Link(_("Search: %(words)s") % {"words": chosen.sought}, replace(chosen, sought="").url)
            )
        if chosen.topic:
            named(_("Topic"), chosen.topic.label, topic=None)
        if chosen.assignee or chosen.is_unassigned:
            who = name_of(chosen.assignee) if chosen.assignee else _("Nobody")
            named(_("Assigned to"), who, assignee=None, is_unassigned=False)
        if chosen.tag:
            named(_("Tag"), chosen.tag, tag=None)
        return links

    @property
    def unfiltered_url(self) -> str:
        return Selection(self._staff, self.tab).url

    @cached_property
    def colleagues(self) -> list[User]:
        return list(teamwork.colleagues())

    @property
    def assignees(self) -> list[tuple[str, str]]:
        """The filter's choices. The one in force is among them, even if they have left the team."""
        people = dict.fromkeys([*self.colleagues, self.selection.assignee])
        others = [(str(each.pk), name_of(each)) for each in people if each and each != self._staff]
        return [("me", _("Me")), ("nobody", _("Nobody")), *others]

    @cached_property
    def tags(self) -> list[Tag]:
        return list(Tag.objects.all())
