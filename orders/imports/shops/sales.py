"""What every shop's reader works out of an order, and how that becomes a draft."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import TypedDict

from django.utils.translation import gettext as _

from orders.actions.orders import LineRecord, OrderRecord
from orders.imports import limits
from orders.imports.cells import CellReader
from orders.imports.deliveries import DeliveryReader
from orders.imports.drafts import Draft, assumptions, check_width, currency_of
from orders.imports.errors import BadRow
from orders.imports.grouping import RowsByOrder
from orders.imports.layouts import ADDRESS_HEADERS
from orders.imports.options import Options
from orders.imports.shops.fields import Fields, shared_cells
from orders.imports.table import Row
from orders.imports.text_cells import read_shop_id
from orders.models import Order
from orders.parcels import Parcel
from orders.postal_addresses import Address

_NO_PARCELS = frozenset(("delivered_on", "tracking_numbers"))


class LineFacts(TypedDict, total=False):
    """The fields of a `LineRecord` that only some exports have."""

    shop_id: str
    variant_shop_id: str
    options: str
    is_worth_known: bool
    paid_quantity: int
    shipped_quantity: int
    refunded_quantity: int
    refunded_cents: int
    returning_quantity: int
    code_cents: Mapping[str, int]


class OrderFacts(TypedDict, total=False):
    """The optional fields of an `OrderRecord` that an export gives."""

    is_in_transit: bool
    shop_total_cents: int
    unpaid_cents: int
    gift_card_cents: int
    codes: Mapping[str, int | None]
    refunded_shipping_cents: int


@dataclass
class Sale:
    """Amounts include tax."""

    items: Sequence[Fields]
    paid_cents: Sequence[int]  # By item.
    listed_cents: Sequence[int]  # By item, before discounts.
    shipping_cents: int  # With fees and tips: they are not goods, and go back with the last item.
    name: str = ""
    status: str = ""
    refunded_cents: int | None = None
    line_facts: Sequence[LineFacts] = ()  # By item.
    facts: OrderFacts = field(default_factory=OrderFacts)
    unsaid: frozenset[str] = frozenset()
    flaws: dict[str, Sequence[int | str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    address: Address | None = None
    parcels: Sequence[Parcel] = ()
    has_all_parcels: bool = False  # Else the stored ones stay.

    @property
    def has_left(self) -> bool:
        return self.status in (Order.Status.SHIPPED, Order.Status.DELIVERED)


SaleReader = Callable[[Fields, Sequence[Row]], Sale]


def draft_sales(
    rows: Iterable[Row], options: Options, read_sale: SaleReader, item_columns: Collection[str] = ()
) -> Iterator[Draft]:
    with closing(RowsByOrder()) as gathered:
        reader = CellReader.for_rows(gathered.add(rows), options)
        yield from (_draft(group, reader, options, read_sale, item_columns) for group in gathered.orders())


def _draft(
    rows: Sequence[Row],
    reader: CellReader,
    options: Options,
    read_sale: SaleReader,
    item_columns: Collection[str],
) -> Draft:
    draft = Draft.of(rows)
    currency = currency_of(rows, options.currency)
    try:
        for row in rows:
            check_width(row)
            if row.is_short:  # Its refunds may be in what is missing.
                raise BadRow(_("A row ends before the last column. Check that the file was not cut short."))
        order = Fields(shared_cells(rows, item_columns), reader, currency)
        order.words("currency")  # First, or a wrong one would be blamed on the amounts.
        sale = read_sale(order, rows)
        draft.record = _record(order, sale)
    except BadRow as fault:
        draft.faults[rows[0].number] = str(fault)
    else:
        stated = {*order.cells, "status"}  # Each reader has its own rule for a blank status.
        draft.warnings = [*assumptions(stated, options.currency), *sale.warnings]
        if (refunded := draft.record.shop_refunds_cents) and refunded > draft.record.total_cents:
            draft.warnings.append(_("Refunds exceed what was paid: taken as refunded in full."))
    return draft


def add_delivery_columns(order: Fields, sale: Sale, *, shipped_at: str) -> Sale:
    """For a table, which has no tracking number. Call it once the status is known."""
    reader = DeliveryReader(order.reader.date_order)
    cells = {column: order.text(column) for column in ADDRESS_HEADERS if column in order.cells}
    sale.address = reader.address(cells)
    if sale.has_left:
        parcel = reader.parcel(cells | {"shipped_at": shipped_at, "status": order.text("status")})
        sale.parcels = [parcel] if any(parcel) else []
    sale.warnings += reader.warnings
    return sale


def check_items(items: Sequence[Fields]) -> None:
    if not items:
        raise BadRow(_("An order needs at least one item."))
    if len(items) > limits.LINES_PER_ORDER:
        raise BadRow(_("The order has more than %(limit)s lines.") % {"limit": limits.LINES_PER_ORDER})


def _record(order: Fields, sale: Sale) -> OrderRecord:
    line_facts = sale.line_facts or [LineFacts()] * len(sale.items)
    unsaid = sale.unsaid | ({"delivered_on"} if sale.has_all_parcels else _NO_PARCELS)
    return OrderRecord(
        number=order.required("order_number"),
        email=order.words("email"),
        name=order.with_cells({"name": sale.name}).words("name"),
        ordered_on=order.required("ordered_at"),
        status=sale.status,
        currency=order.currency,
        lines=list(map(_line, sale.items, sale.listed_cents, sale.paid_cents, line_facts)),
        discount_cents=max(sum(sale.listed_cents) - sum(sale.paid_cents), 0),
        shipping_cents=sale.shipping_cents,
        unsaid=unsaid if "currency" in order else unsaid | {"currency"},
        address=sale.address,
        parcels=sale.parcels,
        flaws=sale.flaws,
        **sale.facts,
        shop_refunds_cents=sale.refunded_cents,
        shop_id=read_shop_id(order.text("id")),
        shop_updated_at=order.required("updated_at") if "updated_at" in order else None,
    )


def _line(item: Fields, listed_cents: int, paid_cents: int, facts: LineFacts) -> LineRecord:
    quantity = item.required("quantity")
    unit_price_cents = (listed_cents + quantity // 2) // quantity
    return LineRecord(
        item.required("title"), quantity, unit_price_cents, item.words("sku"), paid_cents, **facts
    )
