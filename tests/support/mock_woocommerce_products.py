"""The products of the mock WooCommerce shop, and the settings that say what their prices mean."""

import html

from tests.support.mock_shop import Reply


class WooCommerceProducts:
    """Part of `MockWooCommerce`."""

    prices_include_tax = lists_all_variations = True

    def add_product(self, title, *variants, **fields):
        """Variants are (SKU, options by name, price, stock), where a stock of None is not managed."""
        is_simple = len(variants) == 1 and not variants[0][1]
        own = {"name": html.escape(title, quote=False), "type": "simple" if is_simple else "variable"}
        product = self._add(*(variants[0] if is_simple else ("", {}, "", None)), own | fields)
        for each in () if is_simple else variants:
            name = f"{own['name']} - {', '.join(each[1].values())}"
            self._add(*each, {"name": name, "type": "variation", "parent_id": product["id"]})
        return product

    def add_variations(self, name, stocks, price="50.00", **fields):
        """A variable product's variations, by size. `stocks` gives each size's units."""
        sizes = [(f"{name.upper()}-{size}", {"Size": size}, price, units) for size, units in stocks.items()]
        variations = self._variations_of(self.add_product(name, *sizes))
        for each in variations:
            each.update(fields)
        return dict(zip(stocks, variations, strict=True))

    def set_stock(self, sku, stock):
        node = next(each for each in self.products.values() if each["sku"] == sku)
        node.update(stock_quantity=stock, stock_status="instock" if stock > 0 else "outofstock")

    def unpublish(self, product):
        product["status"] = "draft"

    def delete_product(self, product):
        for each in (product, *self._variations_of(product)):
            del self.products[each["id"]]

    def answer_on_products(self, call):
        """None for any other route."""
        nodes = self.products.values()
        match call.method, call.path.split("/")[4:]:
            case "GET", ["products"]:
                listed = (each for each in nodes if call.query.get("status") in (None, each["status"]))
                return _listed([self._shown(each) for each in listed if not each["parent_id"]], call.query)
            case "GET", ["products", product_id] if int(product_id) in self.products:
                return Reply(200, _with_fields(self._shown(self.products[int(product_id)]), call.query))
            case "GET", ["products", _]:
                return Reply(404, {"code": "woocommerce_rest_product_invalid_id"})
            case "GET", ["products", product_id, "variations"]:
                return _listed(
                    list(map(self._shown, self._variations_of({"id": int(product_id)}))), call.query
                )
            case "GET", ["variations"] if self.lists_all_variations:
                return _listed([self._shown(each) for each in nodes if each["parent_id"]], call.query)
            case "GET", ["settings", "general", "woocommerce_calc_taxes"]:
                return Reply(200, {"value": "yes"})
            case "GET", ["settings", "general", "woocommerce_default_country"]:
                return Reply(200, {"value": "FR"})
            case "GET", ["settings", "tax", "woocommerce_prices_include_tax"]:
                return Reply(200, {"value": "yes" if self.prices_include_tax else "no"})
            case "GET", ["taxes"]:
                rates = [("DE", "standard", "19"), ("FR", "standard", "20"), ("FR", "reduced-rate", "5.5")]
                rest = {
                    "state": "",
                    "priority": 1,
                    "compound": False,
                    "order": 0,
                    "postcodes": [],
                    "cities": [],
                }
                return Reply(200, [{"country": a, "class": b, "rate": c, **rest} for a, b, c in rates])
        return None

    def _add(self, sku, options, price, stock, fields):
        node_id = next(self._ids)
        self.products[node_id] = {
            "id": node_id,
            "parent_id": 0,
            "status": "publish",
            "catalog_visibility": "visible",
            "permalink": f"https://shop.example/?p={node_id}",
            "sku": sku,
            "price": price,
            "tax_status": "taxable",
            "tax_class": "",
            "manage_stock": stock is not None,
            "stock_quantity": stock,
            "stock_status": "instock" if stock is None or stock > 0 else "outofstock",
            "attributes": [
                {"name": name, "slug": name.lower(), "option": value} for name, value in options.items()
            ],
            **{name: [] for name in ("categories", "tags", "brands")},
        } | fields
        return self.products[node_id]

    def _variations_of(self, product):
        return [each for each in self.products.values() if each["parent_id"] == product["id"]]

    def _shown(self, node):
        """A variation shows its parent's SKU if it has none, and its parent's stock if it counts none."""
        if not (parent := self.products.get(node["parent_id"])):
            return node | {"variations": [each["id"] for each in self._variations_of(node)]}
        if parent["manage_stock"] and not node["manage_stock"]:
            node = node | {"manage_stock": "parent", "stock_quantity": parent["stock_quantity"]}
        return node | {"sku": node["sku"] or parent["sku"]}


def _with_fields(node, query):
    return {name: node[name] for name in query.get("_fields", ",".join(node)).split(",") if name in node}


def _listed(nodes, query):
    start, size = int(query.get("offset", 0)), int(query.get("per_page", 10))
    if size > 100:
        return Reply(400, {"code": "rest_invalid_param"})
    found = [
        each for each in nodes if "include" not in query or str(each["id"]) in query["include"].split(",")
    ]
    found.sort(key=lambda node: node["id"], reverse=query.get("order") != "asc")
    return Reply(
        200, [_with_fields(each, query) for each in found[start : start + size]], {"X-WP-Total": len(found)}
    )
