"""Turns figures into shapes. Lengths are percentages, so a chart fits any width and its text stays sharp."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from babel.dates import format_interval
from babel.numbers import format_decimal, format_percent
from babel.units import format_unit
from django.utils.translation import get_language

from assistant.dashboard.periods import Period
from assistant.dashboard.waits import UNITS, unit_for

NOTHING = "–"
FILLS = ("solid", "hatched", "hollow")  # They tell series apart without colour.
_COLUMN_SHARE = 0.72


def _locale() -> str:
    return (get_language() or "en")[:2]


def number(count: int) -> str:
    return format_decimal(count, locale=_locale())


def share(count: int, total: int) -> str:
    return format_percent(count / total, locale=_locale()) if total else NOTHING


def duration(milliseconds: int | None) -> str:
    if milliseconds is None:
        return NOTHING
    unit = unit_for(milliseconds)
    return format_unit(milliseconds / UNITS[unit], f"duration-{unit}", "short", "0.#", _locale())


def days_of(period: Period) -> str:
    """Shorter than the usual format, since it labels a column of a chart."""
    locale = "en_GB" if _locale() == "en" else _locale()  # The day before its month, as everywhere else.
    days = format_interval(period.first, period.last, "MMMd", locale=locale)
    return re.sub(r"\b1\b", "1er", days) if locale == "fr" else days


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]  # The first cell of each names it.


class Block(NamedTuple):
    fill: str
    y: str
    height: str


class Column(NamedTuple):
    x: str
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class ColumnChart:
    """A column for each day or week, in which the series are stacked."""

    name: str
    series: Sequence[str]
    stacks: Sequence[Sequence[int]]
    table: Table  # A row for each column.
    show: Callable[[int], str]

    @property
    def top(self) -> int:
        return max(map(sum, self.stacks))

    @property
    def top_label(self) -> str:
        return self.show(self.top)

    @property
    def legend(self) -> list[tuple[str, str]]:
        return list(zip(FILLS, self.series, strict=False)) if len(self.series) > 1 else []

    @property
    def ticks(self) -> list[str]:
        rows = self.table.rows
        return [rows[0][0], rows[-1][0]] if len(rows) > 1 else [rows[0][0]]

    @property
    def width(self) -> str:
        return _percent(_COLUMN_SHARE / len(self.stacks))

    @property
    def columns(self) -> list[Column]:
        top, margin = self.top, (1 - _COLUMN_SHARE) / 2
        return [
            Column(_percent((index + margin) / len(self.stacks)), self._title(row), _blocks(stack, top))
            for index, (stack, row) in enumerate(zip(self.stacks, self.table.rows, strict=True))
            if any(stack)
        ]

    def _title(self, row: Sequence[str]) -> str:
        cells = zip(self.table.headings[1:], row[1:], strict=True)
        return "\n".join([row[0], *(f"{heading} · {cell}" for heading, cell in cells)])


class Bar(NamedTuple):
    label: str
    value: str
    share: str
    width: str


def bars(counts: Iterable[tuple[str, int]], *, total: int | None = None) -> list[Bar]:
    """A bar for each count. With a total, each also shows its share of it."""
    counts = list(counts)
    longest = max((count for _label, count in counts), default=0) or 1
    return [
        Bar(label, number(count), "" if total is None else share(count, total), _percent(count / longest))
        for label, count in counts
    ]


def _blocks(stack: Sequence[int], top: int) -> list[Block]:
    blocks, reached = [], 0
    for fill, value in zip(FILLS, stack, strict=False):
        reached += value
        if value:
            blocks.append(Block(fill, _percent(1 - reached / top), _percent(value / top)))
    return blocks


def _percent(part: float) -> str:
    return f"{part:.2%}"  # As text, or a French page would write it with a comma.
