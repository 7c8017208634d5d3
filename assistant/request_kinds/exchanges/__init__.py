"""Exchanges for another variant: a change to the line before shipping, and a voucher after."""

from assistant.request_kinds.exchanges import granting, kind  # Importing registers them.
