"""The products of the mock Shopify store. Their variants are those that its writes take stock from."""

import itertools
from functools import partial

_IDS = itertools.count(8_000_000_001)


class ShopifyProducts:
    """Part of `MockShopify`."""

    def add_product(self, title, *variants, **fields):
        """Variants are (SKU, options by name, price, stock), where a stock of None is not tracked."""
        product_id = str(next(_IDS))
        product = {
            "legacyResourceId": product_id,
            "title": title,
            "status": "ACTIVE",
            "productType": "",
            "vendor": "",
            "tags": [],
            "publishedAt": "2026-01-01T00:00:00Z",
            "onlineStoreUrl": f"https://shop.example/products/{product_id}",
            "variants": [],
        } | fields
        for sku, options, price, stock in variants:
            pairs = (options or {"Title": "Default Title"}).items()
            more = {"selectedOptions": [{"name": name, "value": value} for name, value in pairs]}
            more["inventoryItem"] = {"tracked": stock is not None}
            name = " - ".join(filter(None, [title, " / ".join(options.values())]))
            product["variants"].append(self.add_variant(name, price, stock or 0, sku=sku or None, **more))
        self.products[product_id] = product
        return product

    def set_stock(self, sku, stock):
        """As a sale does, it leaves the product's own time alone."""
        next(each for each in self.variants.values() if each.get("sku") == sku)["inventoryQuantity"] = stock

    def unpublish(self, product):
        product.update(publishedAt=None, onlineStoreUrl=None)

    def delete_product(self, product):
        del self.products[product["legacyResourceId"]]

    def product_root(self, connection):
        """`connection(keyed nodes, first, after)` makes a page."""

        def variants(product, first, after=None, **_order):
            return connection(
                [(int(each["legacyResourceId"]), _shown(each)) for each in product["variants"]], first, after
            )

        def node(product):
            return product and product | {"variants": partial(variants, product)}

        def products(first, after=None, query="", **_order):
            self._require("read_products")
            listed = (
                each for each in self.products.values() if query in ("", f"status:{each['status'].lower()}")
            )
            return connection([(int(each["legacyResourceId"]), node(each)) for each in listed], first, after)

        def product(id):
            self._require("read_products")
            return node(self.products.get(id.rpartition("/")[2]))

        return {"products": products, "product": product}


def _shown(variant):
    stock = variant["inventoryQuantity"]
    is_sold = stock > 0 or variant["inventoryPolicy"] == "CONTINUE" or not variant["inventoryItem"]["tracked"]
    return {"availableForSale": is_sold, "sellableOnlineQuantity": max(stock, 0)} | variant
