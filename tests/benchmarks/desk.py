"""Spreads a played week's conversations over a team, as a shop that works in the inbox would have them."""

import random
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import F
from django.utils import timezone

from assistant.models import Conversation, Handover, Tag, Topic, Urgency

COMMON_TOPIC, RARE_TOPIC = Topic.DELIVERY, Topic.DISCOUNT
COMMON_TAG, RARE_TAG = "Carrier", "Press"
# Shares of all the week's conversations.
WAITING, ANSWERED, SNOOZED, URGENT, COMMON = 0.06, 0.03, 0.03, 0.005, 0.35
# As many in both shops: each then draws a full page, and the larger has ten times as much to pass over.
RARE = 30


def arrange():
    """Call it on the copies, whose originals are too few for a rare topic. It writes no log."""
    chance, now, rows = random.Random(7), timezone.now(), Conversation.objects
    reader, colleague = (User.objects.get(username=name) for name in ("admin", "agent"))
    total = rows.count()

    def some(count, among):
        ids = list(among.order_by("pk").values_list("pk", flat=True))
        return rows.filter(pk__in=chance.sample(ids, round(count)))

    cleared = ["waiting_since", "reply_by", "urgent_by", "assignee", "snoozed_at", "snoozed_until"]
    rows.exclude(handover="").update(handover="", urgency="", **dict.fromkeys(cleared))
    for share, state in [
        (WAITING, {"waiting_since": F("active_at"), "reply_by": F("active_at") + timedelta(days=1)}),
        (ANSWERED, {}),
        (SNOOZED, {"snoozed_at": now, "snoozed_until": F("active_at") + timedelta(days=14)}),
    ]:
        for assignee in (reader, colleague, None):
            chosen = some(share * total / 3, rows.filter(handover=""))
            chosen.update(handover=Handover.ASKED, assignee=assignee, closed_at=None, **state)
    waiting, soon = rows.exclude(waiting_since=None), F("active_at") + timedelta(hours=2)
    some(URGENT * total, waiting).update(urgency=Urgency.COMPLAINT, urgent_by=soon)
    rows.filter(topic=RARE_TOPIC).update(topic=Topic.OTHER)
    for chosen, topic, name in [
        (some(COMMON * total, rows), COMMON_TOPIC, COMMON_TAG),
        (some(RARE, waiting.filter(assignee=reader)), RARE_TOPIC, RARE_TAG),
    ]:
        chosen.update(topic=topic)
        Tag.objects.create(name=name).conversations.set(chosen.values_list("pk", flat=True))


def lists():
    """Each tab, then each filter on the queue and on the whole, by its label."""
    tags = dict(Tag.objects.values_list("name", "pk"))
    filters = {
        "common topic": f"topic={COMMON_TOPIC}",
        "rare topic": f"topic={RARE_TOPIC}",
        "common tag": f"tag={tags[COMMON_TAG]}",
        "rare tag": f"tag={tags[RARE_TAG]}",
        "nobody's": "assignee=nobody",
        "all filters": f"topic={RARE_TOPIC}&tag={tags[RARE_TAG]}&assignee=me",
    }
    queries = {tab: f"?tab={tab}" for tab in ("waiting", "mine", "snoozed", "all")}
    for tab in ("waiting", "all"):
        queries |= {f"{tab}, {name}": f"?tab={tab}&{query}" for name, query in filters.items()}
    return queries
