"""Reads what a server says of a tool. All of it is outside input."""

import hashlib
import json
import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property

from assistant import Json
from assistant.integrations.tool_servers import schemas
from assistant.integrations.tool_servers.schemas import Unusable
from assistant.language.llm.rendering import neutralised
from assistant.models import Definition, DefinitionFault

_SELECTORS = range(0xE0100, 0xE01F0)  # Unicode's variation selectors, which no page draws.
SEPARATOR = "__"  # No server's name holds it, and no name of a built-in tool.
MAX_LOCAL_NAME = 64  # What every provider accepts.
LOCAL_NAME = re.compile(rf"[a-z][a-z0-9-]{{0,23}}{SEPARATOR}[A-Za-z0-9_-]{{1,61}}")
MAX_CHARACTERS = {"name": 128, "title": 200, "description": 4000, "inputSchema": schemas.MAX_CHARACTERS}


@dataclass(frozen=True)
class ListedTool:
    """A tool as its server lists it, less annotations: a server's word never waives a check."""

    name: str
    title: str
    description: str
    schema: Json

    @cached_property
    def fingerprint(self) -> str:
        return _digest(json.dumps([self.name, self.title, self.description, self.schema], sort_keys=True))


def local_name(server_name: str, tool_name: str) -> str:
    """A name that had to be altered ends with a digest, so that `a.b` and `a_b` stay apart."""
    whole = f"{server_name}{SEPARATOR}{tool_name}"
    if len(whole) <= MAX_LOCAL_NAME and LOCAL_NAME.fullmatch(whole):
        return whole
    return f"{re.sub('[^A-Za-z0-9_-]', '_', whole[: MAX_LOCAL_NAME - 9])}_{_digest(ascii(tool_name))[:8]}"


def definition_of(tool: ListedTool, *, has_twin: bool = False) -> Definition:
    """The tool as staff will see it. If it cannot be used, the definition says why."""
    texts = {"name": tool.name, "title": tool.title, "description": tool.description}
    texts["inputSchema"] = json.dumps(tool.schema, ensure_ascii=False)
    name, title, description, schema = (visible(text[: MAX_CHARACTERS[key]]) for key, text in texts.items())
    definition = Definition(name, title, description, schema, tool.fingerprint)
    try:
        if has_twin or not name or name != tool.name:
            raise Unusable(DefinitionFault.NAME)
        for key, text in texts.items():
            if len(text) > MAX_CHARACTERS[key]:
                raise Unusable(DefinitionFault.TOO_LARGE, f"{key} > {MAX_CHARACTERS[key]}")
        usable = schemas.usable_schema(json.loads(schema, parse_constant=_refuse_constant))
    except Unusable as unusable:
        return replace(definition, fault=unusable.fault.value, fault_detail=visible(unusable.detail))
    return replace(definition, usable_schema=json.dumps(usable, ensure_ascii=False))


def _refuse_constant(name: str) -> None:
    raise Unusable(DefinitionFault.INVALID, name)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def visible(text: str) -> str:
    """A model reads characters that a page does not draw. It must read only what the admin could."""
    return neutralised("".join("�" if _is_hidden(each) else each for each in text.replace("\r\n", "\n")))


def _is_hidden(character: str) -> bool:
    is_control = unicodedata.category(character).startswith("C") and character not in "\n\t"
    return is_control or ord(character) in _SELECTORS
