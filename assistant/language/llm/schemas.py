"""Loosens a tool's JSON Schema to what a provider accepts, and says in words what that leaves out.

The gate still checks the original.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from assistant import Json
from assistant.language.llm.constraints import in_words, positions_in_words
from assistant.language.llm.types import ToolSpec

MAX_REPETITIONS = 32
_COMBINATIONS = ("anyOf", "oneOf", "allOf")
_REFUSED_AT_THE_TOP = (*_COMBINATIONS, "not", "enum", "$schema")
_REPETITIONS = ("minLength", "maxLength", "minItems", "maxItems")
_TYPE_NAMES = {bool: "boolean", int: "integer", float: "number", str: "string"}
_NULL = {"type": "null"}
_GEMINI_KEYWORDS = (
    *("type", "description", "nullable", "enum", "properties", "required", "items", "anyOf"),
    *("minimum", "maximum", *_REPETITIONS),
)


def object_schema(schema: Json) -> Json:
    """OpenAI and Anthropic want a plain object with properties at the top."""
    kept = {key: value for key, value in schema.items() if key not in _REFUSED_AT_THE_TOP}
    return kept | {"type": "object", "properties": schema.get("properties", {})}


def grammar_schema(schema: Json) -> Json:
    """For llama.cpp, whose grammars unroll each repetition and know only some patterns."""
    return _rewritten(object_schema(schema), _for_grammar, schema)


def gemini_schema(schema: Json) -> Json | None:
    """Gemini reads a subset of OpenAPI, and has refused an object without properties."""
    return _rewritten(object_schema(schema), _for_gemini, schema) if schema.get("properties") else None


def explained(tool: ToolSpec, dialect: Callable[[Json], Json | None]) -> ToolSpec:
    """The tool with descriptions that say whatever the dialect is about to leave out."""
    at_the_top = {key: value for key, value in tool.schema.items() if key in _REFUSED_AT_THE_TOP}
    sentences, schema = in_words(at_the_top), tool.schema
    if dialect is not object_schema:
        loosen = _for_gemini if dialect is gemini_schema else _for_grammar
        top = {key: value for key, value in object_schema(schema).items() if key != "description"}
        whole = _rewritten(top, dict, schema)  # With its references written out.
        schema = _rewritten(whole, partial(_explained, loosen=loosen), whole)
        of_the_arguments = schema.pop("description", "")
        sentences += [of_the_arguments] if schema["properties"] else []
        schema |= {key: value for key, value in tool.schema.items() if key == "description"}
    return replace(tool, description=" ".join(filter(None, [tool.description, *sentences])), schema=schema)


def _explained(node: Json, loosen: Callable[[Json], Json]) -> Json:
    node, sentences = _without_tuple(_unwrapped(node))
    values = [node["const"]] if "const" in node else node.get("enum", [])
    if "type" not in node and len(types := {_TYPE_NAMES.get(type(value)) for value in values} - {None}) == 1:
        node["type"] = types.pop()
    kept = loosen(node)
    if "anyOf" in node and "anyOf" not in kept:  # Its one choice will be merged into it.
        node = next(choice for choice in node["anyOf"] if choice != _NULL) | node
    if "enum" in kept and "const" in node:
        kept["const"] = node["const"]
    if not isinstance(node.get("type"), list) or len(set(node["type"]) - {"null"}) == 1:
        kept["type"] = node.get("type")
    if "oneOf" in node and "oneOf" not in kept:
        sentences.append("Must fit exactly one of the choices.")
    dropped = {
        key: value
        for key, value in node.items()
        if (key not in kept and key not in ("anyOf", "oneOf")) or (key == "type" and kept[key] != value)
    }
    sentences += in_words(dropped)
    if sentences:
        node["description"] = " ".join(filter(None, [node.get("description"), *sentences]))
    return node


def _unwrapped(node: Json) -> Json:
    """Generators wrap a schema to give it a description, or to let it be null."""
    for key in _COMBINATIONS:
        choices = [choice for choice in node.get(key, ()) if choice != _NULL]
        if len(choices) != 1 or not isinstance(choices[0], dict):
            continue
        inner, outer = choices[0], {name: value for name, value in node.items() if name != key}
        if isinstance(inner.get("type"), str) and inner.keys() & outer.keys() <= {"description", "title"}:
            return inner | outer | ({"type": [inner["type"], "null"]} if _NULL in node[key] else {})
    return dict(node)


def _without_tuple(node: Json) -> tuple[Json, list[str]]:
    """An array of whatever its positions take, and the sentences that put them in order."""
    if not (positions := node.pop("prefixItems", None)):
        return node, []
    rest = node.get("items", {})
    kinds = [*positions, *([] if rest in (True, False, {}, {"not": {}}) else [rest])]
    choices = [each for index, each in enumerate(kinds) if each not in kinds[:index] and each is not False]
    node["items"] = choices[0] if len(choices) == 1 else {"anyOf": choices}
    return node, positions_in_words(positions, rest)


def _for_grammar(node: Json) -> Json:
    return {
        key: value
        for key, value in node.items()
        if key not in ("pattern", "format", "maximum")
        and not (key in _REPETITIONS and value > MAX_REPETITIONS)
    }


def _for_gemini(node: Json) -> Json:
    node = dict(node)
    choices = [choice for choice in node.get("anyOf", ()) if choice != _NULL]
    if len(choices) == 1 and "$ref" not in choices[0]:  # With a null, it is how Pydantic writes "optional".
        nullable = {"nullable": _NULL in node.pop("anyOf")}
        node = choices[0] | node | nullable
    if "const" in node:
        node["enum"] = [node["const"]]
    if "oneOf" in node:
        node["anyOf"] = node["oneOf"]
    if isinstance(types := node.get("type"), list):
        node |= {
            "type": next((kind for kind in types if kind != "null"), "string"),
            "nullable": "null" in types,
        }
    if not node.keys() & {"type", "anyOf"}:  # It wants a type everywhere.
        node["type"] = "object" if "properties" in node else "string"
    if not all(isinstance(value, str) for value in node.get("enum", ())):
        del node["enum"]
    return {key: value for key, value in node.items() if key in _GEMINI_KEYWORDS}


def _rewritten(node: Json, rewrite: Callable[[Json], Json], root: Json, within: tuple[str, ...] = ()) -> Json:
    """Applies `rewrite` at every level. References are written out, since the schema may be moved."""
    if reference := node.get("$ref"):
        target = {"type": "object"} if reference in within else _resolved(reference, root)
        siblings = {key: value for key, value in node.items() if key != "$ref"}
        return _rewritten(target | siblings, rewrite, root, (*within, reference))

    def child(value: Any) -> Any:
        return _rewritten(value, rewrite, root, within) if isinstance(value, dict) else value

    result = {key: value for key, value in rewrite(node).items() if key not in ("$defs", "definitions")}
    for key, value in result.items():
        if key == "properties":
            result[key] = {name: child(schema) for name, schema in value.items()}
        elif key in (*_COMBINATIONS, "prefixItems"):
            result[key] = [child(schema) for schema in value]
        elif key in ("items", "additionalProperties"):
            result[key] = child(value)
    return result


def _resolved(reference: str, root: Json) -> Json:
    node: Any = root
    for key in reference.split("/")[1:]:
        node = node.get(key) if isinstance(node, dict) else None
    return node if isinstance(node, dict) else {}
