"""Reads one file of a skill, as gently as the format's guide for clients asks."""

import json
import re
from collections.abc import Iterator
from io import BytesIO

import yaml
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from assistant.knowledge.skills import limits
from assistant.knowledge.skills.types import Problem, Skill
from orders.characters import storable_document
from orders.imports.text_files import FileRefused, open_text

NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_BARE_DESCRIPTION = re.compile(
    r"""^(description|argument-hint):(?!\s*+["'|>])(.*(?:\n++[ \t].*)*)""", re.MULTILINE
)
_BARE_COLON = re.compile(r"""^([\w-]+): ++(?!["'\[{|>#])(.*: .*)$""", re.MULTILINE)


def decode(data: bytes) -> str:
    _check_size(data)
    try:
        return _tidy(open_text(BytesIO(data)).read()) if data.strip() else ""
    except FileRefused:
        raise Problem(_("It is not text, or is damaged. Save it again as UTF-8.")) from None


def checked(typed: str) -> str:
    text = _tidy(typed)
    _check_size(text.encode())
    return text


def one_line(text: str) -> str:
    return " ".join(_tidy(text).split())


def parse(text: str, folder_name: str = "") -> Skill:
    """Raises `Problem` for a skill that cannot be used. Lesser faults become its warnings."""
    front = _FRONT_MATTER.match(text)
    if not front:
        raise Problem(_("It must start with a name and a description, between two lines of “---”."))
    fields = _fields(front[1], first_line=text.count("\n", 0, front.start(1)) + 1)
    name = slugify((_text(fields, "name") or folder_name).replace("_", "-"))
    name = name[: limits.NAME_CHARACTERS].strip("-")
    description, body = _text(fields, "description"), text[front.end() :].strip()
    if not name:
        raise Problem(_("It needs a name, such as “name: gift-wrap”."))
    if not description:
        raise Problem(_("It needs a description, which tells the model when to use it."))
    if not body:
        raise Problem(_("It has no instructions after the second “---”."))
    if _text(fields, "disable-model-invocation").lower() == "true":
        raise Problem(_("Its disable-model-invocation field forbids a model to load it."))
    warnings = tuple(_warnings(fields, name, folder_name))
    return Skill(name, description[: limits.DESCRIPTION_CHARACTERS], body, warnings=warnings)


def _check_size(data: bytes) -> None:
    if len(data) > limits.FILE_BYTES:
        raise Problem(_("It is over %(limit)s kB. Split it into files."), limit=limits.FILE_BYTES // 1000)


def _tidy(text: str) -> str:
    return storable_document(text).rstrip()


def _fields(text: str, first_line: int) -> dict[str, object]:
    if len(text) > limits.FRONT_MATTER_CHARACTERS:
        message = _("The lines between its two “---” are over %(limit)s characters.")
        raise Problem(message, limit=limits.FRONT_MATTER_CHARACTERS)
    # YAML would refuse "Use when: it is late" and "[order] [reason]", and cut "For order #12" short.
    text = _BARE_COLON.sub(_quoted, _BARE_DESCRIPTION.sub(_quoted, text))
    try:
        # This loader builds no objects, and only strings are read from it, so no alias is ever expanded.
        fields = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:  # The last two: "\U99999999"
        message = _("The YAML is not valid, from line %(line)s. Try putting the whole value in quotes.")
        raise Problem(message, line=first_line + _faulty_line(error)) from None
    return fields if isinstance(fields, dict) else {}


def _faulty_line(error: Exception) -> int:
    """Where an unclosed quote or bracket began; but the whole mapping's start says nothing."""
    context, problem = getattr(error, "context_mark", None), getattr(error, "problem_mark", None)
    mark = problem if "block mapping" in str(getattr(error, "context", "")) else context or problem
    return mark.line if mark else 0


def _quoted(field: re.Match[str]) -> str:
    same_lines = "\n" * field[2].count("\n")
    return f"{field[1]}: {json.dumps(one_line(field[2]), ensure_ascii=False)}{same_lines}"


def _text(fields: dict[str, object], key: str) -> str:
    return one_line(value) if isinstance(value := fields.get(key), str) else ""


def _warnings(fields: dict[str, object], name: str, folder_name: str) -> Iterator[Problem]:
    if _text(fields, "name") != name:
        message = _(
            "It is loaded as “%(name)s”: a name is 1 to %(limit)s lowercase letters, digits and hyphens."
        )
        yield Problem(message, name=name, limit=limits.NAME_CHARACTERS)
    elif folder_name and folder_name != name:
        yield Problem(_("It is loaded as “%(name)s”, which is not its folder's name."), name=name)
    if len(_text(fields, "description")) > limits.DESCRIPTION_CHARACTERS:
        message = _("Its description is cut to %(limit)s characters.")
        yield Problem(message, limit=limits.DESCRIPTION_CHARACTERS)
    if "allowed-tools" in fields:
        yield Problem(_("Its allowed-tools field is ignored: a skill changes no tool's permission."))
