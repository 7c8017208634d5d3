"""The bar under the inbox's rows: carries out what it posts, then says what was done and what was not."""

from collections.abc import Callable, Collection
from datetime import timedelta
from functools import cached_property
from typing import Any
from uuid import UUID

from django.core import signing
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant import Json
from assistant.backoffice import live
from assistant.backoffice.inbox.bulk import steps
from assistant.backoffice.inbox.bulk.form import MOST_ROWS, BulkForm, Tick
from assistant.backoffice.inbox.lists import Inbox
from assistant.backoffice.inbox.rows import Row
from assistant.backoffice.pages import actor_of, require
from assistant.conversations.handover import HandoverConflict
from assistant.models import Conversation

UNDO_WITHIN = timedelta(hours=1)
_RESULT = "bulk_result"  # In the session until it is shown. It holds ids, and no names.


class Bar:
    most_rows = MOST_ROWS

    def __init__(self, request: HttpRequest, inbox: Inbox) -> None:
        self._request, self._inbox, self._actor = request, inbox, actor_of(request)
        self._signer = signing.TimestampSigner(salt=f"comptoir.undo:{self._actor.id}")

    @cached_property
    def form(self) -> BulkForm:
        posted = self._request.POST if self._request.method == "POST" else None
        return BulkForm(posted, self._inbox.colleagues, self._inbox.tags)

    @cached_property
    def ticked(self) -> dict[UUID, Tick]:
        return {tick.conversation_id: tick for tick in self.form.ticks}

    @property
    def rows(self) -> list[tuple[Row, Tick, Tick]]:
        """Each as it was when ticked, if the form is shown again, and as it is now."""
        drawn = [(row, Tick.of(row.conversation)) for row in self._inbox.rows]
        return [(row, self.ticked.get(now.conversation_id, now), now) for row, now in drawn]

    def submit(self) -> bool:
        """False if the form must be shown again, with its faults."""
        require(self._request, "assistant.reply_conversation")
        if "undo" in self._request.POST:
            self._request.session[_RESULT] = self._undo(self._request.POST["undo"])
        elif self.form.is_valid():
            self._request.session[_RESULT] = self._act(**self.form.cleaned_data)
        else:
            return False
        return True

    @cached_property
    def result(self) -> Json | None:
        """Shown once, and never to a poll."""
        if live.is_poll(self._request) or not (result := self._request.session.pop(_RESULT, None)):
            return None
        refused = Conversation.objects.select_related("customer__trial_of").in_bulk(list(result["refused"]))
        return {**result, "refused": [(each, result["refused"][pk.hex]) for pk, each in refused.items()]}

    def _act(self, action: str, value: Any) -> Json:
        ticks = self.ticked
        memos, refused = _each(
            ticks, lambda each: steps.do(action, value, each, ticks[each.pk], actor=self._actor)
        )
        undo = memos and self._signer.sign_object({"action": action, "memos": memos}, compress=True)
        text = _done("unassign" if action == "assign" and value is None else action, len(memos))
        return {"text": text, "refused": refused, "undo": undo}

    def _undo(self, signed: str) -> Json:
        try:
            done = self._signer.unsign_object(signed, max_age=UNDO_WITHIN)
        except signing.BadSignature:
            return {"text": _("It is too late to undo this here. Tick the rows again."), "refused": {}}
        memos = done["memos"]
        undone, refused = _each(memos, lambda each: steps.undo(each, memos[each.pk.hex], actor=self._actor))
        count = len(undone)
        text = ngettext("Undone for %(count)s conversation.", "Undone for %(count)s conversations.", count)
        return {
            "text": text % {"count": count} if count else _("Nothing was changed."),
            "refused": refused,
            "may_have_been_read": count and done["action"] == "close",
        }


def _each(
    ids: Collection[UUID] | Collection[str], act: Callable[[Conversation], Any]
) -> tuple[Json, dict[str, str]]:
    """Each in a transaction of its own, so that one refusal stops no other, and no locks pile up."""
    done, refused = {}, {}
    for conversation in Conversation.objects.filter(pk__in=list(ids)):
        try:
            done[conversation.pk.hex] = act(conversation)
        except HandoverConflict as refusal:
            refused[conversation.pk.hex] = str(refusal)
    return done, refused


def _done(action: str, count: int) -> str:
    if not count:
        return _("Nothing was changed.")
    snoozed = ngettext("%(count)s conversation snoozed.", "%(count)s conversations snoozed.", count)
    sentences = {
        "assign": ngettext("%(count)s conversation assigned.", "%(count)s conversations assigned.", count),
        "unassign": ngettext(
            "%(count)s conversation unassigned.", "%(count)s conversations unassigned.", count
        ),
        "add_tag": ngettext("%(count)s conversation tagged.", "%(count)s conversations tagged.", count),
        "remove_tag": ngettext(
            "Tag removed from %(count)s conversation.", "Tag removed from %(count)s conversations.", count
        ),
        "set_topic": ngettext(
            "Topic set on %(count)s conversation.", "Topic set on %(count)s conversations.", count
        ),
        "snooze": snoozed,
        "await_reply": snoozed,
        "wake": ngettext("%(count)s conversation woken.", "%(count)s conversations woken.", count),
        "close": ngettext("%(count)s conversation closed.", "%(count)s conversations closed.", count),
        "reopen": ngettext("%(count)s conversation reopened.", "%(count)s conversations reopened.", count),
    }
    return sentences[action] % {"count": count}
