"""The one gate: every tool call passes here, and so does every confirmation and decision of a request."""

from assistant.gate import stale_cards  # Importing registers its tool.
from assistant.gate.calls import MAX_CALLS, call_tool, only_reads
from assistant.gate.confirmations import cancel, confirm, expire_proposals
from assistant.gate.corrections import correct, start
from assistant.gate.decisions import InvalidDecision, approve, current_terms, mark_done, reduce, refuse
from assistant.gate.requests import Conflict, refresh_order_of
from assistant.gate.sending import doubt_the_unsent, escalate_unanswered
from assistant.gate.sent_cards import send_card
from assistant.gate.supervision import most_without_supervisor, needs_supervisor, those_needing_supervisor
from assistant.gate.tasks import finish_task, give_up_task
from assistant.tools.editors import InvalidChoice
