"""Draws who asks what, and when. It is seeded, so the same days always hold the same stories."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from itertools import cycle, product
from pathlib import Path
from random import Random
from typing import Any

import yaml
from django.utils import timezone

from assistant.demo import catalogue
from orders.actions.orders import OrderRecord
from orders.characters import without_accents
from orders.postal_addresses import Address

SOURCE = "invented"
SEED = "comptoir"
FIRST_ORDER_NUMBER = 5001  # Clear of the orders of the customers that one signs in as.
_BUSY_HOURS = {8: 1, 9: 3, 10: 4, 11: 3, 12: 4, 13: 4, 14: 2, 15: 2, 16: 2, 17: 3, 18: 4, 19: 3, 20: 2}


@cache
def script() -> dict[str, Any]:
    return dict(yaml.safe_load(Path(__file__).with_name("stories.yaml").read_text(encoding="utf-8")))


@dataclass(frozen=True)
class Person:
    name: str
    email: str
    language: str


@dataclass(frozen=True)
class Plot:
    steps: Sequence[str]
    times: int = 1
    about: Sequence[str] = ("vase", "throw", "lamp", "rug", "glass")
    order: str = "delivered"  # Or old, shipped, late, pending, two.
    staff: str = "approve"  # Or reduce, refuse; or, to leave it unfinished, absent, assign, snooze.
    parcel: str = "sent"  # Or never_sent, cancelled.
    tags: Sequence[str] = ()


@dataclass(frozen=True)
class Story:
    number: int
    person: Person
    plot: Plot
    starts_at: datetime

    def dice(self, purpose: str) -> Random:
        """A seeded generator for each story and purpose, so that one story's draws change no other."""
        return Random(f"{SEED}:{self.number}:{purpose}")

    @property
    def order_number(self) -> str:
        return str(FIRST_ORDER_NUMBER + 2 * self.number)

    def line(self, name: str) -> str:
        language, number = self.person.language, self.order_number
        wording: str = self.dice(name).choice(script()["lines"][name][language])
        return wording.format(order=number, mistyped=f"8{number[1:]}", item=self._product[language])

    def orders(self) -> list[OrderRecord]:
        if self.plot.order == "two":
            second = str(int(self.order_number) + 1)
            return [self._order(self.order_number, "delivered"), self._order(second, "pending")]
        return [self._order(self.order_number, self.plot.order)]

    @property
    def _product(self) -> dict[str, Any]:
        return dict(script()["products"][self.dice("product").choice(self.plot.about)])

    def _order(self, number: str, kind: str) -> OrderRecord:
        dice, today = self.dice(number), timezone.localdate(self.starts_at)
        products = [self._product]
        if dice.random() < 0.5 and (extra := script()["products"]["candle"]) not in products:
            products.append(extra)
        lines = [
            catalogue.line(self.person.language, each["key"], each.get("bought", 1), each.get("variant", ""))
            for each in products
        ]
        is_delivered = kind in ("delivered", "old")
        delivered_on = today - timedelta(days=45 if kind == "old" else dice.randint(1, 6))
        days_before = {"pending": 0, "late": 16}.get(kind, dice.randint(2, 4))
        # No tracking number: the demo's carrier knows only the parcels of shop.yaml.
        return OrderRecord(
            number=number,
            email=self.person.email,
            name=self.person.name,
            status="delivered" if is_delivered else "shipped" if kind == "late" else kind,
            is_in_transit=kind in ("shipped", "late"),
            ordered_on=(delivered_on if is_delivered else today) - timedelta(days=days_before),
            delivered_on=delivered_on if is_delivered else None,
            lines=lines,
            discount_cents=dice.choice([0, 0, 0, 500, 1000]),
            shipping_cents=dice.choice([0, 490, 690]),
            address=Address(name=self.person.name, **script()["address"]),
        )


def midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


def stories_before(end: date, days: int) -> list[Story]:
    dice = Random(SEED)
    month = [Plot(**plot) for plot in script()["plots"] for _time in range(plot["times"])]
    months = month * (days // 30 + 1)
    plots = months[: len(month) * (days // 30)] + dice.sample(month, len(month) * (days % 30) // 30)
    dice.shuffle(plots)
    starts = sorted(_moment(end - timedelta(days=dice.randint(1, days)), dice) for _plot in plots)
    for half_hours, plot in enumerate(script()["left_waiting"], 4):
        plots.append(Plot(**plot))
        starts.append(midnight(end) - timedelta(minutes=30 * half_hours + dice.randrange(30)))
    cast = zip(cycle(_people(dice)), plots, starts)
    return [Story(number, *parts) for number, parts in enumerate(cast)]


def _moment(day: date, dice: Random) -> datetime:
    (hour,) = dice.choices(list(_BUSY_HOURS), list(_BUSY_HOURS.values()))
    return midnight(day) + timedelta(hours=hour, seconds=dice.randrange(3600))


def _people(dice: Random) -> list[Person]:
    people = [
        Person(f"{first} {last} {names['mark']}", _address(first, last), language)
        for language, names in script()["people"].items()
        for first, last in product(names["first"], names["last"])
    ]
    dice.shuffle(people)
    return people


def _address(first: str, last: str) -> str:
    letters = without_accents(f"{first}.{last}".lower()).encode("ascii", "ignore").decode()
    return f"{letters}.invented@example.com"
