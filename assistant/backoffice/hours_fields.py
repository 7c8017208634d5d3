"""Reads opening hours and closed days as people write them, in French or English."""

import re
from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from assistant.plumbing.hours.schedule import Spans

_CLOCK = r"(\d{1,2})(?:\s*[:h.]\s*(\d\d)?|(\d\d))?\s*(am|pm)?"
_TO = r"\s*(?:[-–—]|to|à|au|a)\s*"
_SPAN = re.compile(rf"(?:(?:from|de)\s*)?{_CLOCK}{_TO}{_CLOCK}(?![\d:]|\s*[-–—h])(?:[\s,;/&]|and|et)*")
_DAY = r"(\d{4}-\d\d-\d\d|\d{1,2}[/.]\d{1,2}[/.]\d{4})"
_CLOSURE = re.compile(rf"(?:(?:from|du|le)\s*)?{_DAY}(?:{_TO}{_DAY})?")
_CLOSED = ("", "-", "closed", "fermé", "ferme")
_ALL_DAY = ("24h", "24/24", "24h/24", "24/7")


class SpansField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=200, **options)

    def prepare_value(self, value: Spans | str | None) -> str | None:
        return ", ".join(map("-".join, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> Spans:
        text = super().clean(value).lower()
        if text in _CLOSED:
            return []
        if text in _ALL_DAY:
            return [["00:00", "24:00"]]
        if _SPAN.sub("", text):
            raise forms.ValidationError(_("Write hours such as 9:00-12:30, 14h-18h, or nothing if closed."))
        spans = [_span(match) for match in _SPAN.finditer(text)]
        merged: Spans = []
        for opens, closes in sorted(spans):
            if merged and opens <= merged[-1][1]:
                merged[-1][1] = max(merged[-1][1], closes)
            else:
                merged.append([opens, closes])
        return merged


class ClosuresField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=5000, widget=forms.Textarea({"rows": 3}), **options)

    def prepare_value(self, value: list[list[str]] | str | None) -> str | None:
        if not isinstance(value, list):
            return value
        return "\n".join(first if first == last else f"{first} – {last}" for first, last in value)

    def clean(self, value: Any) -> list[list[str]]:
        lines = filter(None, map(str.strip, re.split(r"[\n,;]", super().clean(value))))
        return [list(closure) for closure in sorted(set(map(_closure, lines)))]


def _span(match: re.Match[str]) -> list[str]:
    parts = match.groups(default="")
    opens, closes = _clock(*parts[:4]), _clock(*parts[4:])
    only_ends_in_pm = parts[7] == "pm" and not parts[3]
    if only_ends_in_pm and (afternoon := _clock(parts[0], parts[1], parts[2], "pm")) < closes:
        opens = afternoon  # As in "2-6pm".
    closes = "24:00" if closes == "00:00" else closes
    if closes <= opens:
        message = _("%(span)s does not end after it starts. Put hours past midnight on the next day.")
        raise forms.ValidationError(message, params={"span": f"{opens}-{closes}"})
    return [opens, closes]


def _clock(hour: str, minutes: str, joined_minutes: str, half: str) -> str:
    hours = int(hour) % 12 + 12 * (half == "pm") if half and int(hour) <= 12 else int(hour)
    clock = f"{hours:02}:{minutes or joined_minutes or '00'}"
    if clock > "24:00" or clock[3:] > "59":
        raise forms.ValidationError(_("%(time)s is not a time of day."), params={"time": clock})
    return clock


def _closure(line: str) -> tuple[str, str]:
    match = _CLOSURE.fullmatch(line.lower())
    first, last = (_day(match[1]), _day(match[2] or match[1])) if match else ("", "")
    if not (first and last):
        message = _("“%(line)s” is not a day such as 24/12/2027, or two days with a dash between them.")
        raise forms.ValidationError(message, params={"line": line[:60]})
    if last < first:
        raise forms.ValidationError(_("“%(line)s” ends before it starts."), params={"line": line[:60]})
    return first, last


def _day(text: str) -> str:
    """Empty if the calendar has no such day."""
    numbers = [int(part) for part in re.split(r"\D", text)]
    try:
        return date(*(numbers if "-" in text else numbers[::-1])).isoformat()
    except ValueError:
        return ""
