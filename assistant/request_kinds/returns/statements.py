"""When the customer asked for a return. That is what deadlines count to, however long the rest takes."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from assistant.gate.corrections import SAME_EXCHANGE, TIME_TO_TICK
from assistant.models import Entry, Event, Request, Withdrawal
from assistant.tools.declaration import Caller
from assistant.tools.kinds import is_withdrawal
from orders.models import Order, Reason

MOST_MESSAGES = 20
STATEMENT_LIFETIME = timedelta(days=30)


def statement_time(caller: Caller, order: Order, reason: str, quantities: Mapping[int, int]) -> datetime:
    if caller.request:
        return caller.request.asked_at
    if caller.stated_at:
        return caller.stated_at
    earlier = _earlier_withdrawals(caller, order, quantities) if reason == Reason.CHANGED_MIND else ()
    card = caller.corrected
    if card and not _adds_to(card, reason, quantities):
        return min([card.asked_at, *earlier])
    return min([_start_of_exchange(caller), *earlier])


def _adds_to(card: Request, reason: str, quantities: Mapping[int, int]) -> bool:
    return not _covers(card, quantities) or (reason == Reason.CHANGED_MIND and not is_withdrawal(card))


def _covers(card: Request, quantities: Mapping[int, int]) -> bool:
    return all(card.quantities.get(line, 0) >= count for line, count in quantities.items())


def _start_of_exchange(caller: Caller) -> datetime:
    """Code cannot tell which message was the statement, so the customer has the benefit of the first."""
    if not (caller.conversation and caller.message_id):
        return timezone.now()
    sent = (Event.MESSAGE_RECEIVED, Event.FILE_ATTACHED)
    messages = caller.conversation.entries.filter(event__in=sent, pk__lte=caller.message_id)
    start, *before = messages.reverse().values_list("at", flat=True)[:MOST_MESSAGES]
    if caller.corrected and timezone.now() - start > TIME_TO_TICK:
        return timezone.now()  # An old message cannot have said what is being added to its card.
    for sent_at in before:
        if start - sent_at > SAME_EXCHANGE:
            break
        start = sent_at
    return start


def _earlier_withdrawals(caller: Caller, order: Order, quantities: Mapping[int, int]) -> Iterator[datetime]:
    """On the page, for the whole order; or in a chat, on a card that was then left open."""
    since = timezone.now() - STATEMENT_LIFETIME
    for stated in Withdrawal.about(order):
        if not stated.items and stated.stated_at >= since:
            yield stated.stated_at
    is_unanswered = Q(state__in=[Request.State.PROPOSED, Request.State.EXPIRED]) | Q(
        withdrawals__is_possible=True, withdrawals__handled_at=None
    )
    for card in order.requests.filter(is_unanswered, customer=caller.customer, asked_at__gte=since):
        is_covered = is_withdrawal(card) and _covers(card, quantities)
        if is_covered and not (card.expires_at <= timezone.now() and was_only_sent(card)):
            yield card.asked_at


def was_only_sent(card: Request) -> bool:
    """An outside application proposed it, and the customer has not asked for it since."""
    shown = Entry.objects.filter(request_id=card.pk, event__in=(Event.CARD_SENT, Event.REQUEST_SHOWN))
    return shown.order_by("pk").values_list("event", flat=True).last() == Event.CARD_SENT
