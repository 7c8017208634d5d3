"""Gives each episode its topic. A conversation has only its latest, so the gist keeps the earlier ones."""

from collections.abc import Sequence
from typing import NamedTuple

from assistant.dashboard.episodes import Story
from assistant.dashboard.reading import Row
from assistant.models import Conversation, Gist, Topic


class Matter(NamedTuple):
    topic: str
    message_id: int  # Of the message that stated it.


def matters_of(
    stories: Sequence[Story], rows: Sequence[Row], conversation: Conversation, gist: Gist
) -> list[Matter]:
    """One for each story. They are noted in the gist."""
    ends = [*(story.first.position for story in stories[1:]), None]
    for story, end in zip(stories, ends, strict=False):
        start = story.first.position
        messages = {
            row.position: row.id
            for row in rows
            if row.position >= start and (end is None or row.position < end)
        }
        message_id = messages.get(conversation.stating_position or 0, story.first.id)
        if end is None and conversation.topic:
            gist.matters[str(start)] = [conversation.topic, message_id]
        gist.matters.setdefault(str(start), [Topic.OTHER.value, message_id])
    return [Matter(*gist.matters[str(story.first.position)]) for story in stories]
