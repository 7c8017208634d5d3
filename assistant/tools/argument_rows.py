"""A request's arguments as people read them: all of them, whole, each under a label."""

import json
import unicodedata
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from assistant import Json
from assistant.tools.declaration import Tool, in_words

_JOINERS = "\u200c\u200d"  # Emoji and several scripts need them.


def argument_rows(arguments: Json, tool: Tool | None) -> list[tuple[str, str]]:
    root, chosen = (tool.spec.schema, tool.labels) if tool else ({}, {})

    def label_of(name: str, schema: Any) -> str:
        title = schema.get("title") if isinstance(schema, dict) else None
        return str(chosen.get(name, "")) or (
            title if isinstance(title, str) and title.strip() else in_words(name)
        )

    def rows(value: Any, schema: Any, labels: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        if isinstance(value, dict) and value:
            properties = _keyword(schema, "properties", root) or {}
            known = [name for name in properties if name in value]  # In order, which PostgreSQL loses.
            for name in [*known, *sorted(value.keys() - known)]:
                inner = properties.get(name)
                yield from rows(value[name], inner, (*labels, label_of(name, inner)))
        elif isinstance(value, list) and value:
            for number, item in enumerate(value, 1):
                numbered = (*labels[:-1], f"{labels[-1]} ({number})") if len(value) > 1 else labels
                yield from rows(item, _keyword(schema, "items", root), numbered)
        else:
            yield _visible(" › ".join(labels)), _visible(_as_text(value))

    return list(rows(arguments, root, ())) if arguments else []


def _keyword(schema: Any, keyword: str, root: Json) -> Json | None:
    """It looks behind `anyOf` and a local `$ref`, which is how Pydantic writes a nested model."""
    for option in [schema, *schema.get("anyOf", [])] if isinstance(schema, dict) else []:
        if isinstance(option, dict):
            target = root.get("$defs", {}).get(option.get("$ref", "").removeprefix("#/$defs/"), option)
            if isinstance(target, dict) and isinstance(found := target.get(keyword), dict):
                return found
    return None


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if value in (None, "", [], {}):
        return _("(empty)")
    return value if isinstance(value, str) else json.dumps(value)


def _visible(text: str) -> str:
    """Characters that hide or reorder text are spelled out: nobody can agree to what they cannot see."""
    return "".join(
        f"[U+{ord(each):04X}]" if unicodedata.category(each) == "Cf" and each not in _JOINERS else each
        for each in text
    )
