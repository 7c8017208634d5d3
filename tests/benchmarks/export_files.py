"""A large invented shop, written in each format. The same seed gives the same orders."""

import csv
import json
import random
from dataclasses import dataclass
from datetime import datetime, timedelta

from orders.imports.layouts import USUAL_COLUMNS
from tests.orders.exports import sheet_xml, workbook

_ADDRESS = (
    "Name",
    "Street",
    "Address1",
    "Address2",
    "Company",
    "City",
    "Zip",
    "Province",
    "Country",
    "Phone",
)
_ITEM = ("quantity", "name", "price", "compare at price", "sku", "requires shipping", "taxable")
SHOPIFY_COLUMNS = [
    *("Name", "Email", "Financial Status", "Paid at", "Fulfillment Status", "Fulfilled at"),
    *("Accepts Marketing", "Currency", "Subtotal", "Shipping", "Taxes", "Total", "Discount Code"),
    *("Discount Amount", "Shipping Method", "Created at"),
    *(f"Lineitem {name}" for name in (*_ITEM, "fulfillment status")),
    *(f"{kind} {name}" for kind in ("Billing", "Shipping") for name in _ADDRESS),
    *("Notes", "Note Attributes", "Cancelled at", "Payment Method", "Payment Reference", "Refunded Amount"),
    *("Vendor", "Outstanding Balance", "Employee", "Location", "Device ID", "Id", "Tags", "Risk Level"),
    *("Source", "Lineitem discount"),
    *(f"Tax {number} {name}" for number in range(1, 6) for name in ("Name", "Value")),
    *("Phone", "Receipt Number", "Duties", "Billing Province Name", "Shipping Province Name", "Payment ID"),
    *("Payment Terms Name", "Next Payment Due At", "Payment References"),
]
SHIPPING_CENTS = 490


@dataclass(frozen=True)
class Sale:
    number: int
    email: str
    name: str
    at: datetime
    items: list[tuple[str, str, int, int]]  # SKU, title, quantity, unit price.
    discount: int

    @property
    def subtotal(self):
        return sum(quantity * price for _sku, _title, quantity, price in self.items) - self.discount

    @property
    def total(self):
        return self.subtotal + SHIPPING_CENTS


def sales(count):
    """One to three lines of 5,000 products, a discount on one in five, and few customers who come back."""
    draw = random.Random(5)
    products = [(f"SKU-{n}", f"Céramique émaillée n° {n}", draw.randrange(500, 20_000)) for n in range(5000)]
    start = datetime.fromisoformat("2024-01-01T08:00:00")
    for index in range(count):
        buyer, chosen = draw.randrange(count * 2), draw.sample(products, draw.randint(1, 3))
        yield Sale(
            number=1001 + index,
            email=f"client{buyer}@example.com",
            name=f"Zoé Martin {buyer}",
            at=start + timedelta(seconds=index * 307),
            items=[(sku, title, draw.randint(1, 4), price) for sku, title, price in chosen],
            discount=draw.randrange(500) if index % 5 == 0 else 0,
        )


def _euros(cents):
    return f"{cents // 100}.{cents % 100:02}"


def _own_rows(orders, status, amount=_euros):
    yield USUAL_COLUMNS
    for sale in orders:
        days = [(sale.at + timedelta(days=days)).date() for days in (0, 3)]
        for sku, title, quantity, price in sale.items:
            yield [
                *(sale.number, sale.email, sale.name, *days, status, "EUR", sku, title, quantity),
                *(*map(amount, (price, sale.discount, SHIPPING_CENTS)), f"6A{sale.number:011}"),
            ]


def write_own_csv(path, orders, *, is_shipped):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(_own_rows(orders, "delivered" if is_shipped else "pending"))


def write_xlsx(path, orders, *, is_shipped):
    rows = _own_rows(orders, "delivered" if is_shipped else "pending", lambda cents: cents / 100)
    path.write_bytes(workbook(sheet_xml(rows)))


def write_shopify_csv(path, orders, *, is_shipped):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, SHOPIFY_COLUMNS)
        writer.writeheader()
        for sale in orders:
            writer.writerows(_shopify_rows(sale, "fulfilled" if is_shipped else "unfulfilled"))


def _shopify_rows(sale, status):
    at, street, tax = f"{sale.at} +0100", f"{sale.number} rue des Potiers", _euros(sale.total // 6)
    address = (sale.name, street, street, "", "", "Bourg-en-Bresse", "'01000", "", "FR", "'+33199001234")
    order = {
        **{"Financial Status": "paid", "Paid at": at, "Fulfillment Status": status, "Fulfilled at": at},
        **{"Currency": "EUR", "Subtotal": _euros(sale.subtotal), "Shipping": _euros(SHIPPING_CENTS)},
        **{"Taxes": tax, "Total": _euros(sale.total), "Discount Amount": _euros(sale.discount)},
        **{"Shipping Method": "Colissimo", "Payment Method": "Shopify Payments", "Refunded Amount": "0.00"},
        **{"Id": 5_123_456_700_001 + sale.number, "Tax 1 Name": "FR TVA 20%", "Tax 1 Value": tax},
        **{"Payment Reference": f"c{sale.number:024}", "Risk Level": "Low", "Source": "web"},
        **{
            f"{kind} {name}": value
            for kind in ("Billing", "Shipping")
            for name, value in zip(_ADDRESS, address, strict=True)
        },
    }
    for sku, title, quantity, price in sale.items:
        item = (quantity, title, _euros(price), "", sku, "true", "true")
        yield {
            **{"Name": f"#{sale.number}", "Email": sale.email, "Created at": at, "Vendor": "Atelier"},
            **{f"Lineitem {name}": value for name, value in zip(_ITEM, item, strict=True)},
            **{"Lineitem fulfillment status": status, "Lineitem discount": "0.00", **order},
        }
        order = {}


def write_json(path, orders, *, is_shipped):
    """Only the keys that are read. The API's own answers are several times as large."""
    status = "completed" if is_shipped else "processing"
    path.write_text(json.dumps([_rest_order(sale, status) for sale in orders], separators=(",", ":")))


def _rest_order(sale, status):
    return {
        **{"id": sale.number, "number": str(sale.number), "status": status, "currency": "EUR"},
        **{"date_created_gmt": sale.at.isoformat(), "date_modified_gmt": sale.at.isoformat()},
        **{"shipping_total": _euros(SHIPPING_CENTS), "total": _euros(sale.total), "refunds": []},
        "billing": {"last_name": sale.name, "email": sale.email},
        "fee_lines": [{"total": f"-{_euros(sale.discount)}"}] if sale.discount else [],
        "line_items": [
            {"name": title, "sku": sku, "quantity": quantity, "total": _euros(quantity * price)}
            for sku, title, quantity, price in sale.items
        ],
    }
