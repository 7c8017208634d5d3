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
from orders.models import Connection


@dataclass(frozen=True)
class Platform:
    name: Any  # May be translated lazily.
    form: type[ConnectionForm]
    connector: Callable[[Connection, Transport], Connector] | None = None
    products: Callable[[Connection, Transport], ProductReader] | None = None


# A key is stored with each connection, and has 16 characters at most.
PLATFORMS = {
    "woocommerce": Platform("WooCommerce", WooCommerceForm, WooCommerce, WooCommerceProducts),
    "shopify": Platform("Shopify", ShopifyForm, Shopify, ShopifyProducts),
    Connection.OTHER: Platform(_("Other shop"), OtherShopForm),
}


def connector_for(connection: Connection, *, deadline: float | None = None) -> Connector:
    """The deadline is for all its calls together, on the monotonic clock."""
    if connector := PLATFORMS[connection.platform].connector:
        return connector(connection, Transport(deadline))
    raise ValueError("This shop can only be heard, not asked.")


def product_reader_for(connection: Connection, *, deadline: float | None = None) -> ProductReader:
    if reader := PLATFORMS[connection.platform].products:
        return reader(connection, Transport(deadline))
    raise ValueError("This shop's products cannot be read.")
