"""What the upload's pages call formats, columns and their own controls."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from orders.imports import layouts
from orders.imports.formats import WOOCOMMERCE_JSON
from orders.imports.products import layouts as products

FORMATS = {
    layouts.SPREADSHEET.name: _("Spreadsheet"),
    layouts.AMAZON.name: "Amazon",
    layouts.SQUARESPACE.name: "Squarespace",
    layouts.SHOPIFY.name: "Shopify",
    layouts.WEBTOFFEE.name: "WooCommerce (WebToffee)",
    layouts.WOOCOMMERCE_ITEMS.name: "WooCommerce (CSV)",
    WOOCOMMERCE_JSON: "WooCommerce (JSON)",
    products.SPREADSHEET.name: _("Spreadsheet"),
    products.SHOPIFY.name: "Shopify",
    products.WOOCOMMERCE.name: "WooCommerce",
}
CONTROLS = {
    "columns": _("Columns"),
    "date_order": _("Date format"),
    "decimal_mark": _("Decimal mark"),
    "currency": _("Default currency"),
    "encoding": _("Encoding"),
    "statuses": _("Statuses"),
    "may_change_owners": _("Let orders change customer"),
    "shop_url": _("Address of the shop's site"),
    "source": _("Shop"),
}
_COLUMNS = {
    "product_id": pgettext_lazy("column", "Product's id"),
    "price": pgettext_lazy("column", "Price"),
    "stock": pgettext_lazy("column", "Stock"),
    "url": pgettext_lazy("column", "Link"),
    "size": pgettext_lazy("column", "Size"),
    "colour": pgettext_lazy("column", "Colour"),
    "type": pgettext_lazy("column", "Type"),
    "tags": pgettext_lazy("column", "Tags"),
    "brand": pgettext_lazy("column", "Brand"),
    "order_number": pgettext_lazy("column", "Order number"),
    "email": pgettext_lazy("column", "E-mail"),
    "name": pgettext_lazy("column", "Customer name"),
    "ordered_at": pgettext_lazy("column", "Order date"),
    "delivered_at": pgettext_lazy("column", "Delivery date"),
    "status": pgettext_lazy("column", "Status"),
    "currency": pgettext_lazy("column", "Currency"),
    "sku": pgettext_lazy("column", "SKU"),
    "title": pgettext_lazy("column", "Item"),
    "quantity": pgettext_lazy("column", "Quantity"),
    "unit_price": pgettext_lazy("column", "Unit price"),
    "discount": pgettext_lazy("column", "Discount"),
    "shipping": pgettext_lazy("column", "Delivery cost"),
    "tracking_number": pgettext_lazy("column", "Tracking number"),
    "subtotal": pgettext_lazy("column", "Subtotal"),
    "tax": pgettext_lazy("column", "Tax"),
    "total": pgettext_lazy("column", "Total"),
    "refunded": pgettext_lazy("column", "Refunded amount"),
    "first_name": pgettext_lazy("column", "First name"),
    "last_name": pgettext_lazy("column", "Last name"),
    "line_id": pgettext_lazy("column", "Line's id"),
    "options": pgettext_lazy("column", "Options"),
    "shipped_quantity": pgettext_lazy("column", "Shipped quantity"),
    "refunded_quantity": pgettext_lazy("column", "Refunded quantity"),
    "line_price": pgettext_lazy("column", "Line's price before discounts"),
    "line_discount": pgettext_lazy("column", "Line's discount"),
    "discount_rate": pgettext_lazy("column", "Discount rate"),
    "line_tax": pgettext_lazy("column", "Line's tax"),
    "line_total": pgettext_lazy("column", "Line's total"),
    "coupon_code": pgettext_lazy("column", "Coupon code"),
    "order_total": pgettext_lazy("column", "Order's total"),
    "other_total": pgettext_lazy("column", "Second total"),
    "payment_status": pgettext_lazy("column", "Payment status"),
    "gift_card": pgettext_lazy("column", "Paid by gift card"),
    "unpaid": pgettext_lazy("column", "Still unpaid"),
    "shipping_tax": pgettext_lazy("column", "Tax on delivery"),
    "shipping_discount": pgettext_lazy("column", "Discount on delivery"),
    "gift_wrap": pgettext_lazy("column", "Gift wrapping"),
    "gift_wrap_tax": pgettext_lazy("column", "Tax on gift wrapping"),
    "shipped_at": pgettext_lazy("column", "Shipping date"),
    "carrier": pgettext_lazy("column", "Carrier"),
    "tracking_url": pgettext_lazy("column", "Tracking link"),
    "parcel_status": pgettext_lazy("column", "Parcel's status"),
    "expected_at": pgettext_lazy("column", "Expected delivery date"),
    "shipping_method": pgettext_lazy("column", "Delivery method"),
    "recipient": pgettext_lazy("column", "Recipient"),
    "recipient_first_name": pgettext_lazy("column", "Recipient's first name"),
    "company": pgettext_lazy("column", "Company or pickup point"),
    "address_1": pgettext_lazy("column", "Address"),
    "address_2": pgettext_lazy("column", "Address, second line"),
    "postcode": pgettext_lazy("column", "Postcode"),
    "city": pgettext_lazy("column", "City"),
    "region": pgettext_lazy("column", "Region"),
    "country": pgettext_lazy("column", "Country"),
}


def column_label(column: str) -> str:
    """A column that only a shop's export has keeps its English name."""
    return str(_COLUMNS.get(column) or column.replace("_", " ").capitalize())
