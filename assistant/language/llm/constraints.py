"""Says in words what a JSON Schema demands, for a provider that cannot be sent the keywords."""

import json
from typing import Any

from assistant import Json

# A keyword that is not here constrains nothing, as `title` does.
_SENTENCES = {
    "type": "Its type is one of {}",
    "const": "Must be {}",
    "enum": "One of {}",
    "default": "Defaults to {}",
    "format": "In the format {}",
    "pattern": "Must match the regular expression {}",
    "minLength": "At least {} characters",
    "maxLength": "At most {} characters",
    "minimum": "At least {}",
    "maximum": "At most {}",
    "exclusiveMinimum": "Greater than {}",
    "exclusiveMaximum": "Less than {}",
    "multipleOf": "A multiple of {}",
    "minItems": "At least {} items",
    "maxItems": "At most {} items",
    "uniqueItems": "Items must be unique",
    "contains": "Some item must fit the schema {}",
    "minContains": "At least {} items must fit it",
    "maxContains": "At most {} items may fit it",
    "unevaluatedItems": "Any other item must fit the schema {}",
    "minProperties": "At least {} properties",
    "maxProperties": "At most {} properties",
    "propertyNames": "Each property's name must fit the schema {}",
    "patternProperties": "Properties whose names match these patterns must fit their schemas: {}",
    "additionalProperties": "Any property not listed must fit the schema {}",
    "unevaluatedProperties": "Any property not listed must fit the schema {}",
    "dependentRequired": "Each of these properties needs those listed after it: {}",
    "dependentSchemas": "With each of these properties, the whole must fit its schema: {}",
    "anyOf": "Must fit at least one of the schemas {}",
    "oneOf": "Must fit exactly one of the schemas {}",
    "allOf": "Must fit all of the schemas {}",
    "not": "Must not fit the schema {}",
    "if": "The condition is the schema {}",
    "then": "If the condition holds, it must fit the schema {}",
    "else": "If the condition fails, it must fit the schema {}",
}
_OF_OTHER_PROPERTIES = ("additionalProperties", "unevaluatedProperties")


def in_words(keywords: Json) -> list[str]:
    """A sentence for each keyword that demands something."""
    sentences = (_sentence(key, keywords[key]) for key in _SENTENCES if key in keywords)
    return [f"{sentence}." for sentence in sentences if sentence]


def positions_in_words(positions: list[Json], rest: Any) -> list[str]:
    """A tuple's schema in words: its first items have a schema each, and `rest` is that of the others."""
    sentences = [f"Item {number} must fit {_written(each)}." for number, each in enumerate(positions, 1)]
    if rest in (False, {"not": {}}):
        return [*sentences, "No further items."]
    return sentences if rest in (True, {}) else [*sentences, f"Further items must fit {_written(rest)}."]


def _sentence(keyword: str, value: Any) -> str:
    if keyword in _OF_OTHER_PROPERTIES and value in (True, False, {}):
        return "No other properties" if value is False else ""
    if (keyword == "uniqueItems" and not value) or (keyword == "default" and value is None):
        return ""
    if keyword == "not" and value == {}:
        return "Must be left out"
    # Not as JSON, which would double a pattern's backslashes.
    return _SENTENCES[keyword].format(f"`{value}`" if keyword == "pattern" else _written(value))


def _written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
