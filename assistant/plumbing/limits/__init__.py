"""Limits on how much one customer, address or login can ask for, shared between processes."""

from assistant.plumbing.limits.keys import network_key
from assistant.plumbing.limits.rates import (
    LimitReached,
    count_card,
    count_code,
    count_conversation,
    count_download,
    count_guest,
    count_guest_message,
    count_login,
    count_message,
    count_refused_token,
    count_second_factor,
    count_shop_lookup,
    count_suggestion,
    count_token_proposal,
    count_token_request,
    count_withdrawal,
    forget_codes,
    forget_lapsed,
    forgive_login,
    forgive_second_factor,
)
