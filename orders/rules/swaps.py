"""What an order remembers of an exchange before shipping. The shop's data may show it late, or never."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from orders.rules.refunds import Owed


@dataclass(frozen=True)
class SwapRecord:
    key: str
    names: Sequence[Sequence[str]]  # For each change, the `names_of` its old item and of its new one.
    difference_cents: int
    total_cents: int  # The order's before it, as the shop counts.
    earlier_refunds_cents: int
    credit_cents: int = 0  # The part of a difference that goes back as a gift card or store credit.
    is_done: bool = False
    given_back: Sequence[Sequence[int]] = field(default_factory=list)  # Once done: cents by line involved.
    lines: Sequence[int] = field(default_factory=list)  # The numbers of those that it changes.

    @property
    def given_back_cents(self) -> int:
        """It is off the lines' worth already."""
        return sum(cents for _line, cents in self.given_back)

    @property
    def money_cents(self) -> int:
        """What it has refunded, or is about to."""
        return max((self.given_back_cents if self.is_done else -self.difference_cents) - self.credit_cents, 0)


def swaps_in(stored: Sequence[dict[str, Any]] | None) -> list[SwapRecord]:
    return [SwapRecord(**each) for each in stored or ()]


def names_of(variant_id: str, sku: str, title: str) -> list[str]:
    """All by which a source may know an item, the surest first."""
    names = {"id": variant_id, "sku": sku.casefold(), "title": title.casefold()}
    return [f"{kind}:{name}" for kind, name in names.items() if name or kind == "title"]


def is_among(known: Iterable[str], names: Sequence[str]) -> bool:
    """By an item's `names_of`. Variants share their title, so it tells only where nothing else does."""
    *sure, title = names
    return not set(known).isdisjoint(sure or [title])


def owed_for(swaps: Iterable[SwapRecord]) -> list[Owed]:
    """So that the shop's refund of a difference is not taken off the order a second time."""
    return [
        Owed(-place, each.money_cents, each.earlier_refunds_cents, shares=shares, may_never_show=True)
        for place, each in enumerate(swaps, start=1)
        if (shares := {line: each.given_back_cents for line, _cents in each.given_back})
    ]


def awaited_for(swaps: Iterable[SwapRecord]) -> list[Owed]:
    """The shop may show a swap's refund before we hear that it is done. That refund pays no voucher."""
    return [
        Owed(
            -place,
            cents,
            each.earlier_refunds_cents,
            shares=dict.fromkeys(each.lines, cents),
            may_be_unpaid=True,
        )
        for place, each in enumerate(swaps, start=1)
        if not each.is_done and (cents := each.money_cents)
    ]
