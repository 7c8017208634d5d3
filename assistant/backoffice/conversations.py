"""Conversations that wait for a person, with a box to reply."""

import re
import uuid
from typing import Any

from django.contrib import admin
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from assistant.actions.handover import hand_back, reply_as_staff
from assistant.actions.texts import InvalidText
from assistant.backoffice.pages import PageAdmin, WorkFirstFilter, actor_of, require
from assistant.memory.notes import notes_of
from assistant.memory.switch import is_memory_off
from assistant.models import Conversation, Event
from assistant.presentation.timeline import Timeline


class HolderFilter(WorkFirstFilter):
    title = _("who has it")
    parameter_name = "with"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("staff", _("Staff")), ("assistant", _("Assistant")), ("anyone", _("All"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Conversation]) -> QuerySet[Conversation]:
        if self.value() == "staff":
            return queryset.exclude(handover="")
        begun = queryset.exclude(first_message=None)
        return begun.filter(handover="") if self.value() == "assistant" else begun


class ConversationAdmin(PageAdmin):
    list_title = _("Conversations")
    list_display = ["customer", "opening", "handover", "waiting_since", "active_at"]
    list_filter = [HolderFilter]
    list_select_related = ["customer", "first_message__payload"]
    search_fields = ["customer__email", "customer__name"]

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return [F("waiting_since").asc(nulls_last=True), "-active_at"]

    @admin.display(description=_("first message"))
    def opening(self, conversation: Conversation) -> str:
        return Truncator(conversation.first_message.text).chars(80) if conversation.first_message else ""

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        conversation, error = self.viewable(request, object_id), ""
        if request.method == "POST":
            require(request, "assistant.reply_conversation")
            try:
                _act(request, conversation)
                return redirect(request.path)
            except InvalidText as invalid:
                error = str(invalid)

        timeline = Timeline(conversation)
        if request.GET.get("seen") == str(timeline.position):
            return HttpResponse(status=204)  # The open page asks for news, and there is none.
        customer = conversation.customer
        handoffs = [entry for entry in timeline.entries if entry.event == Event.HANDED_OFF]
        return self.page(
            request,
            "backoffice/conversation.html",
            title=str(conversation),
            conversation=conversation,
            timeline=timeline,
            handoff=handoffs[-1] if handoffs and conversation.is_with_staff else None,
            notes=notes_of(customer) if customer else [],
            is_memory_off=customer and is_memory_off(customer),
            typed=request.POST.get("text", ""),
            error=error,
            client_id=uuid.uuid4(),  # Makes a double click one reply.
        )


def _act(request: HttpRequest, conversation: Conversation) -> None:
    text, is_handing_back = request.POST.get("text", ""), "hand_back" in request.POST
    if text.strip() or not is_handing_back:  # A reply typed before handing back is sent, not lost.
        seen = request.POST.get("seen", "")
        reply_as_staff(
            conversation,
            text,
            actor=actor_of(request),
            seen_position=int(seen) if re.fullmatch("[0-9]{1,9}", seen) else None,
            client_id=request.POST.get("client_id", ""),
        )
    if is_handing_back:
        hand_back(conversation, actor=actor_of(request))
