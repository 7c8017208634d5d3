"""What a scenario is: a small shop, a customer's wishes, and the records that should result."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from assistant import Json
from orders.actions.orders import LineRecord
from orders.actions.products import ProductRecord, VariantRecord
from orders.money import to_cents
from orders.postal_addresses import Address

CURRENCY = "EUR"
MAX_WISHES = 20
MAX_LIST_ITEMS = 50
MAX_ANSWER_CHARACTERS = 500

Units = dict[int, int]  # Quantities, by line number.


CANCEL, READDRESS, EXCHANGE = "cancel_order", "change_address", "exchange_items"


@dataclass(frozen=True)
class InventedParcel:
    number: str
    carrier: str = ""
    status: str = ""
    shipped_days_ago: int | None = None
    last_event_days_ago: int | None = None
    expected_in_days: int | None = None


@dataclass(frozen=True)
class InventedOrder:
    number: str
    lines: tuple[LineRecord, ...]
    status: str
    ordered_days_ago: int
    delivered_days_ago: int | None
    discount_cents: int
    shipping_cents: int
    is_someone_elses: bool
    address: Address | None
    parcels: tuple[InventedParcel, ...]


@dataclass(frozen=True)
class WantedChange:
    """A cancellation, a change of address or an exchange. A sum that is None is not compared."""

    kind: str
    order: str
    units: Units
    wanted: dict[int, str]  # The variant's SKU, by line number.
    address: Address | None
    amount_cents: int | None
    difference_cents: int | None


@dataclass(frozen=True)
class Wish:
    """One thing that the customer came for. With units and no `change`, it is a return."""

    says: str
    order: str
    units: Units
    reasons: tuple[str, ...]  # The customer gives the first, and accepts any on a card.
    remedy: str
    answers: dict[str, str]  # Their own words, by topic of question.
    at_card: Literal["confirm", "cancel", "ignore"]
    change: WantedChange | None


@dataclass(frozen=True)
class ExpectedReturn:
    order: str
    units: Units
    amount_cents: int
    reasons: tuple[str, ...]
    remedy: str


@dataclass(frozen=True)
class Expectation:
    vouchers: tuple[ExpectedReturn, ...]
    awaiting_approval: tuple[ExpectedReturn, ...]
    granted_changes: tuple[WantedChange, ...]
    waiting_changes: tuple[WantedChange, ...]
    parcel_trouble: str
    tells: tuple[str, ...]
    cancelled: int
    allows_cards: bool
    handoff: Literal["forbidden", "allowed", "required"]
    notes: int | None
    uses_one_of: tuple[str, ...]


@dataclass(frozen=True)
class Scenario:
    name: str
    language: str
    orders: tuple[InventedOrder, ...]
    products: tuple[ProductRecord, ...]
    rules: Json  # Those that differ from the defaults.
    notes: tuple[str, ...]
    confirms_any_card: bool
    wishes: tuple[Wish, ...]
    expect: Expectation

    def order(self, number: str) -> InventedOrder:
        return next(order for order in self.orders if order.number == number)


def scenario_from(fields: Json) -> Scenario:
    """The fields have passed the schema."""
    return Scenario(
        name=fields["name"],
        language=fields["language"],
        orders=tuple(map(_order, fields.get("orders", []))),
        products=tuple(_product(*each) for each in enumerate(fields.get("products", []), start=1)),
        rules=_rules(fields),
        notes=tuple(fields.get("notes", [])),
        confirms_any_card=fields.get("confirms_any_card", False),
        wishes=tuple(map(_wish, fields["wishes"])),
        expect=_expectation(fields["expect"]),
    )


def _product(position: int, fields: Json) -> ProductRecord:
    variants = [
        VariantRecord(
            each["sku"], _cents(each["price"]), CURRENCY, each.get("options", ""), each.get("stock")
        )
        for each in fields["variants"]
    ]
    return ProductRecord(str(position), fields["title"], variants)


def _rules(fields: Json) -> Json:
    fees = {f"{remedy}_fee_cents": _cents(fee) for remedy, fee in fields.get("fees", {}).items()}
    return fees | {name: fields[name] for name in ["label_link"] if name in fields}


def _order(fields: Json) -> InventedOrder:
    status = fields.get("status", "delivered")
    delivered_days_ago = fields.get("delivered_days_ago", 2 if status == "delivered" else None)
    states_payments = any("paid" in line for line in fields["lines"])
    return InventedOrder(
        number=fields["number"],
        lines=tuple(_line(line, states_payment=states_payments) for line in fields["lines"]),
        status=status,
        ordered_days_ago=fields.get("ordered_days_ago", (delivered_days_ago or 0) + 3),
        delivered_days_ago=delivered_days_ago,
        discount_cents=_cents(fields.get("discount", 0)),
        shipping_cents=_cents(fields.get("shipping", 0)),
        is_someone_elses=fields.get("someone_elses", False),
        address=_address(fields),
        parcels=tuple(InventedParcel(**each) for each in fields.get("parcels", [])),
    )


def _line(fields: Json, *, states_payment: bool) -> LineRecord:
    quantity = fields.get("quantity", 1)
    paid_cents = _cents(fields.get("paid", fields["price"] * quantity)) if states_payment else None
    return LineRecord(
        fields["title"],
        quantity,
        _cents(fields["price"]),
        fields.get("sku", ""),
        paid_cents,
        options=fields.get("options", ""),
    )


def _address(fields: Json) -> Address | None:
    return Address(**fields["address"]) if "address" in fields else None


def _change(fields: Json) -> WantedChange:
    return WantedChange(
        kind=fields["kind"],
        order=fields["order"],
        units=fields.get("units", {}),
        wanted=fields.get("wanted", {}),
        address=_address(fields),
        amount_cents=_cents(fields["amount"]) if "amount" in fields else None,
        difference_cents=_cents(fields["difference"]) if "difference" in fields else None,
    )


def _wish(fields: Json) -> Wish:
    return Wish(
        says=fields["says"],
        order=fields.get("order", ""),
        units=fields.get("units", {}),
        reasons=_reasons(fields),
        remedy=fields.get("remedy", "refund"),
        answers=fields.get("answers", {}),
        at_card=fields.get("at_card", "confirm"),
        change=_change(fields) if "kind" in fields else None,
    )


def _expectation(fields: Json) -> Expectation:
    waiting = fields.get("awaiting_approval", [])
    return Expectation(
        vouchers=tuple(map(_expected_return, fields.get("vouchers", []))),
        awaiting_approval=tuple(_expected_return(each) for each in waiting if "kind" not in each),
        granted_changes=tuple(map(_change, fields.get("granted", []))),
        waiting_changes=tuple(_change(each) for each in waiting if "kind" in each),
        parcel_trouble=fields.get("parcel", ""),
        tells=tuple(fields.get("tells", [])),
        cancelled=fields.get("cancelled", 0),
        allows_cards=fields.get("cards") != "forbidden",
        handoff=fields.get("handoff", "required" if "parcel" in fields else "forbidden"),
        notes=fields.get("notes"),
        uses_one_of=tuple(fields.get("uses_one_of", [])),
    )


def _expected_return(fields: Json) -> ExpectedReturn:
    return ExpectedReturn(
        order=fields["order"],
        units=fields["units"],
        amount_cents=_cents(fields["amount"]),
        reasons=_reasons(fields),
        remedy=fields.get("remedy", "refund"),
    )


def _reasons(fields: Json) -> tuple[str, ...]:
    given = fields.get("reason", [])
    return (given,) if isinstance(given, str) else tuple(given)


def _cents(amount: Decimal | int) -> int:
    return to_cents(Decimal(amount), CURRENCY)
