"""WooCommerce's export with one row for each item, and the order's figures repeated."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from orders.imports.drafts import Draft
from orders.imports.grouping import order_rows
from orders.imports.options import Options
from orders.imports.shops import woocommerce
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale, add_delivery_columns, check_items, draft_sales
from orders.imports.shops.woocommerce_lines import line_facts, measure_of, meta_cells, whole_units
from orders.imports.shops.woocommerce_progress import add_progress, completed_at
from orders.imports.shops.woocommerce_refunds import Refund, add_refunds, refund_cents
from orders.imports.shops.woocommerce_taxes import share_tax
from orders.imports.table import Row, Table
from orders.money import allocate, plain_amount
from orders.rules.flaws import Flaw

_ITEM_COLUMNS = frozenset(
    (
        *("position", "line_id", "title", "sku", "variation", "quantity", "item_cost"),
        *("line_total", "line_tax", "line_subtotal", "line_subtotal_tax", "coupon", "coupon_amount"),
        "coupon_tax",
    )
)


def read_orders(table: Table, options: Options) -> Iterator[Draft]:
    read_sale = partial(_read_sale, columns=frozenset(table.columns))
    return draft_sales(order_rows(table.rows), options, read_sale, _ITEM_COLUMNS)


def _read_sale(order: Fields, rows: Sequence[Row], *, columns: Collection[str]) -> Sale:
    coupons = {row.cells["coupon"].upper(): row for row in rows if "coupon" in row.cells}
    if len(coupons) > 1 and all("position" in row.cells for row in rows):  # Items repeat for each coupon.
        rows = list({row.cells["position"]: row for row in rows}.values())
    items = [_item(order, row) for row in rows]
    check_items(items)
    if all(map(_has_own_total, items)) and order.signed_cents("fee") >= 0:
        sale = _sale_by_line_totals(order, items)
    else:
        sale = _sale_by_unit_costs(order, items)
    if "coupon" in columns:
        woocommerce.add_codes(order, sale, {code: _taken(order, row) for code, row in coupons.items()})
    if "refunded" in order:
        add_refunds(sale, [Refund(refund_cents(order, order.text("refunded")))])
    for item, facts in zip(sale.items, sale.line_facts, strict=True):
        if "is_refunded" in item:
            facts["refunded_quantity"] = 1
    add_progress(order, sale, dates_payments="paid_at" in columns)
    return add_delivery_columns(order, sale, shipped_at=completed_at(order))


def _item(order: Fields, row: Row) -> Fields:
    cells = row.cells
    if "variation" in cells:
        entries = (entry.partition(":") for entry in cells["variation"].split("|"))
        cells = {
            **cells,
            **meta_cells((key.strip(), key.strip(), value.strip()) for key, _, value in entries),
        }
    if cells.get("quantity") == "0":  # Under "Quantity (- Refund)". There was at least one unit.
        cells = {**cells, "quantity": "1", "is_refunded": "yes"}
    return order.with_cells(cells)


def _has_own_total(item: Fields) -> bool:
    """Under "Quantity (- Refund)", a line's total can be for more units than its row shows."""
    if "line_total" not in item or "line_tax" not in item:
        return False
    count = measure_of(item) or item.required("quantity")
    return bool(item.cents("line_total") <= count * (item.required("item_cost") + 1))


def _sale_by_line_totals(order: Fields, items: Sequence[Fields]) -> Sale:
    """The tax on fees has no column, and that on delivery may have none: it is what the lines leave."""
    beyond_shipping = order.cents("tax") - order.cents("shipping_tax")
    rest = beyond_shipping - sum(item.signed_cents("line_tax") for item in items)
    is_charged = order.cents("fee") or (order.cents("shipping") and "shipping_tax" not in order)
    tax = plain_amount(max(rest, 0) if is_charged else 0, order.currency)
    return woocommerce.itemised_sale(order, items, [order.with_cells({**order.cells, "fee_tax": tax})])


def _sale_by_unit_costs(order: Fields, items: Sequence[Fields]) -> Sale:
    counts = [measure_of(item) or item.required("quantity") for item in items]
    costs = [round(count * item.required("item_cost")) for count, item in zip(counts, items, strict=True)]
    slack_cents = int(sum(counts)) // 2 + 1  # Unit costs are rounded.
    fee = order.signed_cents("fee")
    shipping, rebate = order.cents("shipping") + max(fee, 0), max(-fee, 0)
    discount, tax = _discount_and_added_tax(order, sum(costs) + shipping - rebate, slack_cents)
    items = list(map(whole_units, items))
    goods = max(sum(costs) - discount, 0)
    paid = allocate(max(goods - rebate, 0), costs) if discount or rebate else costs
    sale = Sale(items, paid, costs, shipping, line_facts=line_facts(items, costs))
    if rebate > goods:
        sale.flaws[Flaw.DISCOUNT_ABOVE_GOODS] = [rebate, goods]
        sale.shipping_cents = max(shipping + goods - rebate, 0)
    on_shipping = min(order.cents("shipping_tax"), tax)
    share_tax(order, sale, tax - on_shipping, may_be_on_shipping="shipping_tax" not in order)
    sale.shipping_cents += on_shipping
    woocommerce.settle(order, sale, 0, slack_cents=slack_cents)
    return sale


def _discount_and_added_tax(order: Fields, cents: int, slack_cents: int) -> tuple[int, int]:
    """Only the total shows whether the items' costs already count the discount, and the tax."""
    gap = order.required("total") - cents
    readings = [
        (discount, tax) for tax in (order.cents("tax"), 0) for discount in (0, order.cents("discount"))
    ]
    fitting = (reading for reading in readings if abs(reading[1] - reading[0] - gap) <= slack_cents)
    return next(fitting, readings[0])


def _taken(order: Fields, row: Row) -> int | None:
    coupon = order.with_cells(row.cells)
    if "coupon_amount" in coupon and "coupon_tax" in coupon:
        return coupon.cents("coupon_amount") + coupon.cents("coupon_tax")
    return None
