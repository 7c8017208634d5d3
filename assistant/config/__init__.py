"""Settings, routes and the entry points that start the product."""
