"""JSON can carry NULs and lone surrogates, which neither UTF-8 nor PostgreSQL can."""

import math
from typing import Any

MAX_DEPTH = 32


def well_formed(text: str) -> str:
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace").replace("\0", "")


def well_formed_json(value: Any, depth: int = 0) -> Any:
    """A copy that can be stored and sent again. ValueError if there can be none."""
    if depth > MAX_DEPTH or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError("The value is too deep, or not a number.")
    if isinstance(value, dict):
        return {well_formed(key): well_formed_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [well_formed_json(item, depth + 1) for item in value]
    return well_formed(value) if isinstance(value, str) else value
