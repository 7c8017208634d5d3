"""Measures the configured model: scripted customers talk to it in a scratch shop, and the records decide."""
