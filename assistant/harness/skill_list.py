"""The skills' names and descriptions, within their share of the context however many there are."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.conf import settings

from assistant.harness.sizes import estimate
from assistant.knowledge.skills import limits
from assistant.knowledge.skills.library import Library
from assistant.knowledge.skills.types import Skill
from assistant.language.llm.rendering import as_speech

CONTEXT_SHARE = 0.2
LEAST_DESCRIPTION_CHARACTERS = 40


@dataclass(frozen=True)
class SkillList:
    lines: dict[str, str]  # By name.
    description_characters: int  # Longer descriptions are cut to this.

    @property
    def text(self) -> str:
        return "\n".join(self.lines.values())


def skill_list(library: Library) -> SkillList:
    return _fitted(library, int(settings.CONTEXT_TOKENS * CONTEXT_SHARE))


@lru_cache(maxsize=1)
def _fitted(library: Library, room_tokens: int) -> SkillList:
    """First the longest descriptions give way, then all of them, and only then some names."""
    skills = list(library.active.values())
    lengths = range(LEAST_DESCRIPTION_CHARACTERS, limits.DESCRIPTION_CHARACTERS + 1)
    if fitting := bisect_right(lengths, room_tokens, key=lambda each: estimate(_listed(skills, each).text)):
        return _listed(skills, lengths[fitting - 1])
    counts = range(1, len(skills) + 1)
    count = bisect_right(counts, room_tokens, key=lambda each: estimate(_listed(skills[:each], 0).text))
    return _listed(skills[:count], 0)


def _listed(skills: Sequence[Skill], characters: int) -> SkillList:
    return SkillList({skill.name: _line(skill, characters) for skill in skills}, characters)


def _line(skill: Skill, characters: int) -> str:
    text = skill.description
    shown = text if len(text) <= characters else f"{text[:characters]}…"
    return f"- {skill.name}: {as_speech(shown)}" if characters else f"- {skill.name}"
