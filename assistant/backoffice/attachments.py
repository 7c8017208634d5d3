from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from assistant import audit
from assistant.backoffice.pages import actor_of
from assistant.customers.presentation.attachments import download
from assistant.models import Attachment, Conversation, Event


@require_GET
def file(request: HttpRequest, attachment_id: UUID, is_thumbnail: bool = False) -> HttpResponse:
    if not any(request.user.has_perm(f"assistant.view_{name}") for name in ("conversation", "request")):
        raise PermissionDenied
    response = download(Attachment.objects.all(), attachment_id, is_thumbnail=is_thumbnail)
    conversation = Conversation.objects.get(attachments=attachment_id)
    audit.record_reading(
        Event.FILE_VIEWED,
        actor=actor_of(request),
        customer_id=conversation.customer_id,
        conversation=str(conversation.pk),
        attachment="thumbnails" if is_thumbnail else str(attachment_id),  # They load together: one reading.
    )
    return response
