"""Which goods the withdrawals on record are about, so that none is recorded twice."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from assistant.models import Request, Withdrawal
from orders.models import Order

STATEMENT_LIFETIME = timedelta(days=30)  # For one that nothing has come of.


@dataclass(frozen=True)
class Share:
    """A withdrawal that is about some of the units that are asked for."""

    withdrawal: Withdrawal
    is_whole: bool  # They are all that is left of it.
    is_in_use: bool  # Its own request still stands, for other units.


def written_items(order: Order, units: Mapping[int, int]) -> str:
    names = {line.number: line.name for line in order.lines.all()}
    return "\n".join(f"{count} × {names[line]}" for line, count in sorted(units.items()))


def withdrawals_covering(order: Order, units: Mapping[int, int]) -> list[Withdrawal]:
    """Empty unless, between them, they are about all these units."""
    shares, rest = shares_of(order, units)
    return [] if rest else [each.withdrawal for each in shares]


def shares_of(
    order: Order, units: Mapping[int, int], request: Request | None = None
) -> tuple[list[Share], Counter[int]]:
    """Sets units against the withdrawals that had a receipt, and also gives those left over."""
    shares, rest = list[Share](), +Counter(units)
    if not (stated := [each for each in Withdrawal.about(order) if _still_counts(each)]):
        return shares, rest
    standing = [each for each in order.requests.select_related("voucher") if each != request and each.stands]
    tied = {each.request_id for each in stated}
    for withdrawal in sorted(stated, key=lambda each: not (request and each.request_id == request.pk)):
        # One statement can be carried out by several returns. Only one is tied to it, but all bear its date.
        using = [
            each
            for each in standing
            if each.pk == withdrawal.request_id
            or (each.asked_at == withdrawal.stated_at and each.pk not in tied)
        ]
        free = _units_of(withdrawal, order) - sum(
            (Counter(each.quantities) for each in using), Counter[int]()
        )
        if free & rest:
            shares.append(Share(withdrawal, free <= rest, withdrawal.request in using))
            rest -= free
    return shares, rest


def _still_counts(withdrawal: Withdrawal) -> bool:
    is_recent = withdrawal.stated_at >= timezone.now() - STATEMENT_LIFETIME
    return not withdrawal.is_possible and bool(withdrawal.request_id or withdrawal.is_waiting or is_recent)


def _units_of(withdrawal: Withdrawal, order: Order) -> Counter[int]:
    """Items that a customer typed are known only through the return that staff made of them."""
    lines = list(order.lines.all())
    if not withdrawal.items:
        return Counter({line.number: line.quantity for line in lines})
    request = withdrawal.request
    units = Counter(request.quantities if request and request.order_id == order.pk else {})
    for count, _times, name in (row.partition(" × ") for row in withdrawal.items.splitlines()):
        named = [line.number for line in lines if line.name == name]
        if len(named) == 1 and count.isascii() and count.isdigit() and len(count) < 8:
            units[named[0]] = int(count)
    return units
