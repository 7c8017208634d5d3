"""The ways to read an order's discounts, the likeliest first."""

from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import product
from typing import NamedTuple

from orders.imports.sheets.sheet import DISCOUNTS, Sheet, Values
from orders.imports.sheets.taxes import row_taxes
from orders.imports.sheets.values import stated
from orders.money import allocate

Off = int | Decimal  # Cents, or a percentage.


class Discount(NamedTuple):
    own: Sequence[int]  # By line.
    shared: int = 0
    doubt: str = ""  # The column that is misread if this way is wrong. Blank if it needs no total's proof.
    is_rounded: bool = False

    @property
    def cents(self) -> int:
        return self.shared + sum(self.own)


def whole_cents(cents: int | Decimal) -> int:
    return cents if isinstance(cents, int) else int(cents.to_integral_value(ROUND_HALF_UP))


def has_discount(lines: list[Values]) -> bool:
    return any(stated(lines, column) for column in DISCOUNTS)


def differ_by_line(lines: list[Values]) -> bool:
    """An order's discount is on the row that describes the order, and repeated, zero or blank on others."""
    discounts = stated(lines, "discount")
    if len(discounts) != 1:
        return bool(discounts)
    without = [line for line in lines if not line.get("discount")]
    main = next((line for line in lines if "ordered_at" in line), lines[0])
    is_rate_of_zero = any(isinstance(line.get("discount"), Decimal) for line in without)
    return is_rate_of_zero or not (main.get("discount") or lines[0].get("discount"))


def discount_ways(lines: list[Values], listed: Sequence[int], sheet: Sheet) -> Iterator[Discount]:
    nothing = Discount([0] * len(lines))
    column = next((name for name in ("line_discount", "discount_rate") if stated(lines, name)), "")
    vague = list(_under_vague_header(lines, listed, sheet)) if stated(lines, "discount") else []
    if not column:
        yield from vague or [nothing]
        return
    if column == "line_discount":
        own = list(_by_row([line.get(column, 0) for line in lines], lines, listed, column))
    else:
        own = list(_under_rate_header(lines, listed))
    if not vague:
        yield from (*own, nothing._replace(doubt=column))  # The prices may be net of it already.
        return

    # Of two columns, one often restates the other: as an amount for a rate, or as the order's sum.
    for one, other in product(own, vague):
        if abs(one.cents - other.cents) <= len(lines) * one.is_rounded:
            yield (other if one.is_rounded and not other.shared else one)._replace(doubt="")
            break
    net = [max(cents - off, 0) for cents, off in zip(listed, own[0].own, strict=True)]
    for way in _under_vague_header(lines, net, sheet):
        both = [one + other for one, other in zip(own[0].own, way.own, strict=True)]
        doubt = column if own[0].is_rounded else way.doubt
        yield Discount(both, way.shared + own[0].shared, doubt, way.is_rounded or own[0].is_rounded)
    yield from (way._replace(doubt="discount") for way in vague)


def _under_vague_header(lines: list[Values], listed: Sequence[int], sheet: Sheet) -> Iterator[Discount]:
    offs = [line.get("discount", 0) for line in lines]
    by_row, *by_unit = _by_row(offs, lines, listed, "discount")
    if sheet.is_amazons or differ_by_line(lines) or _is_shown_by_taxes(lines, listed, by_row.own):
        yield by_row
        yield from _shared(offs, listed, "discount")
    elif sheet.has_line_discounts and len(lines) > 1:
        yield by_row._replace(doubt="discount" if all(offs) and not by_row.is_rounded else "")
        yield from _shared(offs, listed, "discount")
    else:
        yield from _shared(offs, listed, "")
        yield by_row._replace(doubt="discount")
    yield from by_unit
    if all("bare_discount" in line for line in lines if line.get("discount")):
        yield from _as_rates([line.get("bare_discount", 0) for line in lines], listed, "discount")


def _is_shown_by_taxes(lines: list[Values], listed: Sequence[int], offs: Sequence[int]) -> bool:
    """Whether the rows' taxes follow their prices only once each row's own discount is taken off."""
    taxes = row_taxes(lines)

    def follow(amounts: Sequence[int]) -> bool:
        shares = allocate(sum(taxes), amounts)
        return all(abs(share - tax) <= 1 for share, tax in zip(shares, taxes, strict=True))

    net = [max(cents - off, 0) for cents, off in zip(listed, offs, strict=True)]
    return len(set(taxes)) > 1 and all(taxes) and follow(net) and not follow(listed)


def _under_rate_header(lines: list[Values], listed: Sequence[int]) -> Iterator[Discount]:
    rates = [line.get("discount_rate", 0) for line in lines]
    may_be_fractions = max(rates) < 1
    may_be_the_orders = len(lines) > 1 and not any("discount_rate" in line for line in lines[1:])
    first, *others = _as_rates(rates, listed, "discount_rate")
    yield first if may_be_fractions or may_be_the_orders else first._replace(doubt="")
    yield from others


def _as_rates(numbers: Sequence[Off], listed: Sequence[int], column: str) -> Iterator[Discount]:
    """Without its format, a spreadsheet's 10% is 0.1."""
    for scale in (100, 1) if max(numbers) < 1 else (1,):
        rates = [Decimal(number) * scale for number in numbers]
        yield Discount(list(map(_cents_off, rates, listed)), 0, column, is_rounded=True)
        yield from _shared(rates, listed, column)


def _by_row(
    offs: Sequence[Off], lines: list[Values], listed: Sequence[int], column: str
) -> Iterator[Discount]:
    """Each row's discount, read first as being for all its units, then as being for each unit."""
    is_rate = any(isinstance(off, Decimal) for off in offs)
    own = list(map(_cents_off, offs, listed))
    yield Discount(own, is_rounded=is_rate)
    each = [whole_cents(cents * line["quantity"]) for cents, line in zip(own, lines, strict=True)]
    if not is_rate and each != own:
        yield Discount(each, doubt=column)


def _shared(offs: Sequence[Off], listed: Sequence[int], doubt: str) -> Iterator[Discount]:
    off, *others = set(filter(None, offs))
    if not others:
        yield Discount([0] * len(offs), _cents_off(off, sum(listed)), doubt, isinstance(off, Decimal))


def _cents_off(off: Off, cents: int) -> int:
    return whole_cents(cents * off / 100) if isinstance(off, Decimal) else off
