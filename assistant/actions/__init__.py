"""Writes to conversations and settings. Pages, the API, tools and the admin all call these."""
