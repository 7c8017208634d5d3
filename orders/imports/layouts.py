"""The tables that can be read, and the headers of their columns. Case, accents and punctuation are free."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    # By column, its other names, surest first and between bars. Its own name always comes before them.
    headers: Mapping[str, str]
    required: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()  # Each is a set of headers that, together, give the layout away.
    numbered: str = ""  # The stem of a column that comes as stem_1, stem_2…


# Left out on purpose: "Livraison" and "Référence", which mean several things, and prices before tax.
SPREADSHEET = Layout(
    name="spreadsheet",
    headers={
        "order_number": "order no|order num|order ref|order reference|numéro de commande|numéro commande"
        "|n° de commande|n° commande|no de commande|no commande|num commande|n° cde|référence commande"
        "|référence de commande|réf commande|order id|id commande|order|commande",
        "email": "email address|customer email|billing email|courriel|adresse e-mail|adresse mail"
        "|adresse courriel|adresse électronique|e-mail client|e-mail du client|mail|mél",
        "name": "customer name|full name|nom du client|nom client|nom complet|customer|client|nom",
        "ordered_at": "order date|ordered on|date ordered|purchase date|date de commande|date commande"
        "|date de la commande|commandé le|date d'achat|created at|date",
        "delivered_at": "delivery date|delivered on|date delivered|date de livraison|date livraison"
        "|livré le|livrée le|date de réception",
        "status": "order status|statut de la commande|statut commande|état de la commande|statut|état",
        "currency": "currency code|devise|monnaie",
        "sku": "product code|item code|ugs|référence produit|référence article|réf produit|réf article"
        "|code article|code produit",
        "title": "product name|item name|product title|nom du produit|nom de l'article|désignation|libellé"
        "|product|produit|item|article|titre|description",
        "quantity": "qty|quantité|qté|qtés|quantités",
        "unit_price": "unit price incl tax|unit price incl VAT|prix unitaire TTC|PU TTC|prix unitaire|PU"
        "|price per unit|item price|prix TTC|price|prix",
        "discount": "order discount|discount amount|remise TTC|montant de la remise|remise|réduction",
        "shipping": "shipping cost|shipping fee|shipping amount|delivery fee|delivery cost|postage"
        "|frais de port TTC|frais de port|frais de livraison|frais d'expédition|frais d'envoi|port",
        "tracking_number": "tracking no|tracking code|numéro de suivi|n° de suivi|no de suivi|n° suivi"
        "|tracking|suivi",
    },
    # An address may be blank, but a file without the column would take every order from its customer.
    required=("order_number", "email", "ordered_at", "title", "quantity", "unit_price"),
)

SHOPIFY = Layout(
    name="shopify",
    signs=("Lineitem name|Lineitem quantity", "Lineitem price|Financial Status"),
    headers={
        "id": "",
        "order_number": "Name",
        "email": "",
        "customer": "Billing Name",
        "recipient": "Shipping Name",
        "ordered_at": "Created at",
        "cancelled_at": "",
        "payment": "Financial Status",
        "status": "Fulfillment Status",
        "currency": "",
        "subtotal": "",
        "discount": "Discount Amount",
        "shipping": "",
        "tax": "Taxes",
        **{f"tax_{number}_name": "" for number in range(1, 6)},
        "duties": "",
        "total": "",
        "balance": "Outstanding Balance",
        "payment_method": "",
        "codes": "Discount Code",
        "refunded": "Refunded Amount",
        "title": "Lineitem name",
        "sku": "Lineitem sku",
        "quantity": "Lineitem quantity",
        "unit_price": "Lineitem price",
        "line_discount": "Lineitem discount",
        "taxable": "Lineitem taxable",
        "requires_shipping": "Lineitem requires shipping",
        "line_status": "Lineitem fulfillment status",
    },
    required=(*SPREADSHEET.required, "status", "subtotal", "total"),
)

WEBTOFFEE = Layout(
    name="webtoffee",
    signs=("line_item_1",),
    numbered="line_item",
    headers={
        "id": "order_id",
        "order_number": "",
        "email": "billing_email",
        "account_email": "customer_email",
        "first_name": "billing_first_name",
        "last_name": "billing_last_name",
        "ordered_at": "order_date",
        "status": "",
        "currency": "order_currency",
        "shipping": "shipping_total",
        "shipping_tax": "shipping_tax_total",
        "fee": "fee_total",
        "fee_tax": "fee_tax_total",
        "tax": "tax_total",
        "total": "order_total",
        "refund_items": "",
    },
    required=("order_number", "email", "ordered_at", "status", "total"),
)

WOOCOMMERCE_ITEMS = Layout(
    name="woocommerce_items",
    signs=("Email (Billing)|Item #", "Email (Billing)|Item Cost"),
    headers={
        "id": "Order ID",
        "order_number": "",
        "email": "Email (Billing)",
        "first_name": "First Name (Billing)",
        "last_name": "Last Name (Billing)",
        "ordered_at": "Order Date",
        "status": "Order Status",
        "currency": "Order Currency",
        "discount": "Cart Discount Amount",
        "shipping": "Order Shipping Amount",
        "shipping_tax": "Order Shipping Tax Amount",
        "fee": "Order Total Fee",
        "tax": "Order Total Tax Amount",
        "total": "Order Total Amount",
        "refunded": "Order Refund Amount",
        "title": "Item Name|Product Name",
        "sku": "",
        "quantity": "Quantity (- Refund)",
        "item_cost": "",
    },
    required=("order_number", "email", "ordered_at", "status", "title", "quantity", "item_cost", "total"),
)

PRESTASHOP_GRID = Layout(
    name="prestashop_grid",
    signs=("Référence|Nouveau client|Paiement", "Reference|New client|Payment"),
    headers={"id": "", "reference": "", "customer": "Client", "total": "", "status": "État", "date": ""},
)

LAYOUTS = (SHOPIFY, WEBTOFFEE, WOOCOMMERCE_ITEMS, PRESTASHOP_GRID)  # Any other table is a spreadsheet.
