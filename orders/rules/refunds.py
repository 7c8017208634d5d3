"""Works out which voucher a shop's refunds paid. Shops give a running total, and never say what for."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Owed:
    """A voucher whose remedy is a refund."""

    id: int
    cents: int
    earlier_cents: int  # What the shop had refunded when it was issued. None of that paid it.
    is_settled: bool = False
    awaits_parcel: bool = False


class Refunds:
    def __init__(self, refunded_cents: int, vouchers: Iterable[Owed]) -> None:
        self._free = [range(refunded_cents)]  # The cents that no voucher has taken, numbered as they came.
        self.paid_towards: dict[int, int] = {}
        left = list(vouchers)
        while left:
            left.remove(likeliest := min(left, key=self._unlikeliness))
            self.paid_towards[likeliest.id] = self._take(likeliest)

    def unmatched_cents(self, since_cents: int = 0) -> int:
        return sum(len(range(max(free.start, since_cents), free.stop)) for free in self._free)

    def _unlikeliness(self, voucher: Owed) -> tuple[bool, bool, bool, int]:
        is_exact = self.unmatched_cents(voucher.earlier_cents) == voucher.cents
        return not voucher.is_settled, not is_exact, voucher.awaits_parcel, voucher.id

    def _take(self, voucher: Owed) -> int:
        """The earliest cents that it can, since the later ones suit more vouchers."""
        taken, rest = 0, []
        for free in self._free:
            start = min(max(free.start, voucher.earlier_cents), free.stop)
            stop = min(start + voucher.cents - taken, free.stop)
            taken += stop - start
            rest += [range(free.start, start), range(stop, free.stop)]
        self._free = [free for free in rest if free]
        return taken
