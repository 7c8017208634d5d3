"""The chat's page, what it fetches when nudged, and the messages that it posts."""

from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from assistant.chat.openers import openers
from assistant.chat.pages import for_visitor, in_conversation, menu_context, problem, signed_out
from assistant.chat.proofs import Proof
from assistant.conversations.handover import ask_for_a_person
from assistant.conversations.log import blank_conversation, blank_guest_conversation, mark_seen
from assistant.conversations.messages import MAX_CLIENT_ID_CHARACTERS, post_message
from assistant.conversations.outcomes import give_outcome
from assistant.customers.identity.visitors import Visitor
from assistant.customers.presentation.timeline import Timeline
from assistant.customers.presentation.unread import recent
from assistant.models import Conversation, Event


@require_POST
@for_visitor
def start(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    if visitor.came_by_link:
        return signed_out(request)
    return redirect("chat:conversation", blank_for(visitor).pk)


def blank_for(visitor: Visitor) -> Conversation:
    visit = visitor.visit
    if visit and (visitor.customer is None or Conversation.objects.filter(guest=visit.pk).exists()):
        return blank_guest_conversation(visit, get_language())
    assert visitor.customer, "A guest always has a visit."
    return blank_conversation(visitor.customer, get_language())


@require_GET
@in_conversation
def page(request: HttpRequest, visitor: Visitor, conversation: Conversation) -> HttpResponse:
    context = {
        "conversation": conversation,
        "timeline": Timeline(conversation),
        "proof": Proof(visitor, conversation),
        "waiting": _waiting_for_staff(visitor, conversation),
        "openers": openers(conversation),
        "is_guided": settings.MODEL == "guided",
    }
    return render(request, "chat/conversation.html", menu_context(visitor) | context)


@require_GET
@in_conversation
def updates(request: HttpRequest, visitor: Visitor, conversation: Conversation) -> HttpResponse:
    """All that follows the page's position: a lost nudge loses nothing, and a second repeats nothing."""
    after = _position(request.GET.get("after", "0"))
    if after is None:
        return problem(_("The position must be a whole number."), 400)
    timeline = Timeline(conversation, after)
    events = {entry.event for entry in timeline.entries}
    context: dict[str, object] = {"timeline": timeline, "conversation": conversation, "visitor": visitor}
    if not events:  # An idle page asks twice a minute, which is often enough.
        context |= {"is_idle": True, "waiting": _waiting_for_staff(visitor, conversation)}
    if events & Proof.REDRAWN_AFTER:
        context["proof"] = Proof(visitor, conversation)
    if Event.GUEST_VERIFIED in events:
        context |= menu_context(visitor)
    return render(request, "chat/updates.html", context)


@require_POST
@for_visitor
def seen(request: HttpRequest, visitor: Visitor, conversation_id: UUID) -> HttpResponse:
    position = _position(request.POST.get("position", ""))
    if position is None:
        return problem(_("The position must be a whole number."), 400)
    mark_seen(get_object_or_404(visitor.conversations, pk=conversation_id), position)
    return HttpResponse(status=204)


@require_POST
@in_conversation
def post(request: HttpRequest, visitor: Visitor, conversation: Conversation) -> HttpResponse:
    if not visitor.may_write_in(conversation):
        return problem(_("Please confirm your e-mail address first."), 403)
    post_message(
        conversation,
        request.POST.get("text", ""),
        actor=visitor.actor,
        client_id=request.POST.get("client_id", "")[:MAX_CLIENT_ID_CHARACTERS],
        language=get_language(),
        address=request.META.get("REMOTE_ADDR", ""),
        is_for_staff=visitor.came_by_link,
        is_editing="is_editing" in request.POST,
    )
    return HttpResponse(status=202)


@require_POST
@in_conversation
def person(request: HttpRequest, visitor: Visitor, conversation: Conversation) -> HttpResponse:
    ask_for_a_person(conversation, actor=visitor.actor, address=request.META.get("REMOTE_ADDR", ""))
    return HttpResponse(status=204)


def _waiting_for_staff(visitor: Visitor, shown: Conversation) -> Conversation | None:
    """Another conversation of theirs that staff have."""
    theirs = recent(visitor.conversations).exclude(pk=shown.pk).exclude(handover="")
    return theirs.order_by("active_at").last()


def _position(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else None


@require_POST
@in_conversation
def outcome(request: HttpRequest, visitor: Visitor, conversation: Conversation) -> HttpResponse:
    choice = request.POST.get("answer")  # To "Is the matter solved?"
    if choice not in ("yes", "no", "person"):
        return problem(_("Please answer yes or no."), 422)
    give_outcome(
        conversation, is_solved=choice == "yes", wants_person=choice == "person", actor=visitor.actor
    )
    return HttpResponse(status=204)
