"""What an order's rows say was left unpaid, paid by gift card, or refunded."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from orders.imports.sheets.pricing import Prices
from orders.imports.sheets.sheet import Sheet, Values
from orders.imports.sheets.values import UNKNOWN, stated
from orders.imports.text_cells import keyword
from orders.rules.flaws import Flaw


def _words(spellings: str) -> frozenset[str]:
    return frozenset(map(keyword, spellings.split("|")))


_PAID = _words(
    "paid|fully paid|paid in full|completed|complete|captured|settled|succeeded|success|successful|accepted"
    "|approved|received|confirmed|payment received|payment accepted|yes|ok|true|payé|payée|réglé|réglée"
    "|encaissé|encaissée|accepté|acceptée|validé|validée|reçu|confirmé|effectué|terminé|soldé|soldée"
    "|paiement accepté|paiement reçu|paiement validé|oui|vrai"
)
_UNPAID = _words(
    "unpaid|not paid|pending|pending payment|payment pending|awaiting payment|failed|declined|voided|expired"
    "|no|false|impayé|impayée|non payé|non payée|non réglé|non réglée|en attente|en attente de paiement"
    "|à payer|à régler|échoué|échouée|refusé|refusée|non|faux"
)
_REFUNDED = _words(
    "refunded|fully refunded|remboursé|remboursée|entièrement remboursé|entièrement remboursée"
)
_PARTLY_REFUNDED = _words(
    "partially refunded|partly refunded|partial refund|partiellement remboursé|partiellement remboursée"
    "|remboursé partiellement|remboursée partiellement|remboursement partiel"
)


@dataclass(slots=True)
class Payments:
    """None where the file does not say."""

    unpaid_cents: int | None = None
    gift_card_cents: int | None = None
    refunded_cents: int | None = None
    codes: dict[str, int | None] | None = None
    flaws: dict[str, Sequence[int | str]] = field(default_factory=dict)


def amount_of(lines: list[Values], column: str) -> int:
    """The same amount on several rows is the order's, repeated. Different ones are the rows' own."""
    amounts = [cents for line in lines if (cents := line.get(column)) and cents != UNKNOWN]
    return int(amounts[0] if len(set(amounts)) == 1 else sum(amounts))


def _is_worth_of_refunded_units(line: Values, paid_cents: int) -> bool:
    cents, worth = line.get("refunded", 0), paid_cents * line.get("refunded_quantity", 0) // line["quantity"]
    return bool(cents != UNKNOWN and abs(cents - worth) <= 1)


def payments_of(lines: list[Values], prices: Prices, sheet: Sheet) -> Payments:
    paid = prices.by_line
    total = sum(paid) + prices.shipping_cents
    if prices.shop_total_cents is not None:
        total = min(total, prices.shop_total_cents)
    unpaid, gift_card, refunded = (
        amount_of(lines, column) if column in sheet.headers else None
        for column in ("unpaid", "gift_card", "refunded")
    )
    words = set(stated(lines, "payment_status"))
    flaws: dict[str, Sequence[int | str]] = {}

    if refunded and all(_is_worth_of_refunded_units(*each) for each in zip(lines, paid, strict=True)):
        refunded = sum(line.get("refunded", 0) for line in lines)
    if not refunded and any(line.get("refunded_quantity") for line in lines):
        refunded = None  # Saving counts the worth of those units.
    elif not refunded and words & _PARTLY_REFUNDED:
        flaws[Flaw.REFUND_UNSURE] = []
    if not refunded and words & _REFUNDED:
        if words <= _REFUNDED:
            refunded = total
        else:
            flaws[Flaw.REFUND_UNSURE] = []
    if UNKNOWN in stated(lines, "refunded"):
        flaws[Flaw.REFUND_UNSURE] = []

    if words and not unpaid:
        unpaid = max(total - (gift_card or 0), 0) if words <= _UNPAID else 0
        if not (words <= _UNPAID or words <= _PAID | _REFUNDED | _PARTLY_REFUNDED):
            flaws[Flaw.PAYMENT_UNSURE] = []
    for column, flaw in (("unpaid", Flaw.PAYMENT_UNSURE), ("gift_card", Flaw.GIFT_CARD_UNSURE)):
        if UNKNOWN in stated(lines, column):
            flaws[flaw] = []

    codes: dict[str, int | None] | None = None
    if "coupon_code" in sheet.headers:
        used = dict.fromkeys(code for line in lines for code in line.get("coupon_code", ()))
        codes = dict.fromkeys(used, (prices.discount_cents or None) if len(used) == 1 else None)
    return Payments(
        unpaid and min(unpaid, total), gift_card and min(gift_card, total), refunded, codes, flaws
    )
