"""Turns whatever a shop's or a server's tool returned into a JSON object of bounded size."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from datetime import date, time
from decimal import Decimal
from enum import Enum
from itertools import takewhile
from typing import Any

from django.utils.functional import Promise

from assistant import Json
from orders.characters import storable

MAX_RESULT_CHARACTERS = 50_000
MAX_RESULT_DEPTH = 20
_CUT = "[cut]"
_LEAST_ITEM_CHARACTERS = 2


def plain_result(value: Any) -> Json:
    copier = _Copier()
    plain = copier.copy(value)
    text = json.dumps(plain, ensure_ascii=False, separators=(",", ":"))
    if copier.room < 0 or len(text) > MAX_RESULT_CHARACTERS:
        return {"too_long": "Only the beginning is given.", "beginning": text[:MAX_RESULT_CHARACTERS]}
    return plain if isinstance(plain, dict) else {"result": plain}


class _Copier:
    """It stops once it has enough, so a result that is huge, endless or holds itself costs no more."""

    def __init__(self) -> None:
        self.room = MAX_RESULT_CHARACTERS

    def copy(self, value: Any, depth: int = 0) -> Any:
        self.room -= _LEAST_ITEM_CHARACTERS
        if isinstance(value, Enum):
            value = value.value
        if is_dataclass(value) and not isinstance(value, type):
            value = {each.name: getattr(value, each.name) for each in fields(value)}
        if _is_json_scalar(value):
            return value
        if isinstance(value, str | bytes | Promise) or not isinstance(value, Iterable):
            return self._text(value)
        if depth >= MAX_RESULT_DEPTH:
            return _CUT
        if isinstance(value, Mapping):
            return {self._text(key): self.copy(value[key], depth + 1) for key in self._while_room(value)}
        return [self.copy(item, depth + 1) for item in self._while_room(value)]

    def _while_room(self, items: Iterable[Any]) -> Iterable[Any]:
        return takewhile(lambda _item: self.room >= 0, items)

    def _text(self, value: Any) -> str:
        if isinstance(value, date | time):
            value = value.isoformat()
        elif isinstance(value, Decimal):
            value = f"{value:f}"
        elif isinstance(value, bytes):
            value = value.decode(errors="replace")
        text = str(value)[: MAX_RESULT_CHARACTERS + 1]
        self.room -= len(text)
        return storable(text)


def _is_json_scalar(value: Any) -> bool:
    return value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
