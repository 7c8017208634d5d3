"""Gives each episode its topic. A conversation has only its latest, so the gist keeps the earlier ones."""

from collections.abc import Sequence
from typing import NamedTuple

from assistant.conversations import triage
from assistant.dashboard.episodes import Story
from assistant.dashboard.reading import Row
from assistant.models import Conversation, Event, Gist, Topic


class Matter(NamedTuple):
    topic: str
    message_id: int  # Of the message that stated it.
    read_to: int  # The position of the last entry that could change it.


def matters_of(
    stories: Sequence[Story], rows: Sequence[Row], conversation: Conversation, gist: Gist
) -> list[Matter]:
    """One for each story, and noted in the gist. The conversation's own triage must be up to date."""
    matters = []
    ends = [*(story.first.position for story in stories[1:]), None]
    for story, end in zip(stories, ends, strict=False):
        start = story.first.position
        own = [row for row in rows if start <= row.position < (end or rows[-1].position + 1)]
        read_to = max(row.position for row in own if row.at <= story.active_at or _is_a_correction(row))
        known = Matter(*noted) if (noted := gist.matters.get(str(start))) else None
        if known and (conversation.erased_at or (end and known.read_to >= read_to)):
            matters.append(known)
            continue
        then = triage.as_it_was(conversation, read_to) if end else conversation
        messages = {row.position: row.id for row in own if row.event == Event.MESSAGE_RECEIVED}
        message_id = messages.get(then.stating_position or 0) or min(
            messages.values(), default=story.first.id
        )
        matters.append(Matter(str(then.topic or Topic.OTHER), message_id, read_to))
        gist.matters[str(start)] = list(matters[-1])
    return matters


def _is_a_correction(row: Row) -> bool:
    return row.event == Event.MATTER_CORRECTED
