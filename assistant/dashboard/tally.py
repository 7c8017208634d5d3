"""Changes to the days' figures, gathered and then written together.

A figure's name is its family and its parts, joined by colons:

    outcome:OUTCOME                 solved_with_staff           resolved_alone
    verdict:WORD                    failed:CAUSE
    reply:WHO:MILLISECONDS          decision:WHO:MILLISECONDS
    vouchers:CURRENCY:KIND          cents:CURRENCY:KIND         reason:REASON
    done:TOOL:CURRENCY              done_cents:TOOL:CURRENCY
    model:MEASURE                   fault:KIND:CAUSE:TOOL

A topic's own begin with `topic=TOPIC:`, and an agent's with `agent=ID:`. Those that end in MILLISECONDS are
stored apart, packed under the rest of their name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any, TypeVar

from django.utils import timezone

from assistant.dashboard.waits import packed, unpacked
from assistant.models import Dashboard
from orders.actions import bulk

TOP_PRODUCTS_A_DAY = 50
ASSISTANT, NOBODY = "assistant", "nobody"  # In place of an agent's id.
_WAIT = re.compile(r"((?:[^:]+:)?(?:reply|decision):\w+):(\d+)")

Key = TypeVar("Key")


def name_of(*parts: object) -> str:
    return ":".join(map(str, parts))


def topic_figure(topic: str, *name: object) -> str:
    return name_of(f"topic={topic}", *name)


def agent_figure(agent: object, *name: object) -> str:
    return name_of(f"agent={agent}", *name)


class Tally:
    def __init__(self) -> None:
        self._zone = timezone.get_default_timezone()
        self._figures = defaultdict[date, Counter[str]](Counter)
        self._waits = defaultdict[date, defaultdict[str, Counter[int]]](lambda: defaultdict(Counter))
        self._products = defaultdict[date, defaultdict[str, Counter[str]]](lambda: defaultdict(Counter))

    def add(self, at: datetime, *name: object, count: int = 1) -> None:
        day, figure = at.astimezone(self._zone).date(), name_of(*name)
        if wait := _WAIT.fullmatch(figure):
            self._waits[day][wait[1]][int(wait[2])] += count
        else:
            self._figures[day][figure] += count

    def add_product(self, at: datetime, key: str, reason: str, units: int) -> None:
        self._products[at.astimezone(self._zone).date()][key][reason] += units

    def save(self) -> None:
        """Under the bookmark's lock."""
        days = self._figures.keys() | self._waits.keys() | self._products.keys()
        before = Dashboard.objects.filter(day__in=days)
        stored = {row["day"]: row for row in before.values("day", "figures", "waits", "products")}
        rows = {day: self._changed(day, stored.get(day, {})) for day in days}
        bulk.insert(Dashboard, [row for day, row in rows.items() if day not in stored])
        bulk.update(Dashboard, [row for day, row in rows.items() if day in stored])

    def _changed(self, day: date, stored: Mapping[str, Any]) -> dict[str, object]:
        products = dict(stored.get("products", {}))
        for key, changes in self._products[day].items():
            products[key] = _sum(products.get(key, {}), changes)
        ranked = sorted(products.items(), key=lambda pair: (-sum(pair[1].values()), pair[0]))
        ranked = [(key, reasons) for key, reasons in ranked if reasons]
        waits = dict(stored.get("waits", {}))
        for name, counts in self._waits[day].items():
            waits[name] = packed(_sum(unpacked(waits.get(name, "")), counts))
        return {
            "day": day,
            "figures": _sum(stored.get("figures", {}), self._figures[day]),
            "waits": {name: counts for name, counts in waits.items() if counts},
            "products": dict(ranked),
            "top_products": dict(ranked[:TOP_PRODUCTS_A_DAY]),
        }


def _sum(stored: dict[Key, int], changes: Counter[Key]) -> dict[Key, int]:
    total = Counter(stored)
    total.update(changes)
    return {name: count for name, count in total.items() if count}
