"""Rewrites a server's schema as a plain, bounded one, which the gate and every provider can take."""

import json
import re
from typing import Any
from urllib.parse import unquote

from jsonschema import Draft202012Validator, FormatChecker, SchemaError

from assistant import Json
from assistant.integrations.tool_servers.patterns import matcher_for
from assistant.models import DefinitionFault

MAX_CHARACTERS = 20_000
MAX_PARTS = 500
MAX_DEPTH = 12

# Not "multipleOf": in floats, 19.99 is no multiple of 0.01.
_PLAIN = (
    *("type", "description", "default", "examples", "enum", "const", "format", "pattern", "required"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength"),
    *("title", "minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties"),
)
_WITH_ONE_SCHEMA = ("items", "additionalProperties", "propertyNames", "not")
_WITH_SCHEMAS = ("anyOf", "oneOf", "allOf", "prefixItems")
# Checking these takes Python's patterns, or exponential time, and leaving them out would change the meaning.
_UNSUPPORTED = ("patternProperties", "unevaluatedProperties", "$dynamicRef", "$recursiveRef")
_UNSUPPORTED_AT_THE_TOP = ("anyOf", "oneOf", "allOf", "not", "enum", "const")
_ARGUMENT_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")


class Unusable(Exception):
    def __init__(self, fault: DefinitionFault, detail: str = "") -> None:
        super().__init__(fault.value)
        self.fault, self.detail = fault, detail[:200]


def usable_schema(schema: Json) -> Json:
    """The schema, rewritten to admit only named arguments. Unknown keywords are left to the server."""
    top = _Rewriter(schema).rewritten(schema)
    try:
        Draft202012Validator.check_schema(top, format_checker=FormatChecker(formats=()))
    except SchemaError as error:
        raise Unusable(DefinitionFault.INVALID, error.json_path) from None
    if len(json.dumps(top, ensure_ascii=False)) > MAX_CHARACTERS:
        raise Unusable(DefinitionFault.TOO_LARGE, f"inputSchema > {MAX_CHARACTERS}")
    _refuse_keywords(top, _UNSUPPORTED_AT_THE_TOP)
    properties, required = top.get("properties", {}), top.get("required", [])
    for name in properties:
        if not _ARGUMENT_NAME.fullmatch(name):
            raise Unusable(DefinitionFault.ARGUMENT_NAME, name)
    if not set(required) <= set(properties):
        raise Unusable(DefinitionFault.INVALID, "$.required")
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


class _Rewriter:
    """Writes references out, and counts the parts, since a few references can stand for millions."""

    def __init__(self, root: Json) -> None:
        self._root, self._parts = root, 0

    def rewritten(self, node: Any, depth: int = 0, within: tuple[str, ...] = ()) -> Json:
        self._parts += 1
        if self._parts > MAX_PARTS or depth > MAX_DEPTH:
            raise Unusable(DefinitionFault.TOO_LARGE, "inputSchema")
        if isinstance(node, bool):
            return {} if node else {"not": {}}
        if not isinstance(node, dict):
            raise Unusable(DefinitionFault.INVALID, json.dumps(node))
        _refuse_keywords(node, _UNSUPPORTED)
        if "$ref" in node:
            siblings = {key: value for key, value in node.items() if key != "$ref"}
            target = self._target(node["$ref"], within)
            return self.rewritten(target | siblings, depth + 1, (*within, node["$ref"]))
        return _with_safe_pattern(self._known_keywords(_with_modern_tuple(node), depth, within))

    def _known_keywords(self, node: Json, depth: int, within: tuple[str, ...]) -> Json:
        def child(schema: Any) -> Json:
            return self.rewritten(schema, depth + 1, within)

        kept: Json = {}
        for key, value in node.items():
            if key in _PLAIN or (key == "additionalProperties" and isinstance(value, bool)):
                kept[key] = value
            elif key in _WITH_ONE_SCHEMA:
                kept[key] = child(value)
            elif key in _WITH_SCHEMAS and isinstance(value, list):
                kept[key] = [child(schema) for schema in value]
            elif key == "properties" and isinstance(value, dict):
                kept[key] = {name: child(schema) for name, schema in value.items()}
            elif key in (*_WITH_SCHEMAS, "properties"):
                raise Unusable(DefinitionFault.INVALID, key)
        types = kept.get("type")
        if types == "array" or (isinstance(types, list) and "array" in types):
            kept.setdefault("items", {})  # OpenAI refuses an array without.
        return kept

    def _target(self, reference: Any, within: tuple[str, ...]) -> Json:
        if not isinstance(reference, str):
            raise Unusable(DefinitionFault.INVALID, "$ref")
        if not reference.startswith("#"):
            raise Unusable(DefinitionFault.OUTSIDE_REFERENCE, reference)
        if reference in (*within, "#"):
            raise Unusable(DefinitionFault.RECURSIVE, reference)
        start, *steps = unquote(reference).split("/")
        node: Any = self._root if start == "#" else None
        for step in steps:
            if isinstance(node, list):
                node = {str(index): each for index, each in enumerate(node)}
            key = step.replace("~1", "/").replace("~0", "~")
            node = node.get(key) if isinstance(node, dict) else None
        if not isinstance(node, dict):
            raise Unusable(DefinitionFault.INVALID, reference)
        return node


def _with_modern_tuple(node: Json) -> Json:
    """Until draft 2020-12, a tuple was a list under `items`. It has no other meaning since."""
    if not isinstance(positions := node.get("items"), list):
        return node
    rest, most = node.get("additionalItems", {}), node.get("maxItems", len(positions))
    if rest is False and isinstance(most, int):  # Every provider understands a length.
        node, rest = node | {"maxItems": min(most, len(positions))}, {}
    return node | {"items": rest} | ({"prefixItems": positions} if positions else {})


def _with_safe_pattern(node: Json) -> Json:
    pattern = node.get("pattern")
    if not isinstance(pattern, str) or matcher_for(pattern):
        return node
    if "format" not in node:
        raise Unusable(DefinitionFault.PATTERN, pattern)
    # Generators spell out formats such as "email" with look-aheads. The format says as much to the model.
    return {key: value for key, value in node.items() if key != "pattern"}


def _refuse_keywords(node: Json, keywords: tuple[str, ...]) -> None:
    for keyword in keywords:
        if keyword in node:
            raise Unusable(DefinitionFault.KEYWORD, keyword)
