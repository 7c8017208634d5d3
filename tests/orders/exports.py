"""One invented order as each format writes it: a lamp at 72.00, two bowls at 24.00, delivery at 6.00."""

import csv
import io
import json
import zipfile
from datetime import date, timedelta
from typing import NamedTuple
from xml.sax.saxutils import escape

DAY = date.today() - timedelta(days=3)  # noqa: DTZ011


def as_csv(rows, delimiter=","):
    """A value of None removes its column."""
    columns = [
        name for name in {name: 0 for row in rows for name in row} if rows[0].get(name, "") is not None
    ]
    output = io.StringIO()
    writer = csv.DictWriter(output, columns, delimiter=delimiter, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return output.getvalue()


def shopify_item(name, quantity, price, **others):
    cells = {"name": name, "quantity": quantity, "price": price, **others}
    return {"Name": "#1042", **{f"Lineitem {key}": value for key, value in cells.items()}}


def shopify(changes=None, more=()):
    order = {
        **shopify_item("Lampe", 1, "72.00", sku="'007"),
        **{"Email": "Zoe@example.com", "Billing Name": "Zoé Martin", "Created at": f"{DAY} 12:00:00 +0100"},
        **{"Financial Status": "paid", "Fulfillment Status": "fulfilled", "Currency": "EUR"},
        **{"Subtotal": "96.00", "Shipping": "6.00", "Taxes": "17.00", "Total": "102.00"},
        **{"Discount Amount": "0.00", "Refunded Amount": "0.00", "Notes": "Porte\nde gauche"},
    }
    return as_csv([order | (changes or {}), shopify_item("Bol & co", 2, "12.00"), *more])


def webtoffee(**changes):
    order = {
        **{"order_id": "77", "order_number": "1042", "order_date": f"{DAY} 12:00:00", "status": "completed"},
        **{"shipping_total": "5", "shipping_tax_total": "1", "tax_total": "17", "order_total": "102.00"},
        **{"order_currency": "EUR", "customer_email": "", "billing_email": "zoe@example.com"},
        **{"billing_first_name": "Zoé", "billing_last_name": "Martin", "refund_items": ""},
        "line_item_1": "name:Lampe|product_id:3|sku:007|quantity:1|total:60.00|tax:12.00",
        "line_item_2": "name:Bol &amp; co|product_id:4|sku:|quantity:2|total:20.00|color:Red|tax:4.00",
    }
    return as_csv([order | changes])


def woocommerce_items(changes=None):
    order = {
        **{"Order Number": "1042", "Order Status": "Completed", "Order Date": f"{DAY} 12:00"},
        **{"First Name (Billing)": "Zoé", "Last Name (Billing)": "Martin"},
        **{"Email (Billing)": "zoe@example.com", "Cart Discount Amount": "0", "Order Shipping Amount": "5"},
        **{"Order Refund Amount": "0", "Order Total Amount": "102", "Order Total Tax Amount": "17"},
        **(changes or {}),
    }
    columns = ("Item #", "SKU", "Item Name", "Quantity (- Refund)", "Item Cost")
    items = [(1, "007", "Lampe", 1, "60"), (2, "", "Bol &amp; co", 2, "10")]
    return as_csv([order | dict(zip(columns, item, strict=True)) for item in items])


def rest_order(**changes):
    return {
        **{"id": 77, "number": "1042", "status": "completed", "currency": "EUR"},
        **{"date_created_gmt": f"{DAY}T11:00:00", "shipping_total": "5.00", "shipping_tax": "1.00"},
        **{"total": "102.00", "total_tax": "17.00", "refunds": []},
        "billing": {"first_name": "Zoé", "last_name": "Martin", "email": "zoe@example.com"},
        "line_items": [
            {"name": "Lampe", "sku": "007", "quantity": 1, "total": "60.00", "total_tax": "12.00"},
            {"name": "Bol &amp; co", "sku": None, "quantity": 2, "total": "20.00", "total_tax": "4.00"},
        ],
        **changes,
    }


def rest(**changes):
    return json.dumps([rest_order(**changes)])


FRENCH_ROWS = [
    ["Commandes du mois"],
    [],
    [
        *("N° de commande", "COURRIEL", "Client", "Date de commande", "État", "Réf. article"),
        *("Désignation", "Qté", "Prix unitaire (€)", "Frais de port"),
    ],
    [1042, "zoe@example.com", "Zoé Martin", DAY, "Expédiée", "007", "Lampe", 1, 72.0, 6],
    [1042, "", "", "", "", "", "Bol & co", 2, 12.000000000000002, ""],
]


def french_csv(rows=FRENCH_ROWS):
    return "\r\n".join(";".join(map(str, row)) for row in rows).encode("cp1252")


class Percent(NamedTuple):
    fraction: float
    style: int = 2  # A built-in format. 3 is a custom one, and 4 only adds a sign.


def _cell(address, value):
    if isinstance(value, str):
        return f'<c r="{address}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    if isinstance(value, date):
        return f'<c r="{address}" s="1"><v>{(value - date(1899, 12, 30)).days}</v></c>'
    if isinstance(value, Percent):
        return f'<c r="{address}" s="{value.style}"><v>{value.fraction}</v></c>'
    return f'<c r="{address}"><v>{value}</v></c>'


def sheet_xml(rows):
    cells = (
        "".join(_cell(f"{chr(ord('A') + index)}{number}", value) for index, value in enumerate(row))
        for number, row in enumerate(rows, start=1)
    )
    return "".join(f"<row>{row}</row>" for row in cells)


def workbook(*sheets):
    """The least that makes an xlsx file, from the XML of each sheet's rows."""
    numbers = range(1, len(sheets) + 1)
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    names = "".join(f'<sheet name="Feuil{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
    links = "".join(
        f'<Relationship Id="r{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n in numbers
    )
    root = f'<Relationship Id="r" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        archive.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets>{names}</sheets></workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        styles = (
            '<numFmts><numFmt numFmtId="164" formatCode="0.0\\ %"/>'
            '<numFmt numFmtId="165" formatCode="0&quot;%&quot;"/></numFmts>'
            '<cellStyleXfs><xf numFmtId="9"/></cellStyleXfs><cellXfs>'
            + "".join(f'<xf numFmtId="{number}"/>' for number in (0, 14, 9, 164, 165))
            + "</cellXfs>"
        )
        archive.writestr("xl/styles.xml", f"<styleSheet>{styles}</styleSheet>")
        for number, rows in zip(numbers, sheets, strict=True):
            xml = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
            archive.writestr(f"xl/worksheets/{number}.xml", xml)
    return output.getvalue()


EVERY_FORMAT = {
    "Shopify": shopify(),
    "WebToffee": webtoffee(),
    "WooCommerce items": woocommerce_items(),
    "WooCommerce REST": rest(),
    "French CSV": french_csv(),
    "xlsx": workbook(sheet_xml(FRENCH_ROWS)),
}
