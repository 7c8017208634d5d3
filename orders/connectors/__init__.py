"""Reads orders from a shop's own API, and creates store credit there."""
