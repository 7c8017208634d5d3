"""The connector of each platform. A new one is listed here."""

from collections.abc import Callable

from orders.connectors.interface import Connector
from orders.connectors.shopify.connector import Shopify
from orders.connectors.transport import Transport
from orders.connectors.woocommerce.connector import WooCommerce
from orders.models import Connection

_CONNECTORS: dict[str, Callable[[Connection, Transport], Connector]] = {
    Connection.Platform.WOOCOMMERCE: WooCommerce,
    Connection.Platform.SHOPIFY: Shopify,
}


def connector_for(connection: Connection, *, deadline: float | None = None) -> Connector:
    """The deadline is for all its calls together, on the monotonic clock."""
    return _CONNECTORS[connection.platform](connection, Transport(deadline))
