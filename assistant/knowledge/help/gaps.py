"""The questions that the help did not answer, in groups that one article each would fill."""

import json
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from django.conf import settings
from django.db import transaction

from assistant import audit
from assistant.knowledge.help import limits
from assistant.knowledge.help.search import Meaning
from assistant.knowledge.help.stamps import HELP_CHAIN, stamps
from assistant.knowledge.help.yardstick import yardstick
from assistant.language import words
from assistant.language.guided.language import detect
from assistant.language.llm.unicode import well_formed
from assistant.models import Entry, Event, Gap
from orders.actors import Actor

LISTED_GAPS = 500
SAME_WORDS = 0.5
SAME_MEANING = 0.7


@dataclass
class Unanswered:
    gap: Gap
    text: str

    @property
    def call(self) -> Entry:
        return self.gap.call.entry

    @cached_property
    def terms(self) -> set[str]:
        """The words' first letters stand in for stems, since a few words seldom show their language."""
        small_words = frozenset[str]().union(*words.STOP_WORDS.values())
        return {word.removesuffix("s")[:5] for word in words.words(self.text) if word not in small_words}

    def resembles(self, other: "Unanswered", stamp: object) -> bool:
        if len(self.terms & other.terms) >= SAME_WORDS * len(self.terms | other.terms):
            return True
        scale = self.gap.space and self.gap.space == other.gap.space and yardstick(self.gap.space, stamp)
        return bool(scale and scale.closeness(self.gap.vector, other.gap.vector) >= SAME_MEANING)


@dataclass
class Group:
    members: list[Unanswered] = field(default_factory=list)  # The latest first.

    @property
    def wordings(self) -> list[str]:
        """The commonest first."""
        return [text for text, _count in Counter(each.text for each in self.members).most_common()]

    @property
    def customers(self) -> int:
        return len({each.call.customer_id for each in self.members})

    @property
    def last_call(self) -> Entry:
        return self.members[0].call

    @property
    def conversation_id(self) -> str:
        kind, _, key = self.last_call.chain_id.partition(":")
        return key if kind == "conversation" else ""

    @property
    def language(self) -> str:
        return detect(" ".join(self.wordings)) or settings.LANGUAGE_CODE

    @property
    def ids(self) -> list[int]:
        return [each.gap.pk for each in self.members]


def note_gap(call: Entry, meaning: Meaning | None = None) -> None:
    found = {"space": meaning.space, "vector": meaning.vector} if meaning else {}
    Gap.objects.get_or_create(call_id=call.pk, defaults=found)


def note_objection(search: Entry, question: Entry | None) -> None:
    """The customer says that a search did not answer. A language model may have searched for other words."""
    if not Gap.objects.filter(call_id=search.pk).exists():
        is_reworded = question and question.text and question.text not in _wording(search)
        note_gap(question if question and is_reworded else search)


def _wording(asked: Entry) -> str:
    if asked.event == Event.MESSAGE_RECEIVED:
        return asked.text[-limits.QUERY_CHARACTERS :]
    return str(json.loads(asked.content["arguments"].strip())["query"])


def gap_groups() -> list[Group]:
    """The latest unanswered questions in groups, with the one that most customers asked first."""
    groups, stamp = list[Group](), stamps().vectors
    gaps = Gap.objects.select_related("call__entry")
    for gap in gaps.order_by("-pk")[:LISTED_GAPS]:
        question = Unanswered(gap, " ".join(well_formed(_wording(gap.call.entry)).split()))
        group = next((each for each in groups if question.resembles(each.members[0], stamp)), None)
        if not group:
            groups.append(group := Group())
        group.members.append(question)
    return sorted(groups, key=lambda group: (-group.customers, -len(group.members)))


def group_with(gap_id: str) -> Group | None:
    if not gap_id.isdigit():
        return None
    return next((each for each in gap_groups() if gap_id in map(str, each.ids)), None)


def group_asked_in(message: Entry) -> Group | None:
    """The one that holds what the message's turn searched for in vain."""
    later = Entry.objects.filter(chain=message.chain_id, position__gt=message.position)
    ends = later.filter(event=Event.MESSAGE_RECEIVED).order_by("position").values_list("position", flat=True)
    turn = later.filter(position__lt=end) if (end := ends.first()) else later
    gap = Gap.objects.filter(call_id__in=[message.pk, *turn.values_list("pk", flat=True)]).first()
    return group_with(str(gap.pk)) if gap else None


@transaction.atomic
def close_gaps(gap_ids: Collection[int], *, actor: Actor) -> None:
    if closed := Gap.objects.filter(pk__in=gap_ids).delete()[0]:
        audit.record(HELP_CHAIN, Event.GAPS_CLOSED, actor=actor, data={"questions": closed})
