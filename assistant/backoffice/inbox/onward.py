"""Goes from one conversation to the next of its list, and says there what was just done."""

import re
import uuid
from dataclasses import dataclass, replace
from datetime import timedelta
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant.backoffice.inbox.selection import Selection
from assistant.backoffice.paging import ROWS
from assistant.backoffice.presence import colleagues_on
from assistant.conversations import triage
from assistant.models import Conversation, Event
from orders.dates import written_moment

ROWS_AHEAD = 500
MOST_SKIPPED = 100
UNDO_SHOWN = timedelta(hours=1)
_QUEUES = ("waiting", "mine")


@dataclass(frozen=True)
class Round:
    """An agent's way through a list. The address holds it, so two tabs of a browser each have their own."""

    selection: Selection
    skipped: tuple[str, ...] = ()  # The start of each id.

    @classmethod
    def of(cls, request: HttpRequest) -> "Round":
        skipped = re.findall("[0-9a-f]{8}", request.GET.get("skipped", ""))
        return cls(Selection.of(request), tuple(skipped[-MOST_SKIPPED:]))

    @property
    def query(self) -> str:
        return _with(self.selection.query, skipped=".".join(self.skipped))

    def address_of(self, conversation_id: uuid.UUID) -> str:
        return reverse("admin:assistant_conversation_change", args=[conversation_id]) + self.query

    def skipping(self, conversation: Conversation) -> "Round":
        return replace(self, skipped=(*self.skipped, conversation.pk.hex[:8]))

    def after(self, current: Conversation, *, is_done: bool) -> uuid.UUID | None:
        """Whoever is done with one goes to the head of the queue, where something urgent may have come.

        Ask before acting, since a reply moves a conversation in its list.
        """
        triage.catch_up()
        selection = self.selection
        listed = selection.conversations().values_list("pk", "assignee_id", "waiting_since")
        rows = list(listed[: selection.page * ROWS + ROWS_AHEAD])
        place = next((at for at, row in enumerate(rows) if row[0] == current.pk), -1)
        if selection.tab not in _QUEUES:
            rows = rows[place + 1 :]
        elif is_done:
            rows = [row for row in rows if row[2]]
        else:
            rows = rows[place + 1 :] + rows[: place + 1]
        free = [
            pk
            for pk, assignee_id, _since in rows
            if pk != current.pk
            and assignee_id in (None, selection.staff.pk)
            and pk.hex[:8] not in self.skipped
        ]
        on_screen = colleagues_on(free[:ROWS_AHEAD], selection.staff)
        return next((pk for pk in free if not on_screen[pk]), None)

    def go_to(self, request: HttpRequest, following: uuid.UUID | None, **just_done: str) -> str:
        """The address of the next conversation, or else of the list."""
        if following:
            address = self.address_of(following)
        else:
            address = replace(self.selection, page=1).url
            messages.info(request, self._ending())
        return _with(address, **just_done)

    def _ending(self) -> str:
        if self.selection.tab not in _QUEUES:
            return _("You have reached the end of this list.")
        listed = self.selection.conversations().values_list("pk", flat=True)[:ROWS_AHEAD]
        if count := sum(pk.hex[:8] in self.skipped for pk in listed):
            return ngettext(
                "%(count)s conversation that you skipped is still in this list.",
                "%(count)s conversations that you skipped are still in this list.",
                count,
            ) % {"count": count}
        return _("That was the last one for you in this list.")


@dataclass(frozen=True)
class JustDone:
    """Read from the log, so that it offers no undo of what has changed since."""

    words: str
    address: str
    undo: str = ""  # The button that this conversation's page has for it.

    @classmethod
    def of(cls, request: HttpRequest) -> "JustDone | None":
        if not re.fullmatch("[0-9a-f]{32}", done := request.GET.get("done", "")):
            return None
        conversation = Conversation.objects.filter(pk=done, erased_at=None).first()
        if conversation is None:
            return None
        steps = (Event.STAFF_REPLIED, Event.CLOSED, Event.SNOOZED, Event.REOPENED, Event.WOKEN)
        own = conversation.entries.filter(event__in=steps, actor_kind="staff", actor_id=request.user.pk)
        last = own.filter(at__gt=timezone.now() - UNDO_SHOWN).last()
        if last is None or last.event in (Event.REOPENED, Event.WOKEN):
            return None
        facts, words, undo = {"name": str(conversation.customer or _("Guest"))}, [], ""
        if "replied" in request.GET:  # An undo does not take the reply back.
            words.append(_("Your reply was sent to %(name)s."))
        if last.event == Event.CLOSED:
            words.append(_("You closed the conversation with %(name)s."))
            undo = "reopen" if conversation.closed_at else ""
        elif last.event == Event.SNOOZED and conversation.is_snoozed and conversation.snoozed_until:
            words.append(_("You snoozed the conversation with %(name)s until %(time)s."))
            facts["time"], undo = written_moment(conversation.snoozed_until), "wake"
        elif last.event == Event.SNOOZED and conversation.is_snoozed:
            words.append(_("You snoozed the conversation with %(name)s until they reply."))
            undo = "wake"
        elif conversation.waiting_since:
            words.append(_("%(name)s is waiting for a reply again."))
        address = Round.of(request).address_of(conversation.pk)
        return cls(" ".join(words) % facts, address, undo) if words else None


def _with(address: str, **values: str) -> str:
    added = urlencode({name: value for name, value in values.items() if value})
    return f"{address}{'&' if '?' in address else '?'}{added}" if added else address
