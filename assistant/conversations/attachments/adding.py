"""Adds a customer's photos and PDFs to a conversation."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.conversations.attachments import limits
from assistant.conversations.attachments.reading import FileRefused, Reading, read_file
from assistant.conversations.attachments.storing import Refused, check_count, check_room, name_of, store
from assistant.conversations.languages import follow_language
from assistant.conversations.log import lock_to_write_in
from assistant.conversations.messages import await_answer, idempotency_key
from assistant.models import Attachment, Conversation, Entry, Event, Payload
from assistant.plumbing import jobs
from assistant.plumbing.limits.rates import count_files, count_guest_storage
from orders.actors import Actor

GUESTS_FILES_KEPT = timedelta(days=30)

photo_attached = Signal()  # Sent inside the transaction, with the locked conversation.


@dataclass
class Sending:
    """What became of the files that were sent together. One that is refused holds back no other."""

    entries: list[Entry] = field(default_factory=list)
    refused: list[Refused] = field(default_factory=list)


def attach_files(
    conversation: Conversation,
    files: Sequence[UploadedFile],
    *,
    actor: Actor,
    client_id: str = "",
    language: str = "",
    address: str = "",
    is_for_staff: bool = False,
) -> Sending:
    """Store them together, so that they get one answer, and once per `client_id`. Raises if none is kept."""
    if not files:
        raise FileRefused(_("Please choose a file first."))
    check_count(len(files))
    by_key = {
        _key(conversation, client_id or uuid.uuid4().hex, place): file for place, file in enumerate(files)
    }
    sending, readings = Sending(), dict[str, Reading]()
    stored = set(
        conversation.entries.filter(idempotency_key__in=by_key).values_list("idempotency_key", flat=True)
    )
    new = {key: file for key, file in by_key.items() if key not in stored}

    count_files(len(new), conversation.customer_id, conversation.pk, address)  # Refusals cost work too.
    for key, file in new.items():  # Before any lock is taken, since this can take seconds.
        try:
            _check_room(conversation, ahead=len(readings))
            readings[key] = read_file(file)
        except FileRefused as error:
            sending.refused.append(Refused(name_of(file), error))

    with transaction.atomic():
        conversation = lock_to_write_in(conversation)
        follow_language(conversation, "", language)
        for key, file in by_key.items():
            try:
                if entry := conversation.entries.filter(idempotency_key=key).first():
                    sending.entries.append(entry)
                elif key in readings:
                    sending.entries.append(_store(conversation, readings[key], name_of(file), key, actor))
                    await_answer(
                        conversation, sending.entries[-1], address=address, is_for_staff=is_for_staff
                    )
            except FileRefused as error:
                sending.refused.append(Refused(name_of(file), error))
        if any(reading.kind == Attachment.Kind.PHOTO for reading in readings.values()):
            photo_attached.send(Conversation, conversation=conversation)
    if not sending.entries:
        raise type(sending.refused[0].error)("\n".join(each.detail for each in sending.refused))
    return sending


@jobs.chore
def erase_guests_files() -> None:
    """Of those who never proved an address, and have long been silent."""
    silent_since = timezone.now() - GUESTS_FILES_KEPT
    old = Attachment.objects.filter(conversation__customer=None, conversation__active_at__lt=silent_since)
    for payload_id in old.values_list("payload", flat=True)[:500]:
        Payload.objects.filter(pk=payload_id).delete()  # Its file goes with it.


def _store(conversation: Conversation, reading: Reading, name: str, key: str, actor: Actor) -> Entry:
    _check_room(conversation)
    if conversation.customer_id is None:
        count_guest_storage(len(reading.data))
    return store(conversation, reading, name, Event.FILE_ATTACHED, actor=actor, key=key)


def _check_room(conversation: Conversation, ahead: int = 0) -> None:
    limit = limits.FILES_PER_CONVERSATION if conversation.customer_id else limits.FILES_PER_GUEST_CONVERSATION
    check_room(conversation.attachments.filter(is_from_staff=False).count() + ahead, limit)


def _key(conversation: Conversation, client_id: str, place: int) -> str:
    """Unlike any message's, since a client may give a text and its files the same id."""
    return f"file:{idempotency_key(conversation, f'{place}:{client_id}')[:59]}"
