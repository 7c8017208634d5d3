"""The buttons under "Is the matter solved?"."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from assistant.chat.pages import for_visitor, problem
from assistant.conversations.outcomes import TooEarly, give_outcome
from assistant.customers.identity.visitors import Visitor


@require_POST
@for_visitor
def answer(request: HttpRequest, visitor: Visitor, conversation_id: UUID) -> HttpResponse:
    conversation = get_object_or_404(visitor.conversations, pk=conversation_id)
    choice = request.POST.get("answer")
    if choice not in ("yes", "no", "person"):
        return problem(_("Please answer yes or no."), 422)
    try:
        give_outcome(
            conversation, is_solved=choice == "yes", wants_person=choice == "person", actor=visitor.actor
        )
    except TooEarly as error:
        return problem(error, 409)
    return HttpResponse(status=204)
