"""Which of the inbox's lists an address asks for: a tab or a search, and the filters on it."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from assistant.backoffice.inbox.search import matching
from assistant.backoffice.pages import staff_of, whole_number
from assistant.backoffice.paging import page_number_in, sought_in
from assistant.models import Conversation, Tag, Topic
from assistant.models.queue_order import AWAITS_REPLY, QUEUE_ORDER, SNOOZED, WITH_STAFF

TABS = ("waiting", "mine", "snoozed", "all")
_BEGUN = Q(first_message__isnull=False) | WITH_STAFF


@dataclass(frozen=True)
class Selection:
    """A conversation's page has its list's query string, so it knows what is next and the way back."""

    staff: User
    tab: str = "waiting"
    sought: str = ""
    topic: Topic | None = None
    assignee: User | None = None
    is_unassigned: bool = False
    tag: Tag | None = None
    page: int = 1

    @classmethod
    def of(cls, request: HttpRequest) -> "Selection":
        """Whatever names no tab, topic, colleague or tag is left out. A search looks in every tab."""
        asked, staff, sought = request.GET, staff_of(request), sought_in(request)
        tab, topic, who = (asked.get(name, "") for name in ("tab", "topic", "assignee"))
        assignee = staff if who == "me" else None
        if colleague_id := whole_number(who):
            assignee = User.objects.filter(pk=colleague_id, is_staff=True).first()
        tag_id = whole_number(asked.get("tag"))
        return cls(
            staff,
            tab="all" if sought else tab if tab in TABS else "waiting",
            sought=sought,
            topic=Topic(topic) if topic in Topic.values else None,
            assignee=assignee,
            is_unassigned=who == "nobody",
            tag=Tag.objects.filter(pk=tag_id).first() if tag_id else None,
            page=page_number_in(request),
        )

    @property
    def filters(self) -> dict[str, str]:
        """Those in force, as the query string has them."""
        who = "nobody" if self.is_unassigned else self.assignee and self.assignee.pk
        named = {
            "topic": self.topic,
            "assignee": "me" if self.assignee == self.staff else who,
            "tag": self.tag and self.tag.pk,
        }
        return {name: str(value) for name, value in named.items() if value}

    @property
    def query(self) -> str:
        """With its "?", to follow the address of the list or of a conversation. The first list has none."""
        where = {"q": self.sought} if self.sought else {"tab": self.tab} if self.tab != "waiting" else {}
        encoded = urlencode(where | self.filters | ({"p": str(self.page)} if self.page > 1 else {}))
        return f"?{encoded}" if encoded else ""

    @property
    def url(self) -> str:
        return reverse("admin:assistant_conversation_changelist") + self.query

    def conversations(self) -> QuerySet[Conversation]:
        """Those of every page, in the list's order."""
        listed = self.filtered().filter(self.condition_of(self.tab))
        if self.tab == "all":
            return (matching(listed, self.sought) if self.sought else listed).order_by("-active_at", "pk")
        if self.tab == "snoozed":
            return listed.order_by(F("snoozed_until").asc(nulls_last=True), "snoozed_at", "pk")
        return listed.order_by(*QUEUE_ORDER)

    def condition_of(self, tab: str) -> Q:
        return {
            "waiting": AWAITS_REPLY,
            "mine": WITH_STAFF & ~SNOOZED & Q(assignee=self.staff),
            "snoozed": WITH_STAFF & SNOOZED,
            "all": _BEGUN,
        }[tab]

    def filtered(self) -> QuerySet[Conversation]:
        """What the filters let through, in any tab."""
        chosen = {"topic": self.topic, "tags": self.tag}
        found = Conversation.objects.filter(**{name: value for name, value in chosen.items() if value})
        if self.assignee or self.is_unassigned:  # What the assistant has is not waiting for an assignee.
            return found.filter(WITH_STAFF, assignee=self.assignee)
        return found
