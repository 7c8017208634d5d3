"""Reads the days' figures back, for a period and for each column of its charts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import groupby

from django.utils import timezone

from assistant.dashboard.tally import TOP_PRODUCTS_A_DAY
from assistant.dashboard.waits import percentile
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

    def __init__(self, days: Iterable[Mapping[str, int]]) -> None:
        self.counts = Counter[str]()
        for day in days:
            self.counts.update(day)
        self._families = defaultdict[str, list[str]](list)
        for name in self.counts:
            self._families[name.partition(":")[0]].append(name)

    def __getitem__(self, name: str) -> int:
        return self.counts[name]

    def under(self, prefix: str) -> dict[str, int]:
        """The figures whose names begin so, by the rest of their names."""
        start, names = f"{prefix}:", self._families[prefix.partition(":")[0]]
        return {name.removeprefix(start): self.counts[name] for name in names if name.startswith(start)}

    def split_by(self, what: str) -> dict[str, "Figures"]:
        """Each topic's own figures, or each agent's."""
        families = (family for family in list(self._families) if family.startswith(f"{what}="))
        return {family.partition("=")[2]: Figures([self.under(family)]) for family in families}

    def total(self, prefix: str) -> int:
        return sum(self.under(prefix).values())

    def waits(self, prefix: str) -> tuple[int, int | None, int | None]:
        """How many there were, their median and their 90th percentile, in milliseconds."""
        counts = {int(wait): count for wait, count in self.under(prefix).items()}
        return sum(counts.values()), percentile(counts, 50), percentile(counts, 90)


class Report:
    def __init__(self, period: Period) -> None:
        stored = Dashboard.objects.filter(day__range=(period.first, period.last))
        rows = list(stored.values_list("day", "figures", "top_products"))
        by_day = {day: figures for day, figures, _products in rows}
        self.period = period
        self.columns = {each: Figures(by_day.get(day, {}) for day in each.days) for each in period.columns}
        self.whole = Figures(each.counts for each in self.columns.values())
        self._products = [products for _day, _figures, products in rows]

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
