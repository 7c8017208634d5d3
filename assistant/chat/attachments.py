from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from assistant.chat.pages import for_visitor, in_conversation, problem
from assistant.conversations.attachments.adding import attach_files
from assistant.conversations.attachments.knocking import COME_IN, is_knock
from assistant.customers.identity.visitors import Visitor
from assistant.customers.presentation.attachments import download
from assistant.models import Attachment, Conversation


@require_POST
@in_conversation
def attach(request: HttpRequest, visitor: Visitor, conversation: Conversation) -> HttpResponse:
    if not visitor.may_write_in(conversation):
        return problem(_("You cannot add a file to this conversation."), 403)
    if is_knock(request):
        return HttpResponse(status=COME_IN)
    sending = attach_files(
        conversation,
        request.FILES.getlist("file"),
        actor=visitor.actor,
        client_id=request.POST.get("client_id", ""),
        language=get_language(),
        address=request.META.get("REMOTE_ADDR", ""),
        is_for_staff=visitor.came_by_link,
    )
    return JsonResponse({"detail": "\n".join(each.detail for each in sending.refused)}, status=202)


@require_GET
@for_visitor
def file(
    request: HttpRequest, visitor: Visitor, attachment_id: UUID, is_thumbnail: bool = False
) -> HttpResponse:
    own = Attachment.objects.filter(conversation__in=visitor.conversations, is_taken_back=False)
    return download(own, attachment_id, is_thumbnail=is_thumbnail)
