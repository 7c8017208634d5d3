"""Names, counts and stores a file, whoever sent it."""

import hashlib
import unicodedata
from dataclasses import dataclass

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from assistant import Json
from assistant.conversations.attachments import limits
from assistant.conversations.attachments.reading import FileRefused, FileTooLarge, Reading
from assistant.conversations.log import append
from assistant.language.card_numbers import mask_card_numbers
from assistant.models import Attachment, Conversation, Entry, Event
from orders.actors import Actor
from orders.characters import storable


@dataclass(frozen=True)
class Refused:
    name: str
    error: FileRefused

    @property
    def detail(self) -> str:
        return _("%(name)s: %(cause)s") % {"name": self.name, "cause": self.error}


def check_count(count: int) -> None:
    if count > limits.FILES_AT_ONCE:
        raise FileTooLarge(
            _("Please send at most %(limit)s files at a time.") % {"limit": limits.FILES_AT_ONCE}
        )


def check_room(held: int, limit: int) -> None:
    if held >= limit:
        raise FileRefused(_("This conversation has reached its limit of %(limit)s files.") % {"limit": limit})


def store(
    locked: Conversation,
    reading: Reading,
    name: str,
    event: Event,
    *,
    actor: Actor,
    key: str = "",
    data: Json | None = None,
) -> Entry:
    attachment = Attachment(
        conversation=locked,
        kind=reading.kind,
        is_from_staff=event == Event.FILE_SENT,
        data=reading.data,
        thumbnail=reading.thumbnail,
    )
    # The digest puts the file under the entry's seal.
    content = {
        "text": name,
        "size_bytes": len(reading.data),
        "sha256": hashlib.sha256(reading.data).hexdigest(),
    }
    content |= reading.details
    if text := reading.details.get("pdf_text"):
        content["pdf_text"] = mask_card_numbers(storable(text))
    data = {"attachment": str(attachment.pk), "kind": reading.kind.value, **(data or {})}
    entry = append(locked, event, actor=actor, idempotency_key=key, data=data, content=content)
    attachment.payload_id = entry.pk
    attachment.save(force_insert=True)
    return entry


def name_of(file: UploadedFile) -> str:
    """Django has dropped its folders, and characters that do not print, such as those that reverse text."""
    name = mask_card_numbers(unicodedata.normalize("NFC", file.name or ""))
    if len(name) > limits.NAME_CHARACTERS:
        return f"{name[: limits.NAME_CHARACTERS - 11]}…{name[-10:]}"
    return name
