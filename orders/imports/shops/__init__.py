"""Reads the exports of shop software, which state a total that their other figures must add up to."""
