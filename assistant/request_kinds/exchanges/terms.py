"""What an exchange is worth, what it gives back or costs, and what stands in its way."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace

from django.db import models
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.models import Request, ReviewReason
from assistant.request_kinds.exchanges.changes import (
    TOOL,
    Change,
    asked_in,
    changes_of,
    difference_of,
    units_by_variant,
)
from assistant.request_kinds.exchanges.shelves import Shelves
from assistant.request_kinds.returns.costs import costs_of
from assistant.request_kinds.returns.statements import statement_time
from assistant.request_kinds.returns.terms import doubts_about, price_units, priced_rows
from assistant.tools.declaration import Caller, Refusal, Terms
from assistant.tools.orders import own_order
from assistant.tools.unshipped import any_may_have_shipped, is_cancelled
from orders.actions.promises import lock_stock
from orders.models import Line, Order, Reason, Remedy, Variant
from orders.money import allocate
from orders.rules.pricing import Price

MOST_LISTED = 20
Asked = Mapping[tuple[int, str], int]  # Units, by line number and what is wanted for them.


class Doubt(models.TextChoices):
    DEARER = "dearer_variant", _("A variant that is wanted costs more")
    STOCK_UNKNOWN = "stock_unknown", _("The stock of a variant that is wanted is not known")
    NOT_IN_CATALOGUE = "not_in_catalogue", _("The item is not in the catalogue, so the wish is in words")
    OTHER_CURRENCY = "catalogue_currency", _("The catalogue is in another currency than the order")


def assess_exchange(caller: Caller, order_number: str, items: list[Json]) -> Terms:
    order = own_order(caller, order_number)
    lines = {line.number: line for line in order.lines.all()}
    if is_cancelled(order) and not any_may_have_shipped(order):
        raise Refusal("already_cancelled", "This order was cancelled. Say so, and offer a person.")
    shelves, agreed = Shelves(lines.values(), but=caller.request_id or ""), _agreed(caller)
    if caller.request:
        lock_stock(shelves.product_ids)
    asked, quantities = Counter[tuple[int, str]](), Counter[int]()
    for item in items:
        asked[item["line"], _spelt(item, lines.get(item["line"]), shelves)] += item["quantity"]
        quantities[item["line"]] += item["quantity"]

    def is_alike(request: Request) -> bool:
        return request.tool == TOOL and not request.is_plain and asked_in(request) == asked

    balance, price, others = price_units(caller, order, quantities, is_alike, with_delivery=False)
    changes = [
        _change(lines[number], sku, asked[number, sku], paid_cents, shelves, agreed.get((number, sku)))
        for (number, sku), paid_cents in _worth_of(asked, price).items()
    ]
    if caller.request and caller.request.state == Request.State.UNDER_WAY:  # What was granted stays as it is.
        changes = [_as_granted(each, agreed[each.line, each.asked]) for each in changes]
    # What was granted already has its stock, and asking for it again must find it.
    is_granted = not caller.request and any(
        map(is_alike, order.requests.filter(state=Request.State.UNDER_WAY))
    )
    own_doubts = list(_doubts(changes, lines, shelves, may_lack_stock=is_granted and not caller.is_a_person))

    is_swap = order.status == Order.Status.PENDING and not any_may_have_shipped(order)
    asked_at = statement_time(caller, order, "", quantities)
    doubts = doubts_about(caller, order, balance, price, Reason.CHANGED_MIND, asked_at, others)
    calculation = priced_rows(order, price) | {"changes": list(map(asdict, changes)), "is_swap": is_swap}
    calculation["difference_cents"] = difference = difference_of(changes) or 0
    if not is_swap:
        costs = costs_of(caller, order, balance, price, Reason.CHANGED_MIND)
        fee_cents = costs.get("fees", {}).get(Remedy.REPLACEMENT)
        calculation["postage"] = costs["postage"]
        calculation |= {"fees": {Remedy.REPLACEMENT.value: fee_cents}} if fee_cents else {}
    if credit_cents := balance.beyond_money(max(-difference, 0)):
        calculation["credit_cents"] = credit_cents
    return Terms(
        identity=[order.pk, sorted(asked.items())],
        order=order,
        amount_cents=price.total_cents,
        calculation=calculation,
        doubts=[each for each in doubts if not (is_swap and each == ReviewReason.NOT_SHIPPED)]
        + list(dict.fromkeys(own_doubts)),
        asked_at=asked_at,
        arguments={"order_number": order_number, "items": items_of(asked)},
    )


def items_of(asked: Asked) -> list[Json]:
    return [{"line": line, "quantity": count, "sku": sku} for (line, sku), count in sorted(asked.items())]


def _agreed(caller: Caller) -> dict[tuple[int, str], Change]:
    changes = changes_of(caller.request) if caller.request and caller.request.confirmed_at else []
    return {(each.line, each.asked): each for each in changes}


def _spelt(item: Json, line: Line | None, shelves: Shelves) -> str:
    """The catalogue's own spelling, so that two calls for one variant are one request."""
    if not (typed := " ".join(item["sku"].split())):
        raise Refusal("no_variant", "Give the SKU of the variant wanted, or the customer's words.")
    skus = [each.sku for each in shelves.of_product(line)] if line else []
    if item["sku"] in skus:
        return str(item["sku"])
    alike = [sku for sku in skus if sku.casefold() == typed.casefold()]
    return alike[0] if len(alike) == 1 else typed


def _worth_of(asked: Asked, price: Price) -> dict[tuple[int, str], int]:
    """What is left of what was paid for each group of units. No difference gives back more."""
    of_lines = allocate(price.total_cents, [item.cents - item.refunded_cents for item in price.items])
    worth: dict[tuple[int, str], int] = {}
    for item, cents in zip(price.items, of_lines, strict=True):
        groups = sorted(group for group in asked if group[0] == item.line)
        worth |= zip(groups, allocate(cents, [asked[group] for group in groups]), strict=True)
    return worth


def _change(
    line: Line, sku: str, quantity: int, paid_cents: int, shelves: Shelves, agreed: Change | None
) -> Change:
    wish = Change(line.number, quantity, sku, line.name, line.sku, line.shop_id, title=line.title)
    if agreed and agreed.old_sku and agreed.old_sku != line.sku:
        raise Refusal("line_changed", f"Line {line.number} is no longer the item that it was.")
    bought = shelves.bought(line)
    if bought is None and agreed and not agreed.is_wish:
        raise Refusal("unknown_variant", "The catalogue no longer has this item.")
    if bought is None or (agreed and agreed.is_wish):
        return wish
    wanted = next((each for each in shelves.of_product(line) if each.sku == sku), None)
    if wanted is None:
        raise _refusal("unknown_variant", "is not a variant of its product", sku, line, shelves)
    if wanted == bought:
        raise _refusal(
            "same_variant", "is what the customer has. For a fault, make a return", sku, line, shelves
        )
    difference = shelves.difference(line, wanted, quantity, paid_cents)
    gap = 0 if difference is None else wanted.price_cents - bought.price_cents
    if agreed and agreed.difference_cents is not None:  # Nobody is held to worse than they confirmed.
        promised = max(agreed.difference_cents, -paid_cents)
        if difference is None or promised < difference:
            difference, gap = promised, agreed.price_gap_cents
    elif agreed and difference and difference > 0:
        difference, gap = None, 0
    product = wanted.product
    is_shops_own = product.is_synced and product.source == line.order.source
    return replace(
        wish,
        variant=wanted.pk,
        name=name_of(wanted),
        sku=wanted.shop_sku,
        title=product.title,
        options=wanted.options,
        product_id=product.key if is_shops_own else "",
        variant_id=wanted.shop_id if is_shops_own else "",
        price_gap_cents=gap,
        difference_cents=difference,
    )


def _as_granted(now: Change, granted: Change) -> Change:
    """A line that is worth less by now must still stop it."""
    return now if (now.difference_cents or 0) > (granted.difference_cents or 0) else granted


def name_of(variant: Variant) -> str:
    return Line(title=variant.product.title, options=variant.options).name


def _doubts(
    changes: list[Change], lines: Mapping[int, Line], shelves: Shelves, *, may_lack_stock: bool
) -> Iterator[str]:
    units = units_by_variant(changes)
    for change in changes:
        line = lines[change.line]
        if change.variant is None:
            yield Doubt.NOT_IN_CATALOGUE
            continue
        wanted = next(each for each in shelves.of_product(line) if each.pk == change.variant)
        is_in_stock = shelves.has(wanted, units[change.variant])
        if is_in_stock is False and not may_lack_stock:
            fault = "is not in stock in that quantity" if shelves.has(wanted) else "is out of stock"
            raise _refusal("out_of_stock", fault, change.asked, line, shelves)
        if is_in_stock is None:
            yield Doubt.STOCK_UNKNOWN
        if change.difference_cents is None:
            yield Doubt.OTHER_CURRENCY
        elif change.difference_cents > 0:
            yield Doubt.DEARER


def _refusal(code: str, fault: str, sku: str, line: Line, shelves: Shelves) -> Refusal:
    offered = shelves.offered(line)
    advice = "Offer those listed, or a return." if offered else "It has no other in stock: offer a return."
    listed = {
        name: [shelves.facts(each) for each in offered if shelves.has(each) is stock][:MOST_LISTED]
        for name, stock in (("in_stock", True), ("stock_unknown", None))
    }
    if not listed["stock_unknown"]:
        del listed["stock_unknown"]
    return Refusal(code, f"For line {line.number}, {sku} {fault}. {advice}", line=line.number, **listed)
