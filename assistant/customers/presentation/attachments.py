"""A conversation's files, as pages list them and as they are downloaded."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import NAMESPACE_URL, UUID, uuid5

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from assistant.gate.requests import conversations_showing
from assistant.models import Attachment, Conversation, Entry, Event, Request
from orders.models import Voucher

FILE_EVENTS = (Event.FILE_ATTACHED, Event.FILE_SENT)
_PHOTO_OR_PDF_ENDING = re.compile(r"\.(?:jpe?g|png|webp|hei[cf]|pdf)$", re.IGNORECASE)


@dataclass(frozen=True)
class AttachedFile:
    id: UUID
    kind: str
    name: str
    at: datetime
    size_bytes: int
    width: int | None
    height: int | None
    pages: int | None
    sender: str

    @classmethod
    def of(cls, entry: Entry) -> "AttachedFile":
        content = entry.content
        width, height, pages = (content.get(name) for name in ("width", "height", "pages"))
        size = content["size_bytes"]
        sender = "staff" if entry.event == Event.FILE_SENT else "customer"
        key, kind = UUID(entry.data["attachment"]), entry.data["kind"]
        return cls(key, kind, entry.text, entry.at, size, width, height, pages, sender)

    @classmethod
    def of_label(cls, voucher: Voucher, size_bytes: int) -> "AttachedFile":
        name, at = f"label-{voucher.code}.{voucher.label_ending}", voucher.labelled_at or voucher.issued_at
        kind = Attachment.Kind.PDF if voucher.label_ending == "pdf" else Attachment.Kind.PHOTO
        return cls(uuid5(NAMESPACE_URL, name), kind, name, at, size_bytes, None, None, None, "staff")

    @property
    def is_photo(self) -> bool:
        return self.kind == Attachment.Kind.PHOTO

    @property
    def download_name(self) -> str:
        """It ends as its bytes say, so that no "invoice.exe" is saved under that name."""
        return _PHOTO_OR_PDF_ENDING.sub("", self.name) + (".jpg" if self.is_photo else ".pdf")


def files_in(entries: Iterable[Entry]) -> list[AttachedFile]:
    return [AttachedFile.of(each) for each in entries if each.event in FILE_EVENTS and not each.is_erased]


def files_about(conversation: Conversation | None, request: Request | None) -> list[AttachedFile]:
    """The customer's own, from this conversation and from all that show the request. The newest is first."""
    conversations = [
        *([conversation] if conversation else []),
        *(conversations_showing(request) if request else []),
    ]
    entries = Entry.objects.filter(
        chain_id__in=[each.chain_key for each in conversations], event=Event.FILE_ATTACHED
    )
    return files_in(entries.select_related("payload").order_by("-pk"))


def download(
    allowed: QuerySet[Attachment], attachment_id: UUID, *, is_thumbnail: bool = False
) -> HttpResponse:
    """A photo is our own JPEG, and is shown. A PDF is as a stranger made it, so it is only saved."""
    if is_thumbnail:
        allowed = allowed.filter(kind=Attachment.Kind.PHOTO).defer("data")
    attachment = get_object_or_404(allowed.select_related("payload__entry"), pk=attachment_id)
    file = AttachedFile.of(attachment.payload.entry)
    return HttpResponse(
        bytes(attachment.thumbnail if is_thumbnail else attachment.data),
        content_type="image/jpeg" if file.is_photo else "application/pdf",
        headers={
            "Content-Disposition": content_disposition_header(not file.is_photo, file.download_name),
            "Cache-Control": "private, no-store",
            "X-Content-Type-Options": "nosniff",
        },
    )
