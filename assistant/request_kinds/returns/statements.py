"""When the customer asked for a return. That is what deadlines count to, however long the rest takes."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from assistant.conversations.withdrawn_goods import STATEMENT_LIFETIME, withdrawals_covering
from assistant.gate.corrections import SAME_EXCHANGE, TIME_TO_TICK
from assistant.gate.origins import is_unasked
from assistant.models import Entry, Event, Request, Withdrawal
from assistant.tools.declaration import Caller
from assistant.tools.kinds import is_withdrawal
from orders.models import Order, Reason, Voucher

MOST_MESSAGES = 20


def statement_time(caller: Caller, order: Order, reason: str, quantities: Mapping[int, int]) -> datetime:
    if caller.request:
        return caller.request.asked_at
    if caller.stated_at:
        return caller.stated_at
    is_change_of_mind = reason == Reason.CHANGED_MIND
    if caller.is_staff:  # They have pointed to no message, and code must not guess one.
        on_record = withdrawals_covering(order, quantities) if is_change_of_mind else []
        return max((each.stated_at for each in on_record), default=timezone.now())
    earlier = _earlier_withdrawals(caller, order, quantities) if is_change_of_mind else ()
    card = caller.corrected
    if card and not _adds_to(card, reason, quantities):
        return min([card.asked_at, *earlier])
    if card and card.is_from_staff:  # No message of theirs is known to have said what they add.
        return min([timezone.now(), *earlier])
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
    """On the page, for the whole order; or in a chat, on a card that was left open or that staff undid."""
    since = timezone.now() - STATEMENT_LIFETIME
    for stated in Withdrawal.about(order):
        if not stated.items and stated.stated_at >= since:
            yield stated.stated_at
    on_record = withdrawals_covering(order, quantities)
    if on_record and all(each.stated_at >= since and _was_undone(each.request) for each in on_record):
        yield max(each.stated_at for each in on_record)
    is_unanswered = Q(state__in=[Request.State.PROPOSED, Request.State.EXPIRED]) | Q(
        withdrawals__is_possible=True, withdrawals__handled_at=None
    )
    for card in order.requests.filter(is_unanswered, customer=caller.customer, asked_at__gte=since):
        is_covered = is_withdrawal(card) and _covers(card, quantities) and not is_unasked(card)
        if is_covered and not (card.expires_at <= timezone.now() and was_only_sent(card)):
            yield card.asked_at


def _was_undone(request: Request | None) -> bool:
    """By staff, after which a second try goes to a person. A customer who let it lapse starts afresh."""
    if request and request.voucher:
        return request.voucher.state == Voucher.State.CANCELLED
    return bool(request and request.state == Request.State.REFUSED)


def was_only_sent(card: Request) -> bool:
    """An outside application proposed it, and the customer has not asked for it since."""
    shown = Entry.objects.filter(request_id=card.pk, event__in=(Event.CARD_SENT, Event.REQUEST_SHOWN))
    return shown.order_by("pk").values_list("event", flat=True).last() == Event.CARD_SENT
