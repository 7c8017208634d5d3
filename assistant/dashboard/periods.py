"""Reads the days' figures back, for a period and for each column of its charts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from itertools import groupby
from typing import Any

from django.utils import timezone

from assistant.dashboard.tally import TOP_PRODUCTS_A_DAY
from assistant.dashboard.waits import Spread, spread_of
from assistant.models import Dashboard, ReturnedProduct
from orders.models import Line

MAX_DAYS = 366
MAX_DAILY_COLUMNS = 45


@dataclass(frozen=True)
class Period:
    """The shop's days, both ends included."""

    first: date
    last: date

    @classmethod
    def of_last(cls, days: int) -> "Period":
        today = timezone.localdate()
        return cls(today - timedelta(days=days - 1), today)

    @property
    def length(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def days(self) -> list[date]:
        return [self.first + timedelta(days=count) for count in range(self.length)]

    @property
    def moments(self) -> tuple[datetime, datetime]:
        first, last = datetime.combine(self.first, time.min), datetime.combine(self.last, time.max)
        return timezone.make_aware(first), timezone.make_aware(last)

    @property
    def is_by_week(self) -> bool:
        return self.length > MAX_DAILY_COLUMNS

    @property
    def columns(self) -> list["Period"]:
        runs = groupby(self.days, lambda day: day.isocalendar()[:2] if self.is_by_week else day)
        return [Period(days[0], days[-1]) for days in (list(run) for _key, run in runs)]


class Figures:
    """The sum of some days."""

    def __init__(self, counts: Mapping[str, int], waits: Mapping[str, list[str]]) -> None:
        self._counts, self._waits = counts, waits  # A wait is packed, once for each day that has it.

    @classmethod
    def sum_of(cls, parts: Iterable["Figures"]) -> "Figures":
        counts, waits = Counter[str](), defaultdict[str, list[str]](list)
        for part in parts:
            counts.update(part._counts)
            for name, days in part._waits.items():
                waits[name] += days
        return cls(counts, waits)

    @cached_property
    def _families(self) -> dict[str, list[str]]:
        families = defaultdict[str, list[str]](list)
        for name in self._counts:
            families[name.partition(":")[0]].append(name)
        return families

    def __bool__(self) -> bool:
        return bool(self._counts or self._waits)

    def __getitem__(self, name: str) -> int:
        return self._counts.get(name, 0)

    def under(self, prefix: str) -> dict[str, int]:
        """The figures whose names begin so, by the rest of their names."""
        start, names = f"{prefix}:", self._families[prefix.partition(":")[0]]
        return {name.removeprefix(start): self._counts[name] for name in names if name.startswith(start)}

    def split_by(self, what: str) -> dict[str, "Figures"]:
        """Each topic's own figures, or each agent's."""
        parts = defaultdict[str, tuple[dict[str, int], dict[str, list[str]]]](lambda: ({}, {}))
        for whose, name, count in _owned(self._counts, what):
            parts[whose][0][name] = count
        for whose, name, days in _owned(self._waits, what):
            parts[whose][1][name] = days
        return {whose: Figures(*own) for whose, own in parts.items()}

    def total(self, prefix: str) -> int:
        return sum(self.under(prefix).values())

    def waits(self, name: str) -> Spread:
        return spread_of(self._waits.get(name, ()))


def _owned(figures: Mapping[str, Any], what: str) -> Iterator[tuple[str, str, Any]]:
    for name, value in figures.items():
        if name.startswith(f"{what}="):
            whose, _colon, rest = name.removeprefix(f"{what}=").partition(":")
            yield whose, rest, value


class Report:
    def __init__(self, period: Period) -> None:
        stored = Dashboard.objects.filter(day__range=(period.first, period.last))
        self.period, self._products, by_day = period, [], {}
        for day, counts, waits, products in stored.values_list("day", "figures", "waits", "top_products"):
            by_day[day] = Figures(counts, {name: [packed] for name, packed in waits.items()})
            self._products.append(products)
        self.columns = {
            each: Figures.sum_of(by_day[day] for day in each.days if day in by_day) for each in period.columns
        }
        self.whole = Figures.sum_of(by_day.values())

    @property
    def may_lack_products(self) -> bool:
        return any(len(products) >= TOP_PRODUCTS_A_DAY for products in self._products)

    def top_products(self, most: int) -> list[tuple[Line | None, Counter[str]]]:
        """A line that names each, and its units by reason."""
        units = defaultdict[str, Counter[str]](Counter)
        for products in self._products:
            for key, reasons in products.items():
                units[key].update(reasons)
        top = sorted(units.items(), key=lambda pair: (-pair[1].total(), pair[0]))[:most]
        line_ids = dict(ReturnedProduct.objects.filter(key__in=dict(top)).values_list("key", "line_id"))
        lines = Line.objects.in_bulk(line_ids.values())
        return [(lines.get(line_ids.get(key)), reasons) for key, reasons in top]
