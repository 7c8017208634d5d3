"""The form in a conversation's summary, with which staff correct its topic, its order and its urgency."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from assistant.backoffice.inbox.selection import Selection
from assistant.backoffice.pages import PageAdmin, actor_of, require, whole_number
from assistant.conversations.handover import HandoverConflict
from assistant.conversations.triage import Correction, correct_matter


class CorrectionPage(PageAdmin):
    routes = {"correct": "<uuid:object_id>/correct/"}

    def correct_view(self, request: HttpRequest, object_id: UUID) -> HttpResponse:
        conversation = self.viewable(request, str(object_id))
        if request.method == "POST":
            require(request, "assistant.reply_conversation")
            seen = whole_number(request.POST.get("seen"))
            try:
                correction = Correction() if "automatic" in request.POST else _posted(request.POST)
                correct_matter(conversation, correction, actor=actor_of(request), seen_position=seen)
            except HandoverConflict as refusal:
                messages.error(request, str(refusal))
            else:
                back = _("The topic, the order and the urgency are automatic.")
                messages.success(request, _("Your correction is saved.") if correction.data else back)
        page = reverse("admin:assistant_conversation_change", args=[conversation.pk])
        return redirect(page + Selection.of(request).query)


def _posted(form: QueryDict) -> Correction:
    order, urgency = whole_number(form.get("order")), form.get("urgency", "")
    if form.get("order") and order is None:
        raise HandoverConflict(_("Choose one of this customer's own orders."))
    if urgency not in ("", "urgent", "not_urgent"):
        raise HandoverConflict(_("Choose an urgency from the list."))
    return Correction(form.get("topic") or None, order, urgency == "urgent" if urgency else None)
