"""Reads how long a provider asks to be left alone, wherever it says so."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from email.utils import mktime_tz, parsedate_tz

_NUMBER = r"\d{1,15}(?:\.\d{1,12})?"
_UNIT_SECONDS = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600}
_PART = rf"({_NUMBER}) ?(ms|milli|s|m|h)(?:(?:ec|econd|second|in|inute|our)s?)?(?![a-z])"
_DURATION = rf"(?:{_PART} ?){{1,4}}"  # "7s", "1m26.4s", "20 seconds"
# Searched for as text, since gateways pass the provider's error on as a string inside their own.
_IS = r"""[\\"' ]*:[\\"' {]*"""
_FIELD = re.compile(rf"retry[_-]?(?:delay|after)(?:_seconds|([_-]?ms))?{_IS}(?:seconds{_IS})?({_NUMBER})")
_SENTENCE = re.compile(rf"(?:try again|retry) (?:in|after) ({_DURATION})")
_RESET_HEADER = re.compile(r"rate-?limit.*reset")
_SMALLEST_TIMESTAMP = 10**9


def asked_delay(headers: Mapping[str, str], words: str) -> float | None:
    """In seconds. When the headers and the error's own fields both give one, the longer meets both."""
    words = words.lower()
    delays = [float(number) / (1000 if is_ms else 1) for is_ms, number in _FIELD.findall(words)]
    if (in_headers := _retry_after(headers)) is not None:
        delays.append(in_headers)
    if not delays and (sentence := _SENTENCE.search(words)):
        return _duration(sentence[1])
    return max(delays, default=None)


def reset_delay(headers: Mapping[str, str]) -> float | None:
    """Until the allowances that ran out are renewed. Providers also list those that have not."""
    spent, unknown = [], []
    for name, value in headers.items():
        if _RESET_HEADER.search(name) and (seconds := _seconds(value, headers)) is not None:
            remaining = headers.get(re.sub("reset(-after)?", "remaining", name))
            if remaining is None:
                unknown.append(seconds)
            elif _number(remaining) == 0:
                spent.append(seconds)
    return max(spent) if spent else min(unknown, default=None)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name in ("retry-after-ms", "x-ms-retry-after-ms"):
        if (milliseconds := _number(headers.get(name, ""))) is not None:
            return milliseconds / 1000
    return _seconds(headers.get("retry-after", ""), headers)


def _seconds(value: str, headers: Mapping[str, str]) -> float | None:
    """From a count of seconds, a duration, a date, or a Unix time in seconds or milliseconds."""
    if re.fullmatch(_DURATION, value):
        return _duration(value)
    if (number := _number(value)) is None:
        moment = _moment(value)
    elif number < _SMALLEST_TIMESTAMP:
        return number
    else:
        moment = number / 1000 if number >= _SMALLEST_TIMESTAMP * 1000 else number
    now = _moment(headers.get("date", "")) or time.time()  # The provider's clock may differ from ours.
    return None if moment is None else max(0.0, moment - now)


def _duration(text: str) -> float:
    return sum(float(number) * _UNIT_SECONDS[unit] for number, unit in re.findall(_PART, text))


def _number(text: str) -> float | None:
    with suppress(ValueError):
        if 0 <= (number := float(text)) < math.inf:
            return number
    return None


def _moment(text: str) -> float | None:
    with suppress(ValueError, OverflowError, IndexError):
        date = parsedate_tz(text)
        return mktime_tz(date) if date else datetime.fromisoformat(text).timestamp()
    return None
