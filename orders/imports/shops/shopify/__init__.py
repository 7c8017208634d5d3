"""Shopify's export: one row for each item, with the order's figures on the first."""

from orders.imports.shops.shopify.export import read_orders
