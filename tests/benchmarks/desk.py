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
WAITING, ANSWERED, SNOOZED, URGENT = 0.06, 0.03, 0.03, 0.005
COMMON, RARE = 0.3, 0.015


def arrange():
    """Call it on the copies, whose originals are too few for a rare topic. It writes no log."""
    chance, now = random.Random(7), timezone.now()
    team = [*User.objects.filter(username__in=["admin", "agent"]).order_by("pk"), None]
    ids = list(Conversation.objects.order_by("pk").values_list("pk", flat=True))

    def some(share, among=ids):
        return Conversation.objects.filter(pk__in=chance.sample(among, round(share * len(ids))))

    cleared = dict.fromkeys(
        ["waiting_since", "reply_by", "assignee", "snoozed_at", "snoozed_until", "urgent_by"]
    )
    Conversation.objects.exclude(handover="").update(handover="", urgency="", **cleared)
    for share, state in [
        (WAITING, {"waiting_since": F("active_at"), "reply_by": F("active_at") + timedelta(days=1)}),
        (ANSWERED, {}),
        (SNOOZED, {"snoozed_at": now, "snoozed_until": F("active_at") + timedelta(days=14)}),
    ]:
        for assignee in team:
            free = list(Conversation.objects.filter(handover="").order_by("pk").values_list("pk", flat=True))
            some(share / len(team), free).update(
                handover=Handover.ASKED, assignee=assignee, closed_at=None, **state
            )
    waiting = list(
        Conversation.objects.exclude(waiting_since=None).order_by("pk").values_list("pk", flat=True)
    )
    some(URGENT, waiting).update(urgency=Urgency.COMPLAINT, urgent_by=F("active_at") + timedelta(hours=2))
    Conversation.objects.filter(topic=RARE_TOPIC).update(topic=Topic.OTHER)
    for share, topic, name in [(COMMON, COMMON_TOPIC, COMMON_TAG), (RARE, RARE_TOPIC, RARE_TAG)]:
        some(share).update(topic=topic)
        Tag.objects.create(name=name).conversations.set(some(share).values_list("pk", flat=True))


def lists():
    """Each tab, then each filter on the queue and on the whole, by its label."""
    tags = dict(Tag.objects.values_list("name", "pk"))
    filters = {
        "common topic": f"topic={COMMON_TOPIC}",
        "rare topic": f"topic={RARE_TOPIC}",
        "common tag": f"tag={tags[COMMON_TAG]}",
        "rare tag": f"tag={tags[RARE_TAG]}",
        "nobody's": "assignee=nobody",
        "all filters": f"topic={COMMON_TOPIC}&tag={tags[COMMON_TAG]}&assignee=me",
    }
    tabs = {tab: f"?tab={tab}" for tab in ("waiting", "mine", "snoozed", "all")}
    return tabs | {
        f"{tab}, {name}": f"?tab={tab}&{query}"
        for tab in ("waiting", "all")
        for name, query in filters.items()
    }
