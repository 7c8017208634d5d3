"""Checks a server's patterns in linear time. Python's engine can take years over `(a+)+$`."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from pydantic_core import SchemaError, SchemaValidator, core_schema

MAX_PATTERN_CHARACTERS = 500


@lru_cache(maxsize=256)
def matcher_for(pattern: str) -> SchemaValidator | None:
    """None for one that needs backtracking (a look-around, a back-reference), or is too large."""
    if len(pattern) > MAX_PATTERN_CHARACTERS:
        return None
    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex"))
    except SchemaError:
        return None


def _check_pattern(_validator: Any, pattern: str, value: Any, _schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, str) and not (
        (matcher := matcher_for(pattern)) and matcher.isinstance_python(value)
    ):
        yield ValidationError(f"it does not match {pattern!r}")


LinearValidator = validators.extend(Draft202012Validator, {"pattern": _check_pattern})  # type: ignore[no-untyped-call]
