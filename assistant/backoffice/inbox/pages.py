"""The inbox, and the page on which an agent works on one conversation."""

import uuid
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from assistant import audit
from assistant.backoffice import live, presence
from assistant.backoffice.deadlines import due_badge
from assistant.backoffice.inbox import team
from assistant.backoffice.inbox.bulk.bar import Bar
from assistant.backoffice.inbox.corrections import CorrectionPage
from assistant.backoffice.inbox.lists import Inbox
from assistant.backoffice.inbox.onward import JustDone, Round
from assistant.backoffice.inbox.records import records_of
from assistant.backoffice.inbox.saved_replies import replies_for
from assistant.backoffice.inbox.suggestions import suggested_for
from assistant.backoffice.inbox.summary import Summary
from assistant.backoffice.inbox.taking_back import TakingBackPage
from assistant.backoffice.inbox.writing_first import WritingFirstPage, mail_trouble
from assistant.backoffice.pages import actor_of, name_of, require, staff_of, whole_number
from assistant.backoffice.rights.conversations import ErasurePage
from assistant.backoffice.trace.pages import TracePages
from assistant.backoffice.transcripts import StaffTimeline, lengths_of, record_transcript_reading
from assistant.conversations import handover, teamwork, triage
from assistant.conversations.attachments.from_staff import StaffFile, read_staff_files
from assistant.conversations.attachments.reading import FileRefused
from assistant.harness.model_choice import has_language_model
from assistant.models import Conversation
from assistant.plumbing.typed_text import InvalidText


class ConversationAdmin(ErasurePage, TracePages, TakingBackPage, WritingFirstPage, CorrectionPage):
    routes = {
        "next": "<uuid:object_id>/next/",
        **ErasurePage.routes,
        **TracePages.routes,
        **TakingBackPage.routes,
        **WritingFirstPage.routes,
        **CorrectionPage.routes,
    }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Conversation]:
        return Conversation.objects.select_related("customer__trial_of", "assignee", "order")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.require_view(request)
        inbox = Inbox(request)
        bar = Bar(request, inbox)
        if request.method == "POST" and bar.submit():
            return redirect(inbox.selection.url)
        version = "" if inbox.sought else inbox.version  # A search is too costly to repeat every few seconds.
        if version and live.is_shown(request, version):
            return live.no_news()
        shown = {"title": _("Inbox"), "inbox": inbox, "bulk": bar, "just_done": JustDone.of(request)}
        return self.page(request, "backoffice/inbox/list.html", version=version, **shown)

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        conversation, error = self.viewable(request, object_id), ""
        suggested = suggested_for(request, conversation)
        # Without a script, a saved reply is posted only to come back in the box.
        if request.method == "POST" and not (suggested or "saved_reply" in request.POST):
            require(request, "assistant.reply_conversation")
            try:
                return _act_and_go_on(request, conversation)
            except (InvalidText, FileRefused, handover.HandoverConflict) as refusal:
                error = str(refusal)

        triage.bring_up_to_date([conversation])
        viewers = [name_of(each) for each in presence.attend(conversation.pk, staff_of(request))]
        due = due_badge(conversation.due_by)
        # The row was read before the log. With both in the version, a change in between is not missed.
        row = conversation.epoch, conversation.assignee_id, conversation.customer_id, conversation.is_solved
        lengths = lengths_of(conversation.chain_key, audit.customer_chain(conversation.customer_id or 0))
        unmailed = mail_trouble(conversation)
        version = live.version_of(
            row, conversation.snoozed_at, lengths, unmailed, viewers, due, conversation.urgency
        )
        if live.is_shown(request, version):
            return live.no_news()
        record_transcript_reading(request, conversation, "inbox")
        shown = _context(request, conversation) | {"viewers": viewers, "due": due}
        shown |= {"suggested": suggested, "unmailed": unmailed, "has_language_model": has_language_model()}
        shown["team_error" if team.PANEL_BUTTONS & set(request.POST) else "error"] = error
        return self.page(request, "backoffice/inbox/conversation.html", version=version, **shown)

    def next_view(self, request: HttpRequest, object_id: uuid.UUID) -> HttpResponse:
        conversation = self.viewable(request, str(object_id))
        way = Round.of(request).skipping(conversation)
        return redirect(way.go_to(request, way.after(conversation, is_done=False)))


def _context(request: HttpRequest, conversation: Conversation) -> dict[str, Any]:
    timeline, staff = StaffTimeline(conversation), staff_of(request)
    summary, assignee = Summary.of(timeline), conversation.assignee
    return {
        "title": str(conversation.customer or _("Guest")),
        "conversation": conversation,
        "colleague": name_of(assignee) if assignee and assignee != staff else "",
        "timeline": timeline,
        "summary": summary,
        "team": team.Team(timeline),
        "round": Round.of(request),
        "just_done": JustDone.of(request),
        "saved_replies": replies_for(conversation, staff),
        "client_id": uuid.uuid4(),  # Makes a double click one reply.
        **records_of(conversation, summary.orders, staff),
    }


def _act_and_go_on(request: HttpRequest, conversation: Conversation) -> HttpResponse:
    way, posted = Round.of(request), request.POST
    files = read_staff_files(request.FILES.getlist("file"))
    if not ("next" in posted or "snooze" in posted or posted.get("close") == "next"):
        _act(request, conversation, files)
        return redirect(request.path + way.query)
    following = way.after(conversation, is_done=True)
    _act(request, conversation, files)
    has_replied = bool(files or posted.get("text", "").strip())
    address = way.go_to(request, following, done=conversation.pk.hex, replied="1" if has_replied else "")
    if "Sent-By-Script" in request.headers:  # A script would follow a redirect unseen.
        return HttpResponse(status=204, headers={"Go-To": address})
    return redirect(address)


@transaction.atomic
def _act(request: HttpRequest, conversation: Conversation, files: list[StaffFile]) -> None:
    """All or nothing: a last reply is not sent if the conversation cannot be closed after it."""
    posted, actor = request.POST, actor_of(request)
    client_id, seen = posted.get("client_id", ""), whole_number(posted.get("seen"))
    if team.act(request, conversation):
        return None
    if "note" in posted:
        return handover.leave_note(conversation, posted["note"], actor=actor, client_id=client_id)
    if "take_over" in posted:
        handover.take_over(conversation, actor=actor, colleague_id=whole_number(posted["take_over"]))
        return None
    text = posted.get("text", "")
    is_leaving = any(name in posted for name in ("hand_back", "close", "snooze"))
    if text.strip() or files or not is_leaving:  # A reply typed before leaving is sent, not lost.
        handover.reply_as_staff(
            conversation, text, actor=actor, seen_position=seen, client_id=client_id, files=files
        )
    if "close" in posted:
        handover.close(conversation, actor=actor, seen_position=seen or 0)
    elif "snooze" in posted:
        teamwork.snooze(conversation, team.snooze_until(posted), actor=actor, seen_position=seen or 0)
    elif "hand_back" in posted:
        handover.hand_back(conversation, actor=actor)
    return None
