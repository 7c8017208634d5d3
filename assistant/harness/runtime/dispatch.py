"""A signal or a task only wakes a thread. Which turn that thread runs is decided here, from the database."""

import logging

from django.db import connection
from django.db.models import Exists, OuterRef

from assistant.harness.runtime import leases
from assistant.harness.runtime.shares import DueTurn, Places
from assistant.harness.runtime.sweeper import invented_past
from assistant.harness.runtime.turns import run_due_turn
from orders.models import Order

logger = logging.getLogger(__name__)

places = Places()


def run_next_turn() -> bool:
    """True if another thread should be woken, since a turn may have been waiting for this one's place."""
    try:
        turn = places.take(_due_turns())
    except Exception:
        logger.exception("Due turns could not be read; the sweeper will look again")
        turn = None
    if turn is None:
        connection.close()
        return False
    has_run = False
    try:
        # Whoever has won a race for it since is alive, however long their claim took.
        has_run = run_due_turn(turn.conversation_id, may_reclaim=turn.has_holder)
    finally:
        is_awaited = places.give_back(turn, has_run=has_run)
    return is_awaited


def _due_turns() -> list[DueTurn]:
    """Anyone can prove a new mailbox, so a guest who did stays a guest here until it has an order."""
    any_order = Exists(Order.objects.filter(customer=OuterRef("customer")))
    fields = ("pk", "due_at", "lease_token", "network", "customer", "guest")
    rows = leases.claimable().values_list(*fields, any_order, "attempts", "lease_until")
    due = [
        DueTurn(
            pk, due_at, tuple(run), customer or guest, network, bool(guest) and not has_orders, bool(token)
        )
        for pk, due_at, token, network, customer, guest, has_orders, *run in rows
        if not invented_past.includes(due_at)
    ]
    abandoned = leases.abandoned([each.conversation_id for each in due if each.has_holder])
    return [each for each in due if not each.has_holder or each.conversation_id in abandoned]
