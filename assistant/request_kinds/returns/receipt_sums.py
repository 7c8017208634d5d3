"""The two sums on a decision receipt: the one that gave the amount, and the one held to the threshold."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from assistant import Json
from assistant.customers.presentation.filters import money
from assistant.models import Request
from orders.models import Voucher, VoucherLine


@dataclass(frozen=True)
class ReceiptLine:
    number: int
    title: str
    quantity: int
    cents: int  # These units' share of what was paid.
    unit_price_cents: int
    currency: str

    @classmethod
    def of(cls, item: Json, returned: VoucherLine, currency: str) -> "ReceiptLine":
        title, price = returned.issued_title, returned.issued_unit_price_cents
        return cls(item["line"], title, item["quantity"], item["cents"], price, currency)

    @property
    def discount_cents(self) -> int:
        """Below zero if the shop says that more was paid than its price."""
        return self.quantity * self.unit_price_cents - self.cents

    @property
    def unit_shares(self) -> list[tuple[int, int]]:
        """How many units are worth how many cents each. The first ones carry the odd cents."""
        each, odd = divmod(self.cents, self.quantity)
        return [(count, cents) for count, cents in [(odd, each + 1), (self.quantity - odd, each)] if count]

    @property
    def workings(self) -> list[str]:
        shares = " + ".join(self._times(*share) for share in self.unit_shares)
        paid = _("Paid: %(sum)s") % {"sum": shares}
        if not self.discount_cents:
            return [paid]
        if self.discount_cents > 0:
            text = _("Price: %(price)s, less %(amount)s of discount")
        else:
            text = _("Price: %(price)s, plus %(amount)s that the shop charged")
        price = self._times(self.quantity, self.unit_price_cents)
        return [text % {"price": price, "amount": money(abs(self.discount_cents), self.currency)}, paid]

    def _times(self, count: int, cents: int) -> str:
        return f"{count}\N{NO-BREAK SPACE}×\N{NO-BREAK SPACE}{money(cents, self.currency)}"


@dataclass(frozen=True)
class Arithmetic:
    """The lines, plus delivery, less the cap, the reduction and the fee, are the amount."""

    lines: list[ReceiptLine]
    shipping_cents: int
    capped_cents: int
    goodwill_cents: int  # A part of the cap.
    reduction_cents: int
    fee_cents: int
    amount_cents: int

    @classmethod
    def of(cls, request: Request, voucher: Voucher) -> "Arithmetic":
        returned = {each.line.number: each for each in voucher.lines.select_related("line")}
        calculation, amount = request.calculation, request.amount_cents or 0
        return cls(
            [
                ReceiptLine.of(item, returned[item["line"]], voucher.currency)
                for item in calculation.get("items", [])
            ],
            calculation.get("shipping_cents", 0),
            calculation.get("capped_cents", 0),
            calculation.get("goodwill_cents", 0),
            (request.reduced_from_cents or amount) - amount,
            request.kept_fee_cents,
            amount,
        )

    @property
    def priced_cents(self) -> int:
        return self.amount_cents + self.reduction_cents
