"""What staff send to a customer: words, files, or both."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from assistant import Json
from assistant.conversations.attachments.from_staff import StaffFile, store_staff_files
from assistant.conversations.log import append
from assistant.conversations.messages import MAX_MESSAGE_CHARACTERS, idempotency_key
from assistant.conversations.saved_replies import refuse_if_unfilled
from assistant.conversations.snoozes import wait_of
from assistant.models import Conversation, Entry, Event
from assistant.plumbing.typed_text import checked_text
from orders.actors import Actor
from orders.characters import storable


@dataclass(frozen=True)
class StaffMessage:
    text: str
    files: Sequence[StaffFile]
    client_id: str

    @classmethod
    def checked(cls, typed: str, files: Sequence[StaffFile], client_id: str) -> "StaffMessage":
        typed = storable(typed).replace("\r\n", "\n").strip()  # A form sends two characters for a new line.
        text = checked_text(typed, MAX_MESSAGE_CHARACTERS) if typed or not files else ""
        refuse_if_unfilled(text)
        return cls(text, files, client_id)

    def is_in(self, conversation: Conversation) -> bool:
        key = self._key(conversation)
        return bool(key) and conversation.entries.filter(idempotency_key=key).exists()

    def add_to(
        self, locked: Conversation, *, actor: Actor, data: Json | None = None, content: Json | None = None
    ) -> Entry:
        """It leaves the conversation to be saved. The wait that it ends comes back if it is taken back."""
        kinds = [file.reading.kind.value for file in self.files]
        ours = {"files": kinds, "wait": wait_of(locked), "answered": locked.answered_position}
        entry = append(
            locked,
            Event.STAFF_REPLIED,
            actor=actor,
            idempotency_key=self._key(locked),
            data={name: value for name, value in ours.items() if value} | (data or {}),
            content={"text": self.text} | (content or {}),
        )
        store_staff_files(locked, entry, self.files, actor=actor)
        locked.first_message_id = locked.first_message_id or entry.pk
        return entry

    def _key(self, conversation: Conversation) -> str:
        """With all that it says: an agent who gets no receipt may reword it, and that is another message."""
        digests = "".join(hashlib.sha256(file.reading.data).hexdigest() for file in self.files)
        said = f"{Event.STAFF_REPLIED}:{self.client_id}:{self.text}{digests}"
        return idempotency_key(conversation, self.client_id and said)
