"""Order files uploaded in the admin, previewed and then imported in the background."""
