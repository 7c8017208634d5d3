"""The skills of all three sources, as they stand. Asking costs one small query."""

import logging
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from django.conf import settings

from assistant.knowledge.skills import folders
from assistant.knowledge.skills.folders import Shelf
from assistant.knowledge.skills.types import Problem, Skill, Source
from assistant.models import Chain, SkillSwitchedOff, StoredSkill

logger = logging.getLogger(__name__)

SKILLS_CHAIN = "skills"  # Every change is logged there, so its head tells whether there has been one.
SHIPPED_DIR = Path(__file__).with_name("shipped")
LOOK_EVERY_SECONDS = 2


@dataclass(frozen=True, eq=False)
class Library:
    found: tuple[Skill, ...]  # In the order of their sources.
    switched_off: frozenset[str]
    faults: tuple[Problem, ...]

    @cached_property
    def by_name(self) -> dict[str, Skill]:
        return {skill.name: skill for skill in sorted(self.found, key=lambda skill: skill.name)}

    @cached_property
    def active(self) -> dict[str, Skill]:
        return {name: skill for name, skill in self.by_name.items() if name not in self.switched_off}

    def hidden_by(self, skill: Skill) -> list[Skill]:
        return [other for other in self.found if other.name == skill.name and other is not skill]


_held: ContextVar[Library | None] = ContextVar("held_library", default=None)


def current_library() -> Library:
    if held := _held.get():
        return held
    head = Chain.objects.filter(key=SKILLS_CHAIN).values_list("head", flat=True).first()
    return _library(_glance(settings.SKILLS_DIR, int(time.monotonic() // LOOK_EVERY_SECONDS)), head)


def fresh_library() -> Library:
    """The library without its cache, for someone who has just edited a skill's file."""
    _glance.cache_clear()
    return current_library()


@contextmanager
def one_reading() -> Iterator[None]:
    """Within it, everyone who asks gets the same library, for one query."""
    token = _held.set(current_library())
    try:
        yield
    finally:
        _held.reset(token)


def skill_of(row: StoredSkill) -> Skill:
    return Skill(row.name, row.description, row.body, dict(sorted(row.files.items())))


@lru_cache(maxsize=1)
def _library(folder: Shelf, _head: str | None) -> Library:
    shipped, stored = _shipped(), map(skill_of, StoredSkill.objects.all())
    switched_off = frozenset(SkillSwitchedOff.objects.values_list("name", flat=True))
    return Library((*shipped.skills, *folder.skills, *stored), switched_off, shipped.faults + folder.faults)


@cache
def _shipped() -> Shelf:
    return folders.read_shelf(SHIPPED_DIR, Source.SHIPPED)


@lru_cache(maxsize=1)
def _glance(root: Path | None, _moment: int) -> Shelf:
    return _folder(root, root and folders.stamp(root))


@lru_cache(maxsize=1)
def _folder(root: Path | None, _stamp: Hashable) -> Shelf:
    shelf = folders.read_shelf(root, Source.FOLDER) if root else Shelf()
    for fault in shelf.faults:
        logger.warning("A skill is not loaded: %s", fault)
    return shelf
