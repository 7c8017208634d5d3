"""Reads a Shopify store's products. A page brings each one's first variants, and the rest are asked for."""

from typing import Any

from django.utils.translation import gettext as _

from orders.actions.products import MOST_VARIANTS, ProductRecord, VariantRecord, tags_of, web_address
from orders.connectors.errors import ShopError, expecting_documented_answers
from orders.connectors.interface import Cursor, currency_code, plain_id
from orders.connectors.product_reading import ProductPage, cents_of, options_of, sku_of, title_of
from orders.connectors.shopify.client import AccessDenied, Client
from orders.connectors.shopify.nodes import Node, next_page
from orders.connectors.transport import Transport
from orders.imports.products.shopify import NO_OPTION
from orders.models import Connection

_FIELDS = """
fragment product on Product {
  legacyResourceId title status productType vendor tags publishedAt onlineStoreUrl
}
fragment variants on ProductVariantConnection {
  nodes {
    legacyResourceId sku price availableForSale inventoryQuantity sellableOnlineQuantity
    selectedOptions { name value }
    inventoryItem { tracked }
  }
  pageInfo { hasNextPage endCursor }
}
"""
# Each costs under the 1,000 points that one query may.
PRODUCTS = (
    """
query Products($after: String) {
  shop { currencyCode }
  products(first: 20, after: $after, sortKey: ID, query: "status:active") {
    nodes { ...product variants(first: 15) { ...variants } }
    pageInfo { hasNextPage endCursor }
  }
}
"""
    + _FIELDS
)
PRODUCT = (
    """
query Product($id: ID!, $after: String) {
  shop { currencyCode }
  product(id: $id) { ...product variants(first: 250, after: $after) { ...variants } }
}
"""
    + _FIELDS
)


def no_products_warning() -> str:
    return _("Without the scope read_products, no product is read.")


class ShopifyProducts:
    def __init__(self, connection: Connection, transport: Transport) -> None:
        self._client = Client(connection, transport)

    @expecting_documented_answers()
    def page(self, cursor: Cursor) -> ProductPage:
        data = self._data(PRODUCTS, after=cursor.get("after"))
        records = (self._record(node, data["shop"]) for node in data["products"]["nodes"])
        after = data["products"]["nodes"] and next_page(data["products"])
        return ProductPage(list(filter(None, records)), {"after": after} if after else None)

    @expecting_documented_answers()
    def product(self, key: str) -> ProductRecord | None:
        data = self._data(PRODUCT, id=_global_id(key))
        return self._record(data["product"], data["shop"]) if data["product"] else None

    def _data(self, document: str, **variables: Any) -> Any:
        try:
            return self._client.data(document, **variables)
        except AccessDenied:
            raise ShopError(no_products_warning()) from None

    def _record(self, node: Node, shop: Node) -> ProductRecord | None:
        # A store behind a password gives no address, even for what it has published.
        if node["status"] != "ACTIVE" or not (node["onlineStoreUrl"] or node["publishedAt"]):
            return None
        key, currency = plain_id(node["legacyResourceId"]), currency_code(shop["currencyCode"])
        nodes, after = list(node["variants"]["nodes"]), next_page(node["variants"])
        while after and len(nodes) < MOST_VARIANTS:
            if not (more := self._data(PRODUCT, id=_global_id(key), after=after)["product"]):
                return None
            nodes += more["variants"]["nodes"]
            after = more["variants"]["nodes"] and next_page(more["variants"])
        url = web_address(node["onlineStoreUrl"] or "")
        variants = list(filter(None, (_variant(each, currency, url) for each in nodes)))
        tags = tags_of([node["productType"], node["vendor"], *node["tags"]])
        return ProductRecord(key, title_of(node["title"]), variants, tags)


def _global_id(key: str) -> str:
    return f"gid://shopify/Product/{plain_id(key)}"


def _variant(node: Node, currency: str, url: str) -> VariantRecord | None:
    if (cents := cents_of(node["price"], currency)) is None:
        return None
    is_tracked, stock = node["inventoryItem"]["tracked"], None
    if not node["availableForSale"]:
        stock = 0
    elif is_tracked and node["inventoryQuantity"] is not None:
        # The total also counts locations that send no online order.
        stock = min(int(node["inventoryQuantity"]), int(node["sellableOnlineQuantity"]))
    pairs = ((each["name"], each["value"]) for each in node["selectedOptions"] if each["value"] != NO_OPTION)
    shop_id = plain_id(node["legacyResourceId"])
    return VariantRecord(
        sku_of(node["sku"]),
        cents,
        currency,
        options_of(pairs),
        stock,
        not is_tracked,
        shop_id=shop_id,
        url=url,
    )
