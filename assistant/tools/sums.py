"""The sum that leads from the list price of a return's units to what the customer gets for them today."""

from decimal import Decimal

from assistant import Json
from assistant.models import Request
from orders.models import Order, Remedy, Voucher
from orders.money import share_of_units, to_cents

ADDED = ("list_price", "taxes_or_charges", "delivery", "raised_since")
TAKEN_OFF = (
    *("discount", "already_refunded", "earlier_goodwill", "reduced_by_staff"),
    *("not_received", "delivery_not_due", "lowered_since", "fee"),
)


def sum_of(request: Request, order: Order, progress: Json) -> dict[str, int]:
    """Its terms, then `amount`. Empty unless money goes back for units, and is not just their list price."""
    calculation, voucher = request.calculation, request.voucher
    has_ended = voucher.state in Voucher.VOID if voucher else request.state == Request.State.REFUSED
    is_goods = request.remedy == Remedy.REPLACEMENT or "difference_cents" in calculation
    is_money_for_units = "capped_cents" in calculation and not is_goods
    if has_ended or not is_money_for_units or not calculation.get("items"):
        return {}
    listed, absent = _listed_and_absent(request, order)
    paid, granted = sum(each["cents"] for each in calculation["items"]), request.amount_cents or 0
    delivery, goodwill = calculation.get("shipping_cents", 0), calculation.get("goodwill_cents", 0)
    amount, fee = granted, request.kept_fee_cents
    if voucher:
        now = progress.get("amount")
        amount = to_cents(Decimal(now), voucher.currency) if now else voucher.amount_cents
        fee = to_cents(Decimal(progress.get("fee_deducted", 0)), voucher.currency)

    # What it has lost since its grant is put down to what the records show, and the rest to the order.
    lost = request.worth_cents - amount - fee
    not_received = max(min(lost, absent), 0)
    may_lack_delivery = not_received or progress.get("without_delivery")
    delivery_not_due = max(min(lost - not_received, delivery), 0) if may_lack_delivery else 0
    terms = {
        "list_price": listed,
        "discount": listed - paid,
        "taxes_or_charges": paid - listed,
        "delivery": delivery,
        "already_refunded": calculation["capped_cents"] - goodwill,
        "earlier_goodwill": goodwill,
        "reduced_by_staff": (request.reduced_from_cents or granted) - granted,
        "not_received": not_received,
        "delivery_not_due": delivery_not_due,
        "lowered_since": lost - not_received - delivery_not_due,
        "raised_since": not_received + delivery_not_due - lost,
        "fee": fee,
    }
    terms = {name: cents for name, cents in terms.items() if cents > 0}
    return terms | {"amount": amount} if terms.keys() - {"list_price"} else {}


def _listed_and_absent(request: Request, order: Order) -> tuple[int, int]:
    """The list price of its units, and what was paid for those that never came back."""
    voucher, lines = request.voucher, {line.number: line for line in order.lines.all()}
    returned = {each.line_id: each for each in voucher.lines.all()} if voucher else {}
    listed = absent = 0
    for item in request.calculation["items"]:
        line = lines[item["line"]]
        each = returned.get(line.pk)
        listed += item["quantity"] * (each.issued_unit_price_cents if each else line.unit_price_cents)
        if voucher and each:
            came = each.recovered_quantity if voucher.is_partly_received else each.quantity
            absent += item["cents"] - share_of_units(item["cents"], item["quantity"], came)
    return listed, absent
