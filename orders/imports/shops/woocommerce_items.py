"""WooCommerce's export with one row for each item, and the order's figures repeated."""

from collections.abc import Iterator, Sequence

from orders.imports.drafts import Draft
from orders.imports.grouping import order_rows
from orders.imports.options import Options
from orders.imports.shops import woocommerce
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale, check_items, draft_sales
from orders.imports.table import Row, Table
from orders.money import allocate

_ITEM_COLUMNS = ("title", "sku", "quantity", "item_cost")


def read_orders(table: Table, options: Options) -> Iterator[Draft]:
    return draft_sales(order_rows(table.rows), options, _read_sale, _ITEM_COLUMNS)


def _read_sale(order: Fields, rows: Sequence[Row]) -> Sale:
    items = [order.with_cells(row.cells) for row in rows]
    check_items(items)
    costs = [item.required("quantity") * item.required("item_cost") for item in items]
    slack_cents = sum(item.required("quantity") for item in items) // 2 + 1  # Unit costs are rounded.
    shipping = order.cents("shipping") + order.cents("fee")
    discount, tax = _discount_and_added_tax(order, sum(costs) + shipping, slack_cents)
    sale = Sale(items, allocate(max(sum(costs) - discount, 0), costs), costs, shipping)
    on_shipping = min(order.cents("shipping_tax"), tax)
    woocommerce.add_tax(sale, tax - on_shipping, on_shipping_too="shipping_tax" not in order)
    sale.shipping_cents += on_shipping
    woocommerce.settle(order, sale, sum(sale.paid_cents), slack_cents=slack_cents)
    return woocommerce.complete(order, sale, [order.text("refunded")] if "refunded" in order else None)


def _discount_and_added_tax(order: Fields, cents: int, slack_cents: int) -> tuple[int, int]:
    """Only the total shows whether the items' costs already count the discount, and the tax."""
    gap = order.required("total") - cents
    readings = [
        (discount, tax) for tax in (order.cents("tax"), 0) for discount in (0, order.cents("discount"))
    ]
    fitting = (reading for reading in readings if abs(reading[1] - reading[0] - gap) <= slack_cents)
    return next(fitting, readings[0])
