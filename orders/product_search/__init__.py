"""Finds the products that a customer's question is about."""
