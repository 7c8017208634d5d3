"""The one gate: every tool call passes here, and so does every confirmation and decision of a request."""

from assistant.gate import stale_cards  # noqa: F401 (Importing registers its tool.)
from assistant.gate.calls import MAX_CALLS, call_tool, only_reads
from assistant.gate.confirmations import InvalidRemedy, cancel, confirm, expire_proposals
from assistant.gate.customer_returns import InvalidPick, Pick, correct, start_return
from assistant.gate.decisions import InvalidDecision, approve, current_terms, mark_done, reduce, refuse
from assistant.gate.requests import Conflict, refresh_order_of
from assistant.gate.sending import doubt_the_unsent, escalate_unanswered
from assistant.gate.sent_cards import send_card
from assistant.gate.staff_returns import StaffReturn, confirmed_returns
from assistant.gate.supervision import most_without_supervisor, needs_supervisor, those_needing_supervisor
from assistant.gate.withdrawals import return_for_withdrawal

__all__ = [
    "MAX_CALLS",
    "Conflict",
    "InvalidDecision",
    "InvalidPick",
    "InvalidRemedy",
    "Pick",
    "StaffReturn",
    "approve",
    "call_tool",
    "cancel",
    "confirm",
    "confirmed_returns",
    "correct",
    "current_terms",
    "doubt_the_unsent",
    "escalate_unanswered",
    "expire_proposals",
    "mark_done",
    "most_without_supervisor",
    "needs_supervisor",
    "only_reads",
    "reduce",
    "refresh_order_of",
    "refuse",
    "return_for_withdrawal",
    "send_card",
    "start_return",
    "those_needing_supervisor",
]
