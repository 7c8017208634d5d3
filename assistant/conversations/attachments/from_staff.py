"""The files that go with a reply from staff. They pass a customer's checks, and use up none of their room."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from assistant.conversations.attachments import limits
from assistant.conversations.attachments.reading import FileRefused, Reading, read_file
from assistant.conversations.attachments.storing import Refused, check_count, check_room, name_of, store
from assistant.models import Conversation, Entry, Event
from orders.actors import Actor
from orders.sql import release_connection


class StaffFile(NamedTuple):
    name: str
    reading: Reading


def read_staff_files(files: Sequence[UploadedFile]) -> list[StaffFile]:
    """All or none, since the reply speaks of them. It can take seconds, so call it before any lock."""
    check_count(len(files))
    if sum(file.size or 0 for file in files) > limits.SENDING_MEGABYTES * 1_000_000:
        message = _("These files are over %(limit)s MB together. Send fewer at a time.")
        raise FileRefused(message % {"limit": limits.SENDING_MEGABYTES})
    read, refused = [], []
    for file in files:
        release_connection()
        try:
            reading = read_file(file)
        except FileRefused as error:
            refused.append(Refused(name_of(file), error).detail)
            continue
        # No model reads it, so its text is not kept.
        measures = {name: value for name, value in reading.details.items() if name != "pdf_text"}
        read.append(StaffFile(name_of(file), replace(reading, details=measures)))
    if refused:
        raise FileRefused("\n".join([*refused, _("Nothing was sent.")]))
    return read


def store_staff_files(
    locked: Conversation, reply: Entry, files: Sequence[StaffFile], *, actor: Actor
) -> None:
    for file in files:
        check_room(locked.attachments.filter(is_from_staff=True).count(), limits.FILES_PER_CONVERSATION)
        store(locked, file.reading, file.name, Event.FILE_SENT, actor=actor, data={"reply": reply.position})
