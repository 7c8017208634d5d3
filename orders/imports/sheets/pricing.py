"""Prices an order by the reading that its own totals bear out, and says what they leave in doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from orders.imports.errors import excerpt
from orders.imports.sheets.discounts import Discount, has_discount
from orders.imports.sheets.interpretations import Reading, has_only_line_totals, readings_of, readings_with
from orders.imports.sheets.sheet import VAGUE_TOTALS, Scope, Sheet, Values
from orders.imports.sheets.totals import Fit, Scopes, fit, order_total, scopes_of
from orders.imports.sheets.values import stated
from orders.money import allocate
from orders.rules.flaws import Flaw


@dataclass(slots=True)
class Prices:
    """Amounts include tax."""

    listed: Sequence[int]  # By line, before discounts.
    paid: Sequence[int] | None  # None if saving need only share the discount out.
    discount_cents: int
    shipping_cents: int
    shop_total_cents: int | None = None
    flaws: dict[str, Sequence[int | str]] = field(default_factory=dict)

    @property
    def by_line(self) -> Sequence[int]:
        return self.paid or allocate(max(sum(self.listed) - self.discount_cents, 0), self.listed)

    @property
    def adds_up(self) -> bool:
        return sum(self.by_line) + self.shipping_cents == self.shop_total_cents


@dataclass
class Pricing:
    lines: list[Values]
    currency: str
    sheet: Sheet
    gift_card_cents: int = 0
    flaws: dict[str, Sequence[int | str]] = field(default_factory=dict)

    def prices(self) -> Prices:
        scopes = scopes_of(self.lines, self.sheet)
        has_bare_code = any(line.get("coupon_code") for line in self.lines) and not has_discount(self.lines)
        if has_bare_code:
            # With a code of unknown amount, a total that equals each line's price may still be the order's.
            if "discount_cents" in self.sheet.unsaid:
                self.flaws[Flaw.DISCOUNT_UNSURE] = []
            for column in VAGUE_TOTALS:
                if len(scopes.get(column, ())) > 1 and [Scope.ORDER] not in scopes.values():
                    if len(self.lines) > 1 and self.fitting_scopes(column) == [Scope.LINE]:
                        self._doubt(column)
                    scopes[column] = [Scope.ORDER]
        found = (
            self._proven(readings_of(self.lines, self.currency, self.sheet), scopes)
            or self._proven(self._with_line_totals_as_discounts(scopes, has_bare_code), scopes)
            or self._nearest(scopes, has_bare_code)
        )
        return self._prices_of(found, has_line_totals=[Scope.LINE] in scopes.values())

    def fitting_scopes(self, column: str) -> list[Scope]:
        """What a vague total can be, going by this order alone."""
        readings = list(readings_of(self.lines, self.currency, self.sheet))
        return [
            scope
            for scope in scopes_of(self.lines, self.sheet).get(column, ())
            if any(self._fit(reading, {column: [scope]}) for reading in readings)
        ]

    def _fit(self, reading: Reading, scopes: Scopes) -> Fit | None:
        found = fit(reading, scopes, self.gift_card_cents)
        is_lone_row = len(self.lines) == 1 and "total" in scopes and self.sheet.has_one_bare_total
        if found and is_lone_row and found.shop_total is None:
            # On a lone row, a "Total" that lacks the discount is as likely an order's that does not add up.
            return found if found.paid == [self.lines[0]["total"]] else None
        return found

    def _proven(self, readings: Iterator[Reading], scopes: Scopes) -> Fit | None:
        """The likeliest that fits. A guess is doubtful if another fits too, and gives other amounts."""
        fits = filter(None, (self._fit(reading, scopes) for reading in readings))
        found = next(fits, None)
        if found and any(way.doubt for way in found.reading.ways):
            for other in (each for each in fits if each.outcome != found.outcome):
                for way, rival in zip(found.reading.ways, other.reading.ways, strict=True):
                    if way.doubt and way != rival:
                        self._doubt(way.doubt)
        return found

    def _with_line_totals_as_discounts(self, scopes: Scopes, has_bare_code: bool) -> Iterator[Reading]:
        """A line's total is after discounts, which the file need not list."""
        columns = [name for name, each in scopes.items() if Scope.ORDER not in each]
        has_order_total = len(columns) < len(scopes)
        if not columns or not (columns[0] == "line_total" or has_bare_code or has_order_total):
            return
        has_own = any("line_discount" in line or "discount_rate" in line for line in self.lines)
        if (has_own or has_discount(self.lines)) and not has_order_total:
            return
        first = next(readings_of(self.lines, self.currency, self.sheet))
        totals = (line.get(columns[0]) for line in self.lines)
        own = [
            0 if total is None else max(cents - total, 0)
            for cents, total in zip(first.listed.cents, totals, strict=True)
        ]
        for shared in dict.fromkeys((0, first.discount.shared)):
            yield from readings_with(
                self.lines, first.listed, Discount(own, shared), self.currency, self.sheet
            )

    def _nearest(self, scopes: Scopes, has_bare_code: bool) -> Fit:
        """The best reading of an order that does not add up. Saving checks it against the shop's total."""
        of_lines = {column: each for column, each in scopes.items() if Scope.ORDER not in each}
        found = (
            self._proven(readings_of(self.lines, self.currency, self.sheet), of_lines)
            or self._proven(self._with_line_totals_as_discounts(of_lines, has_bare_code), of_lines)
            or self._held_to_line_totals(list(of_lines))
        )
        reading = found.reading
        of_order = [column for column in scopes if column not in of_lines]
        unmet = [name for name in of_order if not self._fit(reading, {name: scopes[name]})]
        if not (columns := unmet or [name for name in of_order if scopes[name] == [Scope.ORDER]]):
            return found
        column = columns[-1]
        total = order_total(self.lines, column)
        if len(stated(self.lines, column)) > 1:
            self._doubt(column)
        missing = sum(found.paid) + reading.shipping_cents - total
        if has_bare_code and len(columns) == 1 and 0 < missing <= sum(found.paid):
            # The code may have been for free delivery, and a gift card may be in the total or not.
            if missing == reading.shipping_cents or self.gift_card_cents:
                self.flaws[Flaw.DISCOUNT_UNSURE] = []
            discount = reading.discount._replace(shared=missing)
            reading = Reading(self.lines, reading.listed, discount, reading.shipping, reading.tax)
            return Fit(reading, reading.with_tax(reading.goods), total)
        return found._replace(shop_total=total)

    def _held_to_line_totals(self, columns: Sequence[str]) -> Fit:
        reading = next(readings_of(self.lines, self.currency, self.sheet))
        paid = reading.with_tax(reading.goods)
        for column in (name for name in columns if not self._fit(reading, {name: [Scope.LINE]})):
            for index, (line, cents) in enumerate(zip(self.lines, reading.net, strict=True)):
                if (total := line.get(column)) is not None and total != cents:
                    self.flaws.setdefault(Flaw.FIGURES_DIFFER, [total, cents])
                    paid[index] = min(paid[index], total)
        if Flaw.FIGURES_DIFFER not in self.flaws:
            self._doubt(columns[0])
        return Fit(reading, paid)

    def _doubt(self, column: str) -> None:
        self.flaws.setdefault(Flaw.COLUMN_UNSURE, [excerpt(self.sheet.headers.get(column) or column)])

    def _prices_of(self, found: Fit, *, has_line_totals: bool) -> Prices:
        reading = found.reading
        offs = [*zip(reading.discount.own, reading.listed.cents, strict=True)]
        for off, cents in (*offs, (reading.discount.shared, sum(reading.net))):
            if off > cents:
                self.flaws.setdefault(Flaw.DISCOUNT_ABOVE_GOODS, [off, cents])
        if reading.tax.is_share_unsure:
            self.flaws[Flaw.TAX_UNSURE] = []
        listed = reading.with_tax(reading.listed.cents)
        discount = max(sum(listed) - sum(found.paid), 0)
        # Lines that only share the order's discount keep what a fuller source said of each.
        is_only_shared = (
            not (has_line_totals or has_only_line_totals(self.lines) or any(reading.discount.own))
            and all(
                line["quantity"] % 1 or not cents % line["quantity"]
                for line, cents in zip(self.lines, listed, strict=True)
            )
            and found.paid == allocate(sum(listed) - discount, listed)
        )
        paid = None if is_only_shared else found.paid
        return Prices(listed, paid, discount, reading.shipping_cents, found.shop_total, self.flaws)
