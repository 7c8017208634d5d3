"""Turns what is due on a voucher into writes to its shop."""

from dataclasses import asdict

from assistant import Json
from assistant.integrations.shop.writing import connection_of
from assistant.models import SettlementStep
from orders.connectors.writes import Refund, Replacement, ShopWrite, Units, Wanted
from orders.dues import Due
from orders.models import Remedy, Voucher, VoucherLine, Write
from orders.money import allocate


def writes_for(voucher: Voucher, due: Due) -> list[Write]:
    """What settling it in the shop takes, in order. Empty if staff must do all of it by hand."""
    writes = [Write.REPLACEMENT] if voucher.remedy == Remedy.REPLACEMENT else []
    if due.money_cents and (voucher.remedy == Remedy.REFUND or due.difference_cents < 0):
        writes.append(Write.REFUND)
    # With no id for the variant wanted, the shop would send the one that came back.
    is_named = all(each.variant_id for line in due.lines for each in line.wanted_variants)
    connection = connection_of(voucher.order) if writes and is_named else None
    return writes if connection and set(writes) & set(connection.writes) else []


def planned_step(voucher: Voucher, due: Due, write: Write) -> SettlementStep:
    """Unsaved. Call it once the order has been read from the shop, which gives it the shop's ids."""
    details: Json = {"order_id": voucher.order.shop_id, "mark": voucher.code}
    lines = [line for line in due.lines if line.quantity]
    if write == Write.REPLACEMENT:
        details["items"] = [asdict(item) for line in lines for item in _to_send(line)]
        return SettlementStep(voucher=voucher, write=write, details=details)
    if due.refunded_cents:
        # The rest names nothing, since the first part may have named the units. It has a mark of its own:
        # after a restored backup, that first part can be ours.
        details["mark"] += f"/{due.refunded_cents}"
    elif lines:
        details["shipping_cents"] = shipping = min(due.shipping_cents, due.money_cents)
        shares = allocate(due.money_cents - shipping, list(map(_weight, lines)))
        details["items"] = [asdict(_to_refund(*pair)) for pair in zip(lines, shares, strict=True)]
    return SettlementStep(voucher=voucher, write=write, cents=due.money_cents, details=details)


def shop_write(step: SettlementStep) -> ShopWrite:
    details = {**step.details, "currency": step.voucher.currency}
    items = details.pop("items", ())
    if step.write == Write.REPLACEMENT:
        return Replacement(**details, items=[Wanted(**item) for item in items])
    known = step.voucher.order.shop_refunds_cents
    return Refund(
        **details, cents=step.cents, items=[Units(**item) for item in items], known_refunds_cents=known
    )


def _to_send(returned: VoucherLine) -> list[Wanted]:
    line_id = returned.line.shop_id
    wanted = [
        Wanted(line_id, each.quantity, product_id=each.product_id, variant_id=each.variant_id)
        for each in returned.wanted_variants
    ]
    return wanted or [Wanted(line_id, returned.quantity)]


def _weight(returned: VoucherLine) -> int:
    if returned.wanted:
        return max(-returned.difference_cents, 0)
    return returned.value_cents - returned.refunded_cents


def _to_refund(returned: VoucherLine, cents: int) -> Units:
    """An exchange pays for no unit. Nor can a refund name again those that an earlier one has."""
    line = returned.line
    unrefunded = max(line.quantity - line.refunded_quantity, 0)
    return Units(line.shop_id, 0 if returned.wanted else min(returned.quantity, unrefunded), cents)
