"""The report on skills that the admin and the `skills` command both give."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from assistant.harness.sizes import estimate
from assistant.harness.skill_list import SkillList, skill_list
from assistant.knowledge.skills.library import Library
from assistant.knowledge.skills.pages import instructions_of, pages_of
from assistant.knowledge.skills.types import Skill, Source
from assistant.tools.declaration import is_context_roomy


@dataclass(frozen=True)
class SkillReport:
    skill: Skill
    is_on: bool
    hides: list[Source]
    listed_tokens: int  # In every call.
    loaded_tokens: int
    warnings: list[str]

    @property
    def cost(self) -> str:
        message = _("Tokens: about %(listed)s in each call, and %(loaded)s more once loaded.")
        return message % {"listed": self.listed_tokens, "loaded": self.loaded_tokens}

    @property
    def precedence(self) -> list[str]:
        notes = {
            Source.SHIPPED: _("It takes the place of the shipped skill of that name."),
            Source.FOLDER: _("It takes the place of the folder's skill of that name."),
        }
        return [notes[source] for source in self.hides]


def report_on(skill: Skill, library: Library) -> SkillReport:
    listing, text = skill_list(library), instructions_of(skill)
    is_on = skill.name in library.active
    return SkillReport(
        skill,
        is_on=is_on,
        hides=[other.source for other in library.hidden_by(skill)],
        listed_tokens=estimate(listing.lines.get(skill.name, "")),
        loaded_tokens=estimate(text),
        warnings=[*map(str, skill.warnings), *(_lack_of_room(skill, text, listing) if is_on else ())],
    )


def reports_on(library: Library) -> list[SkillReport]:
    return [report_on(skill, library) for skill in library.by_name.values()]


def _lack_of_room(skill: Skill, text: str, listing: SkillList) -> Iterator[str]:
    remedy = _("Shorten or switch off some skills, or raise COMPTOIR_CONTEXT_TOKENS.")
    if skill.name not in listing.lines or not is_context_roomy():
        yield _("There is no room for it in the prompt, so the model does not know of it.") + f" {remedy}"
    elif len(skill.description) > listing.description_characters:
        message = _("The prompt has room for only %(count)s characters of its description.")
        yield f"{message % {'count': listing.description_characters}} {remedy}"
    if (pages := len(pages_of(text))) > 1:
        message = _(
            "It is long: the model must load it in %(pages)s pages, which may not fit together. "
            "Move details into reference files, or raise COMPTOIR_CONTEXT_TOKENS."
        )
        yield message % {"pages": pages}
