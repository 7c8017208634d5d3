"""Turns the text that a model wrote into arguments that a tool can trust."""

import json
import logging
from itertools import islice
from typing import Any

from jsonschema import ValidationError

from assistant import Json
from assistant.language.llm.types import ToolCall
from assistant.tools import Refusal, Tool
from orders.characters import storable

logger = logging.getLogger(__name__)

MAX_ARGUMENT_CHARACTERS = 20_000
MAX_ARGUMENT_DEPTH = 20


def valid_arguments(tool: Tool, text: str) -> Json:
    arguments = _parse(text)
    if not isinstance(arguments, dict):
        raise _invalid("$: they are not of type 'object'")
    if _faults(tool, arguments):  # Models often send null for an optional argument that they mean to omit.
        optional = set(tool.spec.schema.get("properties", ())) - set(tool.spec.schema.get("required", ()))
        arguments = {
            key: value for key, value in arguments.items() if not (value is None and key in optional)
        }
        check_arguments(tool, arguments)
    try:
        json.dumps(arguments, allow_nan=False)
    except ValueError:  # 1e999 reads as infinity, which a schema may allow and no database stores.
        raise _invalid("a number is too large") from None
    return arguments


def check_arguments(tool: Tool, arguments: Json) -> None:
    if faults := _faults(tool, arguments):
        raise _invalid("; ".join(f"{fault.json_path}: {fault.message[:300]}" for fault in faults))


def _faults(tool: Tool, arguments: Json) -> list[ValidationError]:
    try:
        return list(islice(tool.validator.iter_errors(arguments), 5))
    except Exception:  # A schema from outside may hold a reference to nowhere, or to itself.
        logger.exception("The schema of the tool %s cannot be applied", tool.spec.name)
        raise Refusal("tool_failed", "The tool is faulty. Apologise, and offer a person.") from None


def are_same_call(one: ToolCall, other: ToolCall) -> bool:
    try:
        return one.name == other.name and bool(_parse(one.arguments) == _parse(other.arguments))
    except Refusal:
        return False


def _parse(text: str) -> Any:
    if len(text) > MAX_ARGUMENT_CHARACTERS:
        raise _invalid(f"they are over {MAX_ARGUMENT_CHARACTERS} characters")
    try:
        return _tidy(json.loads(text.strip() or "{}", parse_constant=_reject_constant))
    except (ValueError, RecursionError) as error:
        raise _invalid(f"they are not valid JSON ({str(error)[:200]})") from None


def _tidy(value: Any, depth: int = 0) -> Any:
    if depth > MAX_ARGUMENT_DEPTH:
        raise _invalid(f"they are nested over {MAX_ARGUMENT_DEPTH} deep")
    if isinstance(value, str):
        return storable(value).strip()
    if isinstance(value, list):
        return [_tidy(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {storable(key): _tidy(item, depth + 1) for key, item in value.items()}
    if isinstance(value, float) and value.is_integer():  # JSON Schema counts 2.0 as an integer.
        return int(value)
    return value


def _reject_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _invalid(cause: str) -> Refusal:
    return Refusal("invalid_arguments", f"Correct the arguments and call again: {cause}.")
