"""The controls with which an agent assigns, tags, snoozes and reopens the conversation before them."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.backoffice.pages import actor_of, name_of, whole_number
from assistant.conversations import snoozes, teamwork
from assistant.conversations.handover import HandoverConflict
from assistant.conversations.tags import names_in
from assistant.customers.presentation.timeline import Timeline
from assistant.models import Conversation, Event, Rules, Tag
from assistant.plumbing.hours import Schedule

PANEL_BUTTONS = frozenset({"assign", "tag", "untag"})


@dataclass(frozen=True)
class SnoozeChoice:
    label: str
    day: date
    until: datetime

    @property
    def is_day_off(self) -> bool:
        return timezone.localdate(self.until) != self.day


class Team:
    """What the controls show."""

    most_tags, tag_characters = Tag.MOST_ON_A_CONVERSATION, Tag.MAX_CHARACTERS

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._conversation = timeline, timeline.conversation
        own = Conversation.tags.through.objects.filter(conversation=self._conversation, tag=OuterRef("pk"))
        tags = Tag.objects.annotate(is_own=Exists(own))
        self.tags = [tag for tag in tags if tag.is_own]
        self.other_tags = [tag for tag in tags if not tag.is_own]
        self.today, self.last_day = timezone.localdate(), snoozes.last_day()

    def colleagues(self) -> list[tuple[int, str]]:
        """Namesakes are told apart by their logins."""
        staff = list(teamwork.colleagues())
        names = list(map(name_of, staff))
        listed = [
            (each.pk, f"{name} ({each.get_username()})" if names.count(name) > 1 else name)
            for each, name in zip(staff, names, strict=True)
        ]
        return sorted(listed, key=lambda choice: choice[1].casefold())

    def snooze_choices(self) -> list[SnoozeChoice]:
        schedule = Schedule(Rules.current())
        ahead = {_("Tomorrow"): 1, _("Next Monday"): 7 - self.today.weekday(), _("In a week"): 7}
        days = {label: self.today + timedelta(days=count) for label, count in ahead.items()}
        return [SnoozeChoice(label, day, snoozes.opening_on(day, schedule)) for label, day in days.items()]

    @property
    def can_reopen(self) -> bool:
        """Once the customer has gone on with the assistant, it is taken over like any other."""
        if self._conversation.is_with_staff:
            return False
        latest = self._timeline.entries[self._conversation.last_message_position :]
        return any(entry.event in (Event.CLOSED, Event.HANDED_BACK) for entry in latest)


def act(request: HttpRequest, conversation: Conversation) -> bool:
    """False if what was posted is none of these."""
    posted, actor = request.POST, actor_of(request)
    if "assign" in posted:
        seen = whole_number(posted.get("seen"))
        teamwork.assign(conversation, _colleague(posted["assign"]), actor=actor, seen_position=seen)
    elif "tag" in posted:
        teamwork.change_tags(conversation, add=names_in(posted["tag"]) or [""], actor=actor)
    elif "untag" in posted:
        tags = Tag.objects.filter(pk=whole_number(posted["untag"]) or 0)
        teamwork.change_tags(conversation, remove=tags, actor=actor)
    elif "wake" in posted:
        teamwork.wake(conversation, actor=actor)
    elif "reopen" in posted:
        teamwork.reopen(conversation, actor=actor)
    else:
        return False
    return True


def snooze_until(posted: QueryDict) -> datetime | None:
    """The button names a day, the customer's reply, or the fields in which a day was chosen."""
    day, clock = posted.get("snooze", ""), ""
    if day == "reply":
        return None
    if day == "chosen":
        day, clock = posted.get("snooze_day", "").strip(), posted.get("snooze_time", "").strip()
    if not (day or clock):
        raise HandoverConflict(_("Choose the day on which it should come back."))
    try:
        chosen = date.fromisoformat(day) if day else timezone.localdate()
        return snoozes.moment_on(chosen, time.fromisoformat(clock) if clock else None)
    except ValueError:
        raise HandoverConflict(_("This day or time does not exist. Choose one in the calendar.")) from None


def _colleague(posted: str) -> User | None:
    if not posted:
        return None
    if colleague := User.objects.filter(pk=whole_number(posted) or 0).first():
        return colleague
    raise HandoverConflict(_("This colleague cannot reply to customers. Choose someone else."))
