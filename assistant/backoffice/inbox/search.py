"""Finds conversations by their customer, an order, a voucher, or what people wrote in them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from uuid import UUID

from django.db.models import Q, QuerySet

from assistant.audit.finding.text_matching import folded
from assistant.models import Conversation, Entry, Event, Payload
from orders.models import Customer
from orders.references import of_customers_meant
from orders.search import MOST_WORDS, holding, one_of

# No index holds what was said, since erasure would have to reach it. So reading it is bounded.
SEARCHED_CONVERSATIONS = 2000
SEARCHED_MESSAGES = 30_000
SEARCHED_CHARACTERS = 4_000_000
_BATCH = 1000
_WRITTEN_BY_PEOPLE = (Event.MESSAGE_RECEIVED, Event.STAFF_REPLIED, Event.STAFF_NOTED)


def matching(conversations: QuerySet[Conversation], sought: str) -> QuerySet[Conversation]:
    """Names, addresses, orders and vouchers are found however old the conversation."""
    is_theirs = of_customers_named(sought) | of_customers_meant("customer", sought)
    return conversations.filter(is_theirs | Q(pk__in=_mentioning(conversations, sought)))


def of_customers_named(sought: str) -> Q:
    named = (holding(Customer, ["name", "email"], word) for word in sought.split()[:MOST_WORDS])
    return one_of("customer", Customer.objects.filter(*named).values_list("pk", flat=True))


def _mentioning(conversations: QuerySet[Conversation], sought: str) -> list[UUID]:
    """Read here and not by the database, which would match the keys and escapes of a payload's JSON."""
    words = re.sub(r"#(?=\w)", " ", folded(sought)).split()[:MOST_WORDS]
    latest = conversations.order_by("-active_at").values_list("pk", "customer__name")[:SEARCHED_CONVERSATIONS]
    ids, texts = {}, defaultdict(list)
    for conversation_id, name in latest:
        key = Conversation(pk=conversation_id).chain_key
        ids[key] = conversation_id
        texts[key].append(name or "")  # So that "zoe vase" finds Zoé's vase.
    room = SEARCHED_CHARACTERS
    for key, payload in _latest_messages(list(ids)):
        if (room := room - len(payload)) < 0:
            break
        texts[key].append(json.loads(payload).get("text", ""))
    searched = {key: folded("\n".join(said)) for key, said in texts.items()}
    return [ids[key] for key, text in searched.items() if words and all(word in text for word in words)]


def _latest_messages(chain_keys: list[str]) -> Iterator[tuple[str, str]]:
    """In batches, since for a join read through a cursor PostgreSQL would walk the whole log."""
    messages = Entry.objects.filter(chain_id__in=chain_keys, event__in=_WRITTEN_BY_PEOPLE)
    latest = list(messages.order_by("-id").values_list("pk", "chain_id")[:SEARCHED_MESSAGES])
    for start in range(0, len(latest), _BATCH):
        keys = dict(latest[start : start + _BATCH])
        for entry_id, text in Payload.objects.filter(pk__in=keys).order_by("-pk").values_list("pk", "text"):
            yield keys[entry_id], text
