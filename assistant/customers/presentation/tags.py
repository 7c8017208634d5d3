"""Template tags for a customer's files and requests, available in every template."""

from django import template

from assistant.conversations.attachments import limits
from assistant.customers.presentation.attachments import AttachedFile, files_about
from assistant.models import Entry, Request
from assistant.tools.kinds import kind_of

register = template.Library()
register.simple_tag(files_about)


@register.simple_tag
def file_of(entry: Entry) -> AttachedFile:
    return AttachedFile.of(entry)


@register.simple_tag
def file_limits() -> dict[str, int]:
    return {
        "file_megabytes": limits.FILE_MEGABYTES,
        "sending_megabytes": limits.SENDING_MEGABYTES,
        "at_once": limits.FILES_AT_ONCE,
    }


@register.filter
def title_for(request: Request) -> str:
    return kind_of(request).title_of(request)


@register.filter
def reason_label(code: str, request: Request) -> str:
    return kind_of(request).reason_label(code)
