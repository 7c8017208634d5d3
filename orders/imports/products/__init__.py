"""Reads files of products: Comptoir's own columns, and Shopify's and WooCommerce's exports."""
