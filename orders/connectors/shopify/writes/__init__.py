"""Changes orders in Shopify. Each write has a module, with a `write` and a `find`."""
