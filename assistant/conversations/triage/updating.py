"""Keeps the stored matters in step with the log and the orders.

A message or a handoff only raises its conversation's `revision`, so triage can neither delay nor lose one.
Whoever is about to show a matter brings it up to date, and a job does so for the rest.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from datetime import timedelta
from functools import partial
from itertools import islice

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from assistant.conversations.taking_back import standing
from assistant.conversations.triage import verdicts
from assistant.conversations.triage.matters import EVENTS, present_matter
from assistant.conversations.triage.own_orders import UNSHIPPED, OwnOrders
from assistant.language.guided.shop_examples import Examples
from assistant.language.guided.subjects import Subject, subject_of
from assistant.models import Conversation, Entry, Example, Rules, Urgency
from assistant.models.conversations import BEFORE_SHIPPING, UNTRIAGED
from assistant.models.queue_order import WITH_STAFF
from assistant.plumbing import jobs, metrics
from orders.models import Order

logger = logging.getLogger(__name__)

JOB = "indexing.triage"
BATCH = 60
BATCHES_A_JOB = 10
ENTRIES_READ = 300  # Before the last message.


def bring_up_to_date(conversations: Iterable[Conversation]) -> None:
    """Work out and store the matter of those that are behind, and set it on the objects given.

    It classifies, so call it outside any transaction. Each `BATCH` of them costs the same few queries.
    """
    rest = iter(conversations)
    while batch := list(islice(rest, BATCH)):
        pressing = [each.pk for each in batch if each.urgency == Urgency.BEFORE_SHIPPING]
        too_late = set(_too_late().filter(pk__in=pressing).values_list("pk", flat=True)) if pressing else ()
        _triage([each for each in batch if not each.is_triaged or each.pk in too_late])


def as_it_was(conversation: Conversation, position: int) -> Conversation:
    """A copy, not to be saved, with the matter that was in hand at that position of its log."""
    then = copy(conversation)
    then.last_message_position, then.topic, then.stating_position = position, "", None
    log = [each for each in _logs_of([then])[then.chain_key] if each.position <= position]
    _work_out([then], {then.chain_key: log})
    return then


def catch_up(among: Q = WITH_STAFF) -> bool:
    """For a page: one query if all is well, and one batch at most. Returns whether there may be more."""
    changed = Conversation.objects.filter(UNTRIAGED, among).values("pk")
    behind = Conversation.objects.filter(pk__in=changed.union(_too_late().values("pk")))
    batch = list(behind.order_by("-handover", "-active_at")[:BATCH])  # Those with staff first.
    _triage(batch)
    return len(batch) == BATCH


def warm_up() -> None:
    """A process's first reading trains the classifier, which takes seconds."""
    _read({}, "Where is my parcel?")


@jobs.chore
def ask_if_behind() -> None:
    if Conversation.objects.filter(UNTRIAGED).exists() or _of_no_known_order().exists():
        jobs.enqueue(JOB, "all")


@jobs.job(JOB)
def _in_the_background(_subject: str) -> timedelta | None:
    if all(catch_up(Q()) for _batch in range(BATCHES_A_JOB)):
        return timedelta()
    _triage(list(_of_no_known_order()[:BATCH]))
    return None


def _too_late() -> QuerySet[Conversation]:
    """Urgent for an order that has since shipped, or been cancelled."""
    unshipped = Order.objects.filter(UNSHIPPED, pk=OuterRef("order"))
    return Conversation.objects.filter(BEFORE_SHIPPING, ~Exists(unshipped), order__isnull=False)


def _of_no_known_order() -> QuerySet[Conversation]:
    """Urgent for any of a customer's orders, which may all have shipped since."""
    return Conversation.objects.filter(BEFORE_SHIPPING, order=None, customer__isnull=False)


def _triage(batch: list[Conversation]) -> None:
    if batch:
        _work_out(batch, _logs_of(batch))
        _store(batch)


def _work_out(batch: list[Conversation], logs: dict[str, list[Entry]]) -> None:
    orders = OwnOrders.of_each(each.customer_id for each in batch)
    rules, read = Rules.current(), partial(_read, Example.intents())
    for each in batch:
        each.triaged_revision, own = each.revision, orders[each.customer_id]
        try:
            matter = present_matter(standing(logs[each.chain_key]), own, read)
            if each.erased_at:  # Its topic is still counted, and tells nothing of anybody.
                each.topic = each.topic or matter.topic
            else:
                verdicts.apply(matter, each, own, rules)
        except Exception:  # One odd log must not close the inbox.
            logger.exception("A conversation could not be triaged")
            metrics.count_error("triage")


def _read(examples: Examples, text: str) -> Subject:
    try:
        return subject_of(text, examples) if text else Subject()
    except Exception:  # The records still tell their part.
        logger.exception("A message could not be classified")
        metrics.count_error("triage")
        return Subject(is_stated=len(text.split()) > 4)


def _logs_of(conversations: list[Conversation]) -> dict[str, list[Entry]]:
    wanted = Q(pk__in=[])
    for each in conversations:
        wanted |= Q(chain_id=each.chain_key, position__gt=each.last_message_position - ENTRIES_READ)
    logs = defaultdict(list)
    # The events are picked here, or SQLite would follow their index through the whole log.
    for entry in Entry.objects.filter(wanted).select_related("payload").order_by("chain", "position"):
        if entry.event in EVENTS:
            logs[entry.chain_id].append(entry)
    return logs


@transaction.atomic
def _store(batch: list[Conversation]) -> None:
    """A row that is being written, or has been since it was read, stays behind for the next reader."""
    rows = Conversation.objects.filter(pk__in=[each.pk for each in batch])
    now = set(rows.select_for_update(no_key=True, skip_locked=True).values_list("pk", "revision"))
    unchanged = [each for each in batch if (each.pk, each.revision) in now]
    Conversation.objects.bulk_update(unchanged, [*verdicts.FIELDS, "triaged_revision"])
