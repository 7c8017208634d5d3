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


def _of_delivery(english: str, french: str, others: str) -> str:
    """The names that say "delivery" come before the bare ones, which may then be the invoice's."""
    prefixes = ("shipping", "delivery", "ship", "ship to", "post to", "recipient")
    names = [f"{prefix} {word}" for word in english.split("|") for prefix in prefixes]
    names += [f"{word} (shipping)" for word in english.split("|")]
    forms = (
        "{} de livraison",
        "{} livraison",
        "livraison {}",
        "{} d'expédition",
        "{} du destinataire",
        "{} destinataire",
    )
    names += [form.format(word) for word in french.split("|") for form in forms]
    return "|".join([*names, others])


def _with_bare_names(english: str, french: str) -> str:
    return _of_delivery(english, french, f"{english}|{french}")


# No cell of these can lose an order. `deliveries.py` reads them.
ADDRESS_HEADERS = {
    "recipient": _of_delivery("name|last name", "nom", "destinataire"),
    "recipient_first_name": _of_delivery("first name", "prénom", ""),
    "company": _of_delivery("company", "société", "point relais|nom du point relais"),
    "address_1": _with_bare_names(
        "address 1|address line 1|address 1&2|street 1|street address|address|street",
        "adresse 1|adresse ligne 1|adresse|adresse postale|rue",
    ),
    "address_2": _with_bare_names(
        "address 2|address line 2|street 2", "adresse 2|adresse ligne 2|complément d'adresse"
    ),
    "postcode": _with_bare_names("postcode|postal code|zip|zip code", "code postal|CP"),
    "city": _with_bare_names("city|town", "ville|commune|localité"),
    "region": _of_delivery(
        "region|province|state|state code|county", "région", "region|province|state/province|county"
    ),
    "country": _with_bare_names("country code|country", "code pays|pays"),
    "shipping_method": "delivery method|shipping method title|shipping service|delivery service"
    "|mode de livraison|méthode de livraison|mode d'expédition|méthode d'expédition",
}
_PARCEL_HEADERS = {
    "shipped_at": "shipped on|shipped date|ship date|shipping date|date shipped|shipped on date|dispatch date"
    "|dispatched on|fulfilled at|date d'expédition|date expédition|expédié le|expédiée le"
    "|date d'envoi|envoyé le",
    "carrier": "carrier name|shipping carrier|tracking company|tracking provider|shipping provider|courier"
    "|transporteur|nom du transporteur",
    "tracking_url": "tracking link|lien de suivi|lien suivi|URL de suivi|URL suivi",
    "parcel_status": "tracking status|shipment status|statut du colis|état du colis|statut du suivi",
    "expected_at": "expected delivery|expected delivery date|estimated delivery|estimated delivery date"
    "|livraison prévue|date de livraison prévue|livraison estimée|date de livraison estimée",
}
DELIVERY_COLUMNS = frozenset((*ADDRESS_HEADERS, *_PARCEL_HEADERS))

# Left out on purpose: "Livraison" and "Référence", which mean several things, and prices before tax.
SPREADSHEET = Layout(
    name="spreadsheet",
    headers={
        "order_number": "order no|order num|order ref|order reference|numéro de commande|numéro commande"
        "|n° de commande|n° commande|no de commande|no commande|num commande|n° cde|référence commande"
        "|référence de commande|réf commande|order id|id commande|increment id|order|commande",
        "email": "email address|customer email|billing email|courriel|adresse e-mail|adresse mail"
        "|adresse courriel|adresse électronique|e-mail client|e-mail du client|mail|mél"
        "|contact email|buyer email|e-mail de l'acheteur",
        "name": "customer name|full name|nom du client|nom client|nom complet|customer|client|nom"
        "|billing name|buyer name|nom de l'acheteur",
        "ordered_at": "order date|ordered on|date ordered|purchase date|date de commande|date commande"
        "|date de la commande|commandé le|date d'achat|created at|date|date created|sale date|date de vente"
        "|date de création|date add",
        "delivered_at": "delivery date|delivered on|date delivered|date de livraison|date livraison"
        "|livré le|livrée le|date de réception",
        "status": "order status|statut de la commande|statut commande|état de la commande|statut|état"
        "|fulfillment status|fulfilment status|statut d'expédition|statut de traitement",
        "currency": "currency code|order currency|order currency code|devise|monnaie",
        "sku": "product code|item code|ugs|référence produit|référence article|réf produit|réf article"
        "|code article|code produit|custom label|product reference",
        "title": "product name|item name|product title|nom du produit|nom de l'article|désignation|libellé"
        "|product|produit|item|article|titre|description|item title|titre de l'objet",
        "quantity": "qty|quantité|qté|qtés|quantités|qty ordered|quantity ordered|product quantity",
        "unit_price": "unit price incl tax|unit price incl VAT|prix unitaire TTC|PU TTC|prix unitaire|PU"
        "|unit price tax incl|price incl tax|price per unit|item price|prix TTC|price|prix|sold for",
        "discount": "order discount|discount amount|remise TTC|montant de la remise|remise|réduction"
        "|total discount|discount total|remise commande|remise globale|remise totale|montant remise"
        "|montant de la réduction|coupon amount|total discounts tax incl",
        "shipping": "shipping cost|shipping fee|shipping amount|delivery fee|delivery cost|postage"
        "|frais de port TTC|frais de port|frais de livraison|frais d'expédition|frais d'envoi|port"
        "|shipping price|shipping total|shipping and handling|postage and packaging|shipping rate"
        "|frais de livraison TTC|port TTC|livraison TTC|frais de transport|order shipping"
        "|total shipping tax incl",
        "shipping_discount": "delivery discount|remise livraison|remise frais de port",
        "tracking_number": "tracking no|tracking code|numéro de suivi|n° de suivi|no de suivi|n° suivi"
        "|tracking|suivi",
        "first_name": "given name|customer first name|billing first name|prénom|prénom du client"
        "|prénom client",
        "last_name": "surname|family name|customer last name|billing last name|nom de famille",
        "line_id": "line item id|order item id|order line id|id ligne|id de ligne|id de la ligne"
        "|identifiant de ligne|identifiant de la ligne",
        "options": "option|item options|product options|variant|variation|variations|variation details"
        "|variante|déclinaison|attributs",
        "shipped_quantity": "quantity shipped|qty shipped|shipped qty|fulfilled quantity|quantité expédiée"
        "|qté expédiée",
        "refunded_quantity": "quantity refunded|qty refunded|refunded qty|quantité remboursée|qté remboursée"
        "|product quantity refunded",
        "line_price": "",
        "line_discount": "line discount amount|item discount|row discount|line item discount|remise ligne"
        "|remise de ligne|remise de la ligne|remise par ligne|remise sur la ligne|remise article"
        "|remise produit|réduction ligne|réduction article",
        "discount_rate": "discount %|discount percent|discount percentage|line discount %|remise %"
        "|% de remise|remise en %|remise ligne %|réduction %|taux de remise|pourcentage de remise",
        "line_tax": "item tax|row tax|line VAT|TVA ligne|TVA de la ligne|taxe ligne",
        "line_total": "line total incl tax|row total incl tax|total ligne TTC|total TTC ligne"
        "|montant ligne TTC|row total|line amount|line item total|item total|total ligne|total de ligne"
        "|total de la ligne|montant ligne|montant de la ligne|total article|total price tax incl",
        "coupon_code": "coupon codes|discount code|discount codes|promo code|voucher code|code promo"
        "|codes promo|code promotionnel|code de réduction|code réduction|code coupon|coupon|coupons",
        "tax": "total tax|tax total|order tax|tax amount|VAT amount|total VAT|total TVA|montant TVA"
        "|montant de la TVA|total des taxes|dont TVA|sales tax|eBay collected tax|taxes|taxe|VAT|TVA",
        "order_total": "order total incl tax|grand total|order amount|total order|total commande TTC"
        "|total TTC commande|total commande|total de la commande|montant de la commande|montant commande"
        "|montant total de la commande|total général|net à payer|total paid tax incl",
        # Totals that may be the line's or the order's. A file's second one is its "other total".
        "total": "total TTC|total incl tax|total incl VAT|montant TTC|montant total|montant total TTC"
        "|total amount|total price|prix total|prix total TTC|total paid|total payé|amount paid|montant payé"
        "|montant|amount",
        "other_total": "",
        "payment_status": "financial status|statut du paiement|statut de paiement|statut paiement"
        "|état du paiement|état de paiement|état paiement",
        "gift_card": "gift card amount|paid by gift card|gift cards|montant carte cadeau"
        "|montant de la carte cadeau|payé par carte cadeau|carte cadeau|chèque cadeau",
        "unpaid": "unpaid amount|outstanding balance|outstanding|balance due|amount due|reste à payer"
        "|restant dû|reste dû|solde dû|montant dû|impayé",
        "refunded": "refunded amount|amount refunded|refund amount|total refunded|refunds|refund"
        "|montant remboursé|total remboursé|montant du remboursement|remboursé|remboursement|remboursements",
        **_PARCEL_HEADERS,
        **ADDRESS_HEADERS,
    },
    # An address may be blank, but a file without the column would take every order from its customer.
    required=("order_number", "email", "ordered_at", "title", "quantity", "unit_price"),
)
USUAL_COLUMNS = (
    *("order_number", "email", "name", "ordered_at", "delivered_at", "status", "currency"),
    *("sku", "title", "quantity", "unit_price", "discount", "shipping", "tracking_number"),
)
LABELS = ("first_name", "last_name", "options", "line_id")  # No amount depends on these.
# By required column, the others that can stand in for it.
STAND_INS = {
    "unit_price": ("line_total", "line_price"),
    "name": ("first_name", "last_name"),
    "discount": ("line_discount", "discount_rate", "line_total"),
}

# A spreadsheet whose amounts are each for one row's whole quantity.
AMAZON = Layout(
    name="amazon",
    signs=(
        *("item-price|quantity-purchased", "item-price|amazon-order-id"),
        *("item-price|purchase-date|order-item-id", "item-price|purchase-date|item-tax|shipping-price"),
    ),
    headers={
        **SPREADSHEET.headers,
        "order_number": f"amazon-order-id|{SPREADSHEET.headers['order_number']}",
        "quantity": "quantity-purchased|qty",
        "line_id": "order-item-id|amazon-order-item-id",
        "unit_price": "",
        "line_price": "item-price",
        "line_discount": "item-promotion-discount",
        "shipping_tax": "",
        "shipping_discount": "ship-promotion-discount",
        "gift_wrap": "gift-wrap-price",
        "gift_wrap_tax": "",
    },
    required=SPREADSHEET.required,
)
# A spreadsheet that would pass for Shopify's export, whose headers it borrows.
SQUARESPACE = Layout(
    name="squarespace",
    signs=("Order ID|Lineitem name|Lineitem variant",),
    headers={
        **SPREADSHEET.headers,
        "sku": "Lineitem sku",
        "title": "Lineitem name",
        "options": "Lineitem variant",
        "quantity": "Lineitem quantity",
        "unit_price": "Lineitem price",
    },
    required=SPREADSHEET.required,
)
SHEETS = (SPREADSHEET, AMAZON, SQUARESPACE)

SHOPIFY = Layout(
    name="shopify",
    signs=("Lineitem name|Lineitem quantity", "Lineitem price|Financial Status"),
    headers={
        "id": "",
        "order_number": "Name",
        "email": "",
        "customer": "Billing Name",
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
        "shipped_at": "Fulfilled at",
        **ADDRESS_HEADERS,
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
        "coupon_items": "",
        "fee_items": "",
        "payment_method": "",
        "paid_at": "paid_date",
        "completed_at": "completed_date",
        **ADDRESS_HEADERS,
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
        "position": "Item #",
        "line_id": "Item ID",
        "variation": "Product Variation",
        "line_total": "Order Line Total|Order Line (w/o tax)",
        "line_tax": "Order Line Tax",
        "line_subtotal": "Order Line Subtotal",
        "line_subtotal_tax": "Order Line Subtotal Tax",
        "coupon": "Coupon Code",
        "coupon_amount": "Discount Amount",
        "coupon_tax": "Discount Amount Tax",
        "payment_method": "Payment Method Title",
        "paid_at": "Paid Date",
        "completed_at": "Completed Date",
        **ADDRESS_HEADERS,
    },
    required=("order_number", "email", "ordered_at", "status", "title", "quantity", "item_cost", "total"),
)

PRESTASHOP_GRID = Layout(
    name="prestashop_grid",
    signs=("Référence|Nouveau client|Paiement", "Reference|New client|Payment"),
    headers={"id": "", "reference": "", "customer": "Client", "total": "", "status": "État", "date": ""},
)

# The first that fits counts. Any other table is a spreadsheet.
LAYOUTS = (SQUARESPACE, SHOPIFY, WEBTOFFEE, WOOCOMMERCE_ITEMS, PRESTASHOP_GRID, AMAZON)
