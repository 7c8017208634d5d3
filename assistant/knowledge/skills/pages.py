"""Splits a skill into pages, since the harness would cut a longer tool result short."""

import json

from django.conf import settings

from assistant.knowledge.skills.types import Skill

# A result may take a quarter of the context, at three bytes a token.
BYTES_PER_CONTEXT_TOKEN = 0.75
ENVELOPE_BYTES = 550  # The names, the page numbers and the hint around the text.


def instructions_of(skill: Skill) -> str:
    listed = "".join(f"\n- {path}" for path in skill.files)
    return f"{skill.body}\n\n# Files that load_skill can bring{listed}" if listed else skill.body


def pages_of(text: str) -> list[str]:
    """Joined, they are the text again. A page ends with a line, unless one line is longer than a page."""
    room = int(settings.CONTEXT_TOKENS * BYTES_PER_CONTEXT_TOKEN) - ENVELOPE_BYTES
    pages, used = [""], 0
    for line in text.splitlines(keepends=True):
        for piece in [line] if _size(line) <= room else line:
            if used + (size := _size(piece)) > room:
                pages.append("")
                used = 0
            pages[-1] += piece
            used += size
    return pages


def _size(text: str) -> int:
    return len(json.dumps(text, ensure_ascii=False).encode()) - len('""')
