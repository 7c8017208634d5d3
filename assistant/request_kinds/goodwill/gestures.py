"""A member of staff makes a goodwill gesture, and the customer gets its card."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from assistant.conversations.log import lock_conversation
from assistant.gate.decisions import grant_unasked
from assistant.gate.proposals import draft_request
from assistant.gate.requests import Conflict
from assistant.gate.sent_cards import bring_forward, quiet_conversation
from assistant.models import Conversation, Request, Rules
from assistant.request_kinds.goodwill.kind import TOOL
from assistant.tools import Caller, Refusal
from assistant.tools.kinds import KINDS
from orders.actions.customers import lock_customer
from orders.actions.vouchers import lock_order
from orders.actors import Actor
from orders.models import Order, Remedy

REMEDIES = (Remedy.REFUND, Remedy.STORE_CREDIT)


@transaction.atomic
def make_gesture(
    order: Order,
    cents: int,
    remedy: str,
    reason: str,
    *,
    staff: User,
    conversation: Conversation | None = None,
) -> Request:
    """With no `conversation`, its card goes to one that holds only such cards."""
    assert order.customer_id and remedy in REMEDIES
    customer, order = lock_customer(order.customer_id), lock_order(order.pk)
    conversation = lock_conversation(conversation) if conversation else quiet_conversation(customer)
    if customer.erased_at or conversation.erased_at:
        raise Conflict(_("This has been erased, so nothing was done."))
    caller = Caller(customer, Actor("staff", staff.pk), Rules.current(), conversation)
    arguments = {"order_number": f"{order.source}/{order.number}", "cents": cents}
    try:
        terms = KINDS[TOOL].assess(caller, **arguments)
    except Refusal:
        raise Conflict(_("That is more than is left of what was paid for this order.")) from None
    request = draft_request(caller, TOOL, arguments, terms)
    request.remedy = remedy
    request.review["reasons"] = list(terms.doubts)  # It is a person's doing, whatever else holds.
    grant_unasked(request, terms, reason, staff=staff)
    bring_forward(conversation)
    return request
