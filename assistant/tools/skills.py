from functools import partial
from unicodedata import normalize

from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.conversations.log import append
from assistant.knowledge.skills import limits
from assistant.knowledge.skills.library import current_library
from assistant.knowledge.skills.pages import instructions_of, pages_of
from assistant.knowledge.skills.types import MAIN_FILE, Skill, Source
from assistant.models import Entry, Event, Permission
from assistant.tools.declaration import Audience, Caller, Refusal, Result, is_context_roomy, text_schema, tool


@tool(
    "Read a skill or one of its files. No script can be run.",
    permission=Permission.READ,
    parameters={
        "name": text_schema("", limits.NAME_CHARACTERS),
        "file": {"type": "string", "maxLength": 2 * limits.PATH_BYTES},
        "page": {"type": "integer", "minimum": 1},
    },
    optional=["file", "page"],
    label=_("Checking how to proceed"),
    audience=Audience.ANYONE,
    is_available=lambda: is_context_roomy() and bool(current_library().active),
)
def load_skill(caller: Caller, name: str, file: str = "", page: int = 1) -> Result:
    skills = current_library().active
    if (skill := skills.get(name.lower())) is None:
        raise Refusal("unknown_skill", "There is no such skill.", skills=list(skills))
    path = normalize("NFC", file).removeprefix("./") or MAIN_FILE
    pages = pages_of(_text_of(skill, path))
    if page > len(pages):
        raise Refusal("unknown_page", f"The last page is {len(pages)}.")
    content: Json = {"skill": skill.name, "file": path, "text": pages[page - 1]}
    if skill.source == Source.SHIPPED:
        content["built_in"] = "General advice. Do not call it the shop's own."
    if len(pages) > 1:
        content |= {"page": page, "pages": len(pages)}
    if page < len(pages):
        content["next"] = f"Before you act on it, call again with page {page + 1}."
    is_opening = (path, page) == (MAIN_FILE, 1)
    return Result(content, on_logged=partial(_tell_the_chat, caller, skill) if is_opening else None)


def _text_of(skill: Skill, path: str) -> str:
    """From what was read with the skill, so no path that a model writes ever reaches the disk."""
    if path == MAIN_FILE:
        return instructions_of(skill)
    if path not in skill.files:
        raise Refusal("unknown_file", "The skill has no such file to read.", files=list(skill.files))
    return skill.files[path]


def _tell_the_chat(caller: Caller, skill: Skill, _call: Entry) -> None:
    if caller.conversation:
        data, content = {"source": str(skill.source)}, {"text": skill.name}
        append(caller.conversation, Event.SKILL_LOADED, actor=caller.actor, data=data, content=content)
