from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from assistant.actions.conversations import blank_conversation
from assistant.actions.messages import MAX_CLIENT_ID_CHARACTERS, post_message
from assistant.actions.texts import InvalidText, TextTooLong
from assistant.chat.pages import for_customer, problem, render_page
from assistant.presentation.timeline import Timeline
from orders.models import Customer


@require_POST
@for_customer
def start(request: HttpRequest, customer: Customer) -> HttpResponse:
    return redirect("chat:conversation", blank_conversation(customer, get_language()).pk)


@require_GET
@for_customer
def page(request: HttpRequest, customer: Customer, conversation_id: UUID) -> HttpResponse:
    conversation = get_object_or_404(customer.conversations, pk=conversation_id)
    context = {
        "conversation": conversation,
        "timeline": Timeline(conversation),
        "is_guided": settings.MODEL == "guided",
    }
    return render_page(request, customer, "chat/conversation.html", context)


@require_GET
@for_customer
def updates(request: HttpRequest, customer: Customer, conversation_id: UUID) -> HttpResponse:
    """All that follows the page's position: a lost nudge loses nothing, and a second repeats nothing."""
    conversation = get_object_or_404(customer.conversations, pk=conversation_id)
    after = request.GET.get("after", "0")
    if not (after.isascii() and after.isdigit() and len(after) < 10):
        return problem(_("The position must be a whole number."), 400)
    return render(request, "chat/updates.html", {"timeline": Timeline(conversation, int(after))})


@require_POST
@for_customer
def post(request: HttpRequest, customer: Customer, conversation_id: UUID) -> HttpResponse:
    conversation = get_object_or_404(customer.conversations, pk=conversation_id)
    try:
        post_message(
            conversation,
            request.POST.get("text", ""),
            actor=customer.actor,
            client_id=request.POST.get("client_id", "")[:MAX_CLIENT_ID_CHARACTERS],
            language=get_language(),
            address=request.META.get("REMOTE_ADDR", ""),
        )
    except InvalidText as error:
        return problem(error, 413 if isinstance(error, TextTooLong) else 422)
    return HttpResponse(status=202)
