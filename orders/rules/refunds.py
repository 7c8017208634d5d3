"""Works out which vouchers a shop's refunds paid. A shop may name a refund's items, but never a voucher."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

# What a refund was for: a line's number, or one of these two.
DELIVERY, UNNAMED = 0, -1
Parts = Sequence[Sequence[int]]  # The refunds so far, oldest first: what each part was for, and its cents.


def cents_by_target(parts: Parts) -> Counter[int]:
    totals = Counter[int]()
    for target, cents in parts:
        totals[target] += cents
    return totals


def updated_parts(parts: Parts, named: Mapping[int, int], total_cents: int) -> list[list[int]]:
    """Fit a shop's running totals to the known refunds, keeping the order that dates them."""
    wanted = Counter(named) + Counter({UNNAMED: total_cents - sum(named.values())})
    places = []
    for target, cents in parts:
        kept = min(cents, wanted[target])
        wanted[target] -= kept
        places.append((target, kept, cents - kept))
    updated = []
    # Cents that the shop has since put on another target keep their place. New cents go last.
    for target, kept, free in [*places, (UNNAMED, 0, total_cents)]:
        updated.append([target, kept])
        for other in sorted(+wanted):
            moved = min(free, wanted[other])
            wanted[other], free = wanted[other] - moved, free - moved
            updated.append([other, moved])
    return [part for part in updated if part[1]]


@dataclass(frozen=True)
class Owed:
    """A voucher whose remedy is a refund."""

    id: int
    cents: int
    earlier_cents: int  # What the shop had refunded when it was issued. None of that paid it.
    is_settled: bool = False
    awaits_parcel: bool = False
    shares: Mapping[int, int] = field(default_factory=dict)  # Its cents by line, and for delivery.
    credit_cents: int = 0  # The part that may yet go back as a code instead.
    fee_cents: int = 0  # Kept by the shop, so no part of `cents`.
    may_never_show: bool = False  # It was paid, perhaps outside the shop, so it comes first only if it fits.
    may_be_unpaid: bool = (
        False  # A swap that is not marked done: only a refund of its very amount is its own.
    )


class Refunds:
    """Matches an order's refunds, cent by cent, with the vouchers that they most likely paid."""

    def __init__(self, parts: Parts, vouchers: Iterable[Owed]) -> None:
        # The cents that no voucher has taken, by what they were for, and numbered as they came.
        self._free, start = defaultdict[int, list[range]](list), 0
        for target, cents in parts:
            self._free[target].append(range(start, start := start + cents))
        self._vouchers = list(vouchers)
        self.paid_towards = Counter[int]()  # By voucher.
        self._taken = Counter[tuple[int, int]]()  # By voucher, and what the cents were for.
        for target in sorted(self._free, reverse=True):  # The unnamed last, since they suit any voucher.
            left = [each for each in self._vouchers if target == UNNAMED or target in each.shares]
            while left:
                left.remove(likeliest := min(left, key=lambda each: self._unlikeliness(each, target)))
                if self._may_take(likeliest):
                    self._take(likeliest, target)
        self._with_fee: set[int] = set()
        self._vouchers = [self._match_leftover(each) for each in self._vouchers]

    def unmatched_cents(self, targets: Iterable[int] | None = None, since_cents: int = 0) -> int:
        """The refunded cents that paid no voucher: all of them, or those that were for these targets."""
        ranges = (
            free for target in (self._free if targets is None else targets) for free in self._free[target]
        )
        return sum(len(range(max(free.start, since_cents), free.stop)) for free in ranges)

    def has_paid(self, voucher_id: int, target: int) -> bool:
        return self._taken[voucher_id, target] > 0

    def has_paid_fee(self, voucher_id: int) -> bool:
        return voucher_id in self._with_fee

    @property
    def unexplained_cents(self) -> int:
        """Refunds that name no item and match no voucher exactly. Matching part of one is only a guess."""
        guessed = (
            self._taken[each.id, UNNAMED]
            for each in self._vouchers
            if self.paid_towards[each.id] not in (each.cents, each.cents - each.credit_cents)
        )
        return self.unmatched_cents([UNNAMED]) + sum(guessed)

    def _may_take(self, voucher: Owed) -> bool:
        if voucher.may_never_show:  # It was paid at once, so a smaller refund is another one.
            since_cents = self.unmatched_cents([*voucher.shares, UNNAMED], voucher.earlier_cents)
            return since_cents >= voucher.cents - self.paid_towards[voucher.id]
        if (voucher.shares or voucher.is_settled) and not voucher.may_be_unpaid:
            return True
        # Open goodwill too was paid only by a refund of its very amount: another may be a cancellation's.
        ranges = (free for target in (*voucher.shares, UNNAMED) for free in self._free[target])
        since = [len(free) for free in ranges if free.start >= voucher.earlier_cents]
        left = voucher.cents - self.paid_towards[voucher.id]
        return not {left, left - voucher.credit_cents}.isdisjoint([*since, sum(since)])

    def _match_leftover(self, voucher: Owed) -> Owed:
        """Two refunds that a voucher does not call for are still its own, if they fit to the cent."""
        left = voucher.cents - self.paid_towards[voucher.id]
        if voucher.fee_cents and not left:  # The shop gave the fee back too.
            targets = [*voucher.shares, UNNAMED]
            if self.unmatched_cents(targets, voucher.earlier_cents) == voucher.fee_cents:
                self._with_fee.add(voucher.id)
                voucher = replace(voucher, cents=voucher.cents + voucher.fee_cents)
                for target in targets:
                    self._take(voucher, target)
        elif voucher.is_settled and not voucher.shares:  # A goodwill refund was entered on some line.
            for target in list(self._free):
                if self.unmatched_cents([target], voucher.earlier_cents) == left:
                    self._take(voucher, target)
        return voucher

    def _wanted(self, voucher: Owed, target: int) -> int:
        left = voucher.cents - self.paid_towards[voucher.id]
        return min(left, voucher.shares.get(target, left))

    def _unlikeliness(self, voucher: Owed, target: int) -> tuple[bool, bool, bool, int]:
        is_exact = self.unmatched_cents([target], voucher.earlier_cents) == self._wanted(voucher, target)
        is_paid = voucher.is_settled or (voucher.may_never_show and is_exact)
        return not is_paid, not is_exact, voucher.awaits_parcel, voucher.id

    def _take(self, voucher: Owed, target: int) -> None:
        """Match the voucher with the earliest refunds since its issue: later ones suit more vouchers."""
        wanted, taken, rest = self._wanted(voucher, target), 0, []
        for free in self._free[target]:
            start = min(max(free.start, voucher.earlier_cents), free.stop)
            stop = min(start + wanted - taken, free.stop)
            taken += stop - start
            rest += [range(free.start, start), range(stop, free.stop)]
        self._free[target] = [free for free in rest if free]
        self._taken[voucher.id, target] += taken
        self.paid_towards[voucher.id] += taken
