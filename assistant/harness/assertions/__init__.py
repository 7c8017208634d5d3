"""Checks what a language model's reply asserts of grants, amounts, delivery dates and transfers."""
