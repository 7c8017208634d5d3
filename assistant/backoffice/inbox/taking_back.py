"""The page on which staff take back a message or a file, once told how far it has gone."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from assistant.backoffice.pages import PageAdmin, actor_of, require
from assistant.backoffice.transcripts import record_transcript_reading
from assistant.conversations.taking_back import reach_of, sent_by_staff, take_back, taken_back_from
from assistant.models import Event


class TakingBackPage(PageAdmin):
    routes = {"take_back": "<uuid:object_id>/take-back/<int:position>/"}

    def take_back_view(self, request: HttpRequest, object_id: UUID, position: int) -> HttpResponse:
        conversation = self.viewable(request, str(object_id))
        require(request, "assistant.reply_conversation")
        sent = get_object_or_404(sent_by_staff(conversation), position=position)
        back = redirect("admin:assistant_conversation_change", conversation.pk)
        if request.method == "POST":
            taking = take_back(conversation, position, actor=actor_of(request))
            if taking.data["was_read"] or taking.data["was_mailed"]:
                news = _("It is taken back, but it had reached the customer. Tell them to disregard it.")
                messages.warning(request, news)
            else:
                messages.success(request, _("It is taken back. Nothing shows that the customer saw it."))
            return back
        if conversation.is_erased or position in taken_back_from(conversation):
            return back
        record_transcript_reading(request, conversation, "take_back")
        is_file = sent.event == Event.FILE_SENT
        return self.page(
            request,
            "backoffice/inbox/take_back.html",
            title=_("Take back this file") if is_file else _("Take back this message"),
            conversation=conversation,
            sent=sent,
            is_file=is_file,
            reach=reach_of(sent, conversation),
        )
