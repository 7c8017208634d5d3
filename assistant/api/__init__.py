"""The JSON API. It calls the same actions as the pages do."""
