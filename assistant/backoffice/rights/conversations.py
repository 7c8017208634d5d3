"""The page on which an operator erases one conversation."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from assistant.backoffice.pages import PageAdmin, actor_of, require, whole_number
from assistant.backoffice.transcripts import record_transcript_reading
from assistant.customers.rights import free_pages
from assistant.customers.rights.conversations import HasGrown, erase_with_copies, notes_from, requests_in
from assistant.models import Event, Request

QUOTED_MESSAGES = 3


class ErasurePage(PageAdmin):
    routes = {"erase": "<uuid:object_id>/erase/"}

    def erase_view(self, request: HttpRequest, object_id: UUID) -> HttpResponse:
        require(request, "assistant.erase_conversation")
        conversation, error = self.viewable(request, str(object_id)), ""
        # The customer whose erasure listed it, to go on with the others.
        listed_for = whole_number(request.GET.get("for"))
        back = reverse("admin:assistant_conversation_change", args=[object_id])
        if listed_for:
            back = reverse("admin:orders_customer_erase", args=[listed_for])
        if request.method == "POST":
            seen = whole_number(request.POST.get("seen"))
            try:
                erase_with_copies(conversation, actor=actor_of(request), seen_position=seen)
            except HasGrown:
                error = _(
                    "A message has come since you opened this page, so nothing was erased. Read it first."
                )
            else:
                if free_pages.clear_files(rewrite=True):
                    messages.success(request, _("The conversation is erased."))
                else:
                    messages.warning(request, str(free_pages.CONVERSATION_NOT_CLEARED))
                return redirect(back)
        record_transcript_reading(request, conversation, "erasure")
        written = conversation.entries.filter(event=Event.MESSAGE_RECEIVED, payload__isnull=False)
        return self.page(
            request,
            "backoffice/rights/erase_conversation.html",
            title=_("Erase this conversation"),
            conversation=conversation,
            error=error,
            back=back,
            quoted=written[:QUOTED_MESSAGES],
            counts={
                "messages": written.count(),
                "files": conversation.attachments.count(),
                "notes": notes_from(conversation).count(),
            },
            open_requests=requests_in(conversation).filter(state__in=Request.OPEN).select_related("order"),
        )
