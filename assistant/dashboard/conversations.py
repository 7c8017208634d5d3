"""Counts conversations. One that has changed is taken off its day and counted afresh."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from assistant.conversations import triage
from assistant.dashboard.episodes import COMING_BACK, EVENTS, Story, stories_in
from assistant.dashboard.gists import Matter, matters_of
from assistant.dashboard.reading import Row, rows_of
from assistant.dashboard.signs import signs_in, words_of
from assistant.dashboard.tally import Tally, topic_figure
from assistant.models import Conversation, Entry, Episode, Event, Gist, Outcome, Setback
from orders.actions import bulk
from orders.actions.bulk import among

PREFIX = "conversation:"
_NEWS = EVENTS | {Event.MATTER_CORRECTED}
_COUNTED = ("began_at", "outcome", "topic", "is_resolved_alone", "figures", "agents_figures")

Values = dict[str, Any]


def fallen_silent() -> QuerySet[Episode]:
    return Episode.objects.filter(open_until__lte=timezone.now())


def triage_ahead(after_id: int, most: int) -> None:
    """Those of the next batch of entries, so that they are not classified under the bookmark's lock."""
    keys = Entry.objects.filter(pk__gt=after_id).order_by("pk").values_list("chain_id", flat=True)[:most]
    ids = {key.removeprefix(PREFIX) for key in keys if key.startswith(PREFIX)}
    if ids:
        triage.warm_up()  # Earlier episodes are read under the lock, even if all of these are up to date.
    triage.bring_up_to_date(Conversation.objects.filter(pk__in=ids))


def count_conversations(rows: Sequence[Row], tally: Tally, *, most_silent: int) -> None:
    silent = fallen_silent().order_by("open_until").values_list("chain_key", flat=True)
    keys = _with_news(rows) | set(silent[:most_silent])
    if not keys:
        return
    owners = _take_back(keys, tally)
    episodes, setbacks = _read(keys, owners)
    bulk.insert(Episode, episodes)
    bulk.insert(Setback, setbacks)
    for episode in episodes:
        _count(episode, tally, 1)
    for setback in setbacks:
        tally.add(setback["at"], "failed", setback["cause"])
    if episodes:
        _mark_those_who_came_back(episodes, tally)


def _with_news(rows: Sequence[Row]) -> set[str]:
    """A conversation is always read to its end, so a later batch may bring nothing new of it."""
    told = (row for row in rows if row.event in _NEWS and row.chain_id.startswith(PREFIX))
    latest = {row.chain_id: row.position for row in sorted(told, key=attrgetter("position"))}
    read_to = dict(Episode.objects.filter(among("chain_key", latest)).values_list("chain_key", "read_to"))
    return {key for key, position in latest.items() if position > read_to.get(key, 0)}


def _take_back(keys: Collection[str], tally: Tally) -> dict[str, str]:
    """Returns whose they were, in case a guest's visit has been forgotten since."""
    episodes = Episode.objects.filter(among("chain_key", keys))
    setbacks = Setback.objects.filter(among("chain_key", keys))
    owners = {}
    for before in episodes.values("chain_key", "owner", *_COUNTED):
        _count(before, tally, -1)
        owners[before["chain_key"]] = before["owner"]
    for at, cause in setbacks.values_list("at", "cause"):
        tally.add(at, "failed", cause, count=-1)
    episodes.delete()
    setbacks.delete()
    return owners


def _read(keys: Collection[str], owners: Mapping[str, str]) -> tuple[list[Values], list[Values]]:
    """The episodes and their setbacks. It also saves each conversation's gist."""
    now, ids = timezone.now(), [key.removeprefix(PREFIX) for key in keys]
    gists = {each.chain_key: each for each in Gist.objects.filter(among("chain_key", keys))}
    entries = Entry.objects.filter(among("chain_id", keys)).order_by("chain_id", "position")
    # Sifted here, so that the database is not tempted by an index on the event.
    news = [row for row in rows_of(entries) if row.event in _NEWS]
    conversations = {each.chain_key: each for each in Conversation.objects.filter(pk__in=ids)}
    news = [row for row in news if row.chain_id in conversations]
    # Only those written in since `triage_ahead`. It waits for no lock.
    triage.bring_up_to_date(each for each in conversations.values() if not each.is_triaged)
    contents, episodes, setbacks = words_of(news), list[Values](), list[Values]()
    for key, group in groupby(news, attrgetter("chain_id")):
        rows, conversation, gist = list(group), conversations[key], gists.setdefault(key, Gist(key))
        told = [row for row in rows if row.event in EVENTS]
        gist.signs |= {str(position): sign for position, sign in signs_in(told, contents).items()}
        stories = stories_in(told, {int(position): sign for position, sign in gist.signs.items()})
        owner = rows[-1].customer_id or conversation.guest or owners.get(key) or conversation.pk
        for story, matter in zip(stories, matters_of(stories, rows, conversation, gist), strict=True):
            shared = {"chain_key": key, "topic": matter.topic}
            episodes.append(shared | {"read_to": rows[-1].position, "owner": str(owner)} | _told(story, now))
            setbacks += [shared | each for each in _setbacks_of(story, matter, now)]
    Gist.objects.bulk_create(
        gists.values(), update_conflicts=True, unique_fields=["chain_key"], update_fields=["signs", "matters"]
    )
    return episodes, setbacks


def _told(story: Story, now: datetime) -> Values:
    return {
        "began_at": story.first.at,
        "last_message_at": story.last_message_at,
        "watched_until": story.active_at + COMING_BACK,
        "open_until": story.open_until(now),
        "outcome": story.outcome(now).value,
        "is_resolved_alone": story.is_resolved_alone(now),
        "figures": story.figures(),
        "agents_figures": story.agents_figures(),
    }


def _setbacks_of(story: Story, matter: Matter, now: datetime) -> list[Values]:
    return [
        {
            "cause": cause,
            "miss": str(spot.miss),
            "at": spot.at,
            "position": spot.position,
            "reply_id": spot.reply_id,
            "question_id": spot.question_id or matter.message_id,
            "has_request": bool(story.request_states),
        }
        for cause, spot in story.failures(now).items()
    ]


def _count(episode: Mapping[str, Any], tally: Tally, sign: int) -> None:
    names = [*episode["figures"], *(["resolved_alone"] if episode["is_resolved_alone"] else [])]
    by_topic = [topic_figure(episode["topic"], name) for name in ("conversations", *names)]
    for name in (f"outcome:{episode['outcome']}", *names, *by_topic, *episode["agents_figures"]):
        tally.add(episode["began_at"], name, count=sign)


def _mark_those_who_came_back(episodes: list[Values], tally: Tally) -> None:
    """Either of the two conversations may be the one that was counted last."""
    earliest = min(each["began_at"] for each in episodes)
    sequel = Episode.objects.filter(
        owner=OuterRef("owner"),
        began_at__gt=OuterRef("last_message_at"),
        began_at__lte=OuterRef("watched_until"),
    )
    candidates = Episode.objects.filter(
        among("owner", {each["owner"] for each in episodes}), watched_until__gte=earliest
    ).exclude(outcome__in=[Outcome.HANDED_OFF, Outcome.CAME_BACK])
    # As a column, it is one look at the index for each candidate, never a join of the whole table.
    found = candidates.annotate(has_sequel=Exists(sequel)).values("pk", "has_sequel", *_COUNTED)
    change, ids = {"outcome": Outcome.CAME_BACK, "is_resolved_alone": False}, []
    for before in found:
        if before["has_sequel"]:
            _count(before, tally, -1)
            _count({**before, **change}, tally, 1)
            ids.append(before["pk"])
    Episode.objects.filter(among("id", ids)).update(**change)
