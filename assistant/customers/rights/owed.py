"""What an erasure does with open business. It forgives no debt: a withdrawal stays before staff."""

from django.db.models import QuerySet

from assistant.conversations.withdrawals import mark_handled, order_of
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.names import Names
from assistant.gate.requests import lock_request, save_change
from assistant.models import ERASED, Event, Request, Withdrawal
from assistant.tools.kinds import kind_of
from orders.actors import Actor


def cancel_requests(requests: QuerySet[Request], *, actor: Actor) -> int:
    """Also one that is with another system. If that answers that it was done, the request will say so."""
    still_open = list(requests.order_by("pk"))
    for request in map(lock_request, still_open):
        is_a_card, request.state = request.state == Request.State.PROPOSED, Request.State.CANCELLED
        save_change(request, Event.REQUEST_CANCELLED, actor=actor, cause="erased")
        if is_a_card:  # The customer never declined it.
            kind_of(request).on_abandoned(request)
        request.withdrawals.filter(is_possible=False, handled_at=None).update(request=None)
    return len(still_open)


def erase_withdrawals(holdings: Holdings, *, actor: Actor) -> None:
    """One that waits keeps its order and its items, until `mark_handled` erases them."""
    assert holdings.customer
    if holdings.customer.is_trial:
        for withdrawal in holdings.waiting_withdrawals:
            mark_handled(withdrawal, actor=actor)
    locking = Withdrawal.objects.select_for_update(no_key=True).order_by("pk")
    for withdrawal in locking.filter(pk__in=holdings.withdrawals.values("pk")):
        if withdrawal.is_waiting:
            _keep_what_is_owed(withdrawal, Names(holdings.email, holdings.customer.name))
        else:
            withdrawal.erase_terms()
        withdrawal.customer_id = withdrawal.customer_id or holdings.customer.pk
        withdrawal.name = withdrawal.email = ERASED
        withdrawal.save()


def _keep_what_is_owed(withdrawal: Withdrawal, names: Names) -> None:
    if order := order_of(withdrawal):  # It may have been found by the address, which is about to go.
        withdrawal.order, withdrawal.customer_id = order, order.customer_id
        withdrawal.order_number = order.number
        for line in order.lines.all() if withdrawal.request_id else ():
            withdrawal.items = withdrawal.items.replace(line.name, line.title)  # Options can be personal.
    for each in (names, Names(withdrawal.email, withdrawal.name)):
        withdrawal.items = each.pattern.sub(ERASED, withdrawal.items)
        withdrawal.order_number = each.pattern.sub(ERASED, withdrawal.order_number)[:100]
