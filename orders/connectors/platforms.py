"""The one table of the platforms that a shop can connect. Each has a folder beside this file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from orders.connectors.forms import ConnectionForm, OtherShopForm
from orders.connectors.interface import Connector
from orders.connectors.product_reading import ProductReader
from orders.connectors.shopify.connector import Shopify
from orders.connectors.shopify.form import ShopifyForm
from orders.connectors.shopify.products import ShopifyProducts
from orders.connectors.transport import Transport
from orders.connectors.woocommerce.connector import WooCommerce
from orders.connectors.woocommerce.form import WooCommerceForm
from orders.connectors.woocommerce.products import WooCommerceProducts
from orders.models import Connection, Order


@dataclass(frozen=True)
class Platform:
    name: Any  # May be translated lazily.
    form: type[ConnectionForm]
    connector: Callable[[Connection, Transport], Connector] | None = None
    products: Callable[[Connection, Transport], ProductReader] | None = None
    order_page: str = ""  # Under the shop's address, where its staff see the order with this id.


# A key is stored with each connection, and has 16 characters at most.
PLATFORMS = {
    # With its own order tables (HPOS), WooCommerce redirects this page to the new one.
    "woocommerce": Platform(
        "WooCommerce",
        WooCommerceForm,
        WooCommerce,
        WooCommerceProducts,
        "/wp-admin/post.php?post={id}&action=edit",
    ),
    "shopify": Platform("Shopify", ShopifyForm, Shopify, ShopifyProducts, "/admin/orders/{id}"),
    Connection.OTHER: Platform(_("Other shop"), OtherShopForm),
}


def order_url(connection: Connection | None, order: Order) -> str:
    """Its page in the shop's own admin. Empty unless both the shop and the order's id there are known."""
    page = PLATFORMS[connection.platform].order_page if connection and connection.shop_url else ""
    if not (connection and page and order.shop_id.isascii() and order.shop_id.isdigit()):
        return ""
    return connection.shop_url.rstrip("/") + page.format(id=order.shop_id)


def connector_for(connection: Connection, *, deadline: float | None = None) -> Connector:
    """The deadline is for all its calls together, on the monotonic clock."""
    if connector := PLATFORMS[connection.platform].connector:
        return connector(connection, Transport(deadline))
    raise ValueError("This shop can only be heard, not asked.")


def product_reader_for(connection: Connection, *, deadline: float | None = None) -> ProductReader:
    if reader := PLATFORMS[connection.platform].products:
        return reader(connection, Transport(deadline))
    raise ValueError("This shop's products cannot be read.")
