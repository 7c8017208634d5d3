"""Finds what is wrong with a tool when it is declared, rather than when a customer needs it."""

import inspect
import json
import re
from collections.abc import Callable, Collection
from typing import Any

from jsonschema import Draft202012Validator, SchemaError

from assistant import Json
from assistant.models import Permission

MAX_DESCRIPTION_CHARACTERS = 1024  # Some providers take no more.
_NAME = re.compile(r"[A-Za-z0-9_]{1,64}")
_NAME_RULE = "providers accept 1 to 64 letters without accents, digits and underscores"


class InvalidTool(Exception):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"the tool {name}: {cause}.")


def check_declaration(
    name: str,
    function: Callable[..., Any],
    description: str,
    permission: str,
    parameters: Json,
    optional: Collection[str],
) -> None:
    fault = (
        _fault_in_heading(name, description, permission)
        or _fault_in_parameters(parameters, optional)
        or _fault_in_function(function, parameters, optional)
    )
    if fault:
        raise InvalidTool(name, fault)


def _fault_in_heading(name: str, description: str, permission: str) -> str | None:
    if not _NAME.fullmatch(name):
        return f"in a name, {_NAME_RULE}"
    if not (isinstance(description, str) and 0 < len(description.strip()) <= MAX_DESCRIPTION_CHARACTERS):
        return f"its description must be a plain text of 1 to {MAX_DESCRIPTION_CHARACTERS} characters"
    if permission not in Permission.values:
        return f"its permission must be one of {', '.join(Permission.values)}, not {permission!r}"
    return None


def _fault_in_parameters(parameters: Json, optional: Collection[str]) -> str | None:
    try:
        json.dumps(parameters, allow_nan=False)
        Draft202012Validator.check_schema({"properties": parameters})
    except (TypeError, ValueError) as error:
        return f"its parameters are not plain JSON ({error})"
    except SchemaError as error:
        return f"its parameters must give a JSON Schema for each name ({error.json_path}: {error.message})"
    if odd := [name for name in parameters if not _NAME.fullmatch(str(name))]:
        return f"in a parameter's name, {_NAME_RULE}, unlike {odd[0]!r}"
    if unknown := [name for name in optional if name not in parameters]:
        return f"optional must list names of its parameters, and {unknown[0]!r} is none"
    return None


def _fault_in_function(
    function: Callable[..., Any], parameters: Json, optional: Collection[str]
) -> str | None:
    is_lazy = (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)
    if any(check(function) for check in is_lazy):
        return "it must be a plain function, without async or yield"
    required = [name for name in parameters if name not in optional]
    for names in (parameters, required):
        try:
            inspect.signature(function).bind("caller", **dict.fromkeys(names))
        except TypeError as error:
            return f"its function cannot be called with ({', '.join(['caller', *names])}): {error}"
    return None
