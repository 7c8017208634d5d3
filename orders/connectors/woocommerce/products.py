"""Reads a WooCommerce shop's products. A variable one gives only the ids of its variations."""

import html
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

from orders.actions.products import MOST_VARIANTS, ProductRecord, VariantRecord, tags_of, web_address
from orders.connectors.errors import expecting_documented_answers
from orders.connectors.interface import Cursor, currency_code, plain_id
from orders.connectors.product_reading import ProductPage, cents_of, options_of, sku_of, title_of
from orders.connectors.transport import Transport
from orders.connectors.woocommerce.client import Client
from orders.connectors.woocommerce.tax_rates import tax_factors
from orders.imports.shops.woocommerce_rest import Node
from orders.models import Connection

PAGE_SIZE = 50
VARIATIONS_AT_ONCE = 100
_SHARED = (
    "id,status,permalink,sku,price,tax_status,tax_class,manage_stock,stock_quantity,stock_status,attributes"
)
_OF_PRODUCTS = {"_fields": f"{_SHARED},name,type,catalog_visibility,categories,tags,brands,variations"}
_OF_VARIATIONS = {"_fields": _SHARED, "per_page": VARIATIONS_AT_ONCE}
_NO_SUCH_PRODUCT = "woocommerce_rest_product_invalid_id"


class WooCommerceProducts:
    def __init__(self, connection: Connection, transport: Transport) -> None:
        self._client = Client(connection, transport)
        self._lists_all_variations = True  # Older versions list them only a product at a time.

    @expecting_documented_answers()
    def page(self, cursor: Cursor) -> ProductPage:
        """Pages are offsets, and overlap by one product: a deletion would else move an unread one back."""
        offset, last_id = cursor.get("offset", 0), cursor.get("last_id", 0)
        query = {
            "status": "publish",
            "orderby": "id",
            "order": "asc",
            "per_page": PAGE_SIZE,
            "offset": offset,
        }
        nodes = self._list("products", _OF_PRODUCTS | query)
        if offset and not (nodes and int(nodes[0]["id"]) <= last_id):
            return ProductPage([], {"offset": max(offset - PAGE_SIZE + 1, 0), "last_id": last_id})
        records = self._records([node for node in nodes if int(node["id"]) > last_id])
        if len(nodes) < PAGE_SIZE:
            return ProductPage(records, None)
        return ProductPage(
            records, {"offset": offset + len(nodes) - 1, "last_id": max(last_id, int(nodes[-1]["id"]))}
        )

    @expecting_documented_answers()
    def product(self, key: str) -> ProductRecord | None:
        answer = self._client.call(
            "GET", f"products/{plain_id(key)}", _OF_PRODUCTS, tolerated=_NO_SUCH_PRODUCT
        )
        return next(iter(self._records([answer.json()])), None) if answer.status == 200 else None

    @cached_property
    def _currency(self) -> str:
        return currency_code(self._client.call("GET", "data/currencies/current").json()["code"])

    @cached_property
    def _tax_factors(self) -> dict[str, Decimal]:
        return tax_factors(self._client)

    def _list(self, path: str, query: Node) -> list[Node]:
        nodes = self._client.call("GET", path, query).json()
        if not isinstance(nodes, list):
            raise TypeError("not a list")
        return nodes

    def _records(self, nodes: Sequence[Node]) -> list[ProductRecord]:
        on_sale = list(filter(_is_on_sale, nodes))
        variations, records = self._variations(on_sale), []
        for node in on_sale:
            sold = (
                [variations[each] for each in _ids(node) if each in variations] if _varies(node) else [node]
            )
            variants = (self._variant(each, node) for each in sold if each["status"] == "publish")
            title = title_of(html.unescape(node["name"]))
            records.append(
                ProductRecord(plain_id(node["id"]), title, list(filter(None, variants)), _tags(node))
            )
        return records

    def _variations(self, products: Sequence[Node]) -> dict[str, Node]:
        nodes: list[Node] = []
        for ids in _in_groups([each for product in products for each in _ids(product)]):
            if self._lists_all_variations:
                answer = self._client.call(
                    "GET", "variations", _OF_VARIATIONS | ids, tolerated="rest_no_route"
                )
                self._lists_all_variations = answer.status == 200
                nodes += answer.json() if self._lists_all_variations else []
        for product in () if self._lists_all_variations else products:
            for ids in _in_groups(_ids(product)):
                nodes += self._list(f"products/{plain_id(product['id'])}/variations", _OF_VARIATIONS | ids)
        return {plain_id(node["id"]): node for node in nodes}

    def _variant(self, node: Node, product: Node) -> VariantRecord | None:
        tax_class = product["tax_class"] if node["tax_class"] == "parent" else node["tax_class"]
        factors = self._tax_factors if product["tax_status"] == "taxable" else {}
        cents = cents_of(node["price"], self._currency, factors.get(tax_class or "standard", Decimal(1)))
        if cents is None:
            return None
        chosen = () if node is product else node["attributes"]
        counted, stock = product if node["manage_stock"] == "parent" else node, None
        if node["stock_status"] in ("outofstock", "onbackorder"):
            stock = 0
        elif counted["manage_stock"] and counted["stock_quantity"] is not None:
            stock = int(counted["stock_quantity"])
        return VariantRecord(
            sku_of(node["sku"]),
            cents,
            self._currency,
            options_of((html.unescape(each["name"]), html.unescape(each["option"])) for each in chosen),
            stock,
            # What is sold on another site is always "in stock" here.
            node["stock_status"] == "instock"
            and not counted["manage_stock"]
            and product["type"] != "external",
            shop_id=plain_id(node["id"]),
            url=web_address(node["permalink"] or ""),
        )


def _is_on_sale(node: Node) -> bool:
    return bool(
        node["status"] == "publish" and node["catalog_visibility"] != "hidden" and node["type"] != "grouped"
    )


def _varies(node: Node) -> bool:
    """Plugins add types of their own, such as "variable-subscription"."""
    return bool(node.get("variations")) or node["type"].startswith("variable")


def _ids(product: Node) -> list[str]:
    return list(map(plain_id, product.get("variations") or ()))[:MOST_VARIANTS]


def _in_groups(ids: Sequence[str]) -> list[Node]:
    starts = range(0, len(ids), VARIATIONS_AT_ONCE)
    return [{"include": ",".join(ids[start : start + VARIATIONS_AT_ONCE])} for start in starts]


def _tags(node: Node) -> str:
    terms = [each["name"] for name in ("categories", "brands", "tags") for each in node.get(name) or ()]
    fixed = (each for each in node["attributes"] if not (each.get("variation") and _varies(node)))
    return tags_of(map(html.unescape, [*terms, *(option for each in fixed for option in each["options"])]))
