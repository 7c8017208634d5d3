"""What a customer has not read yet."""

from collections import Counter
from datetime import timedelta
from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet
from django.utils import timezone

from assistant.models import Catch, Conversation, Entry, Event

RECENT = timedelta(days=30)
RECENT_CONVERSATIONS = 10
_TOLD = (Event.STAFF_REPLIED, Event.MODEL_REPLIED, Event.CARD_SENT, Event.REQUEST_FAILED)
_NEWS = Q(event__in=_TOLD) | Q(actor_kind="staff", request_id__isnull=False)


def recent(conversations: QuerySet[Conversation]) -> QuerySet[Conversation]:
    return conversations.exclude(first_message=None).filter(active_at__gt=timezone.now() - RECENT)


def unread_in(conversations: QuerySet[Conversation]) -> Counter[Conversation]:
    """Replies and decisions, by conversation, the one with the latest first."""
    latest = recent(conversations).order_by("-active_at")[:RECENT_CONVERSATIONS]
    by_chain = {each.chain_key: each for each in latest}
    if not by_chain:
        return Counter()
    unseen = (Q(chain_id=key, position__gt=each.seen_position) for key, each in by_chain.items())
    news = Entry.objects.filter(reduce(or_, unseen), _NEWS | Q(event=Event.TAKEN_BACK)).order_by("-id")
    unread, taken_back = Counter[Conversation](), set[tuple[str, int]]()
    for key, position, event, data in news.values_list("chain_id", "position", "event", "data"):
        if event == Event.TAKEN_BACK:
            taken_back |= {(key, each) for each in data["positions"]}
        elif not (data.get("tools") or data.get("catch") == Catch.WITHHELD or (key, position) in taken_back):
            unread[by_chain[key]] += 1
    return unread
