"""Finds other people's and guests' conversations that seem to speak of a person, for an operator to read."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from assistant.audit.finding.text_matching import folded
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.mentions import guests_conversations
from assistant.customers.rights.names import Names
from assistant.models import Conversation, Entry, Event, Payload
from orders.actions.bulk import among
from orders.models import Customer, Shipment

MENTIONS = "likely_mentions"  # The key of their ids, in the erasure's entry.
MOST_LISTED = 100
SHORTEST_BARE_NUMBER = 6  # A shorter one could be a price, a year or a postcode, unless a word leads it in.
SHORTEST_NUMBER = 3
CLUES = {
    "email": _("their e-mail address"),
    "name": _("their name"),
    "street": _("their street"),
    "order": _("one of their order numbers"),
    "code": _("one of their tracking numbers or vouchers"),
}
_BATCH = 2000
WRITTEN_BY_PEOPLE = (
    Event.MESSAGE_RECEIVED,
    Event.STAFF_REPLIED,
    Event.STAFF_NOTED,
    Event.FILE_ATTACHED,
    Event.FILE_SENT,
)
_LEAD_IN = (
    r"(?:#|\b(?:commandes?|orders?|numero|number|num|reference|ref|cmde?|cde|no|n)(?: (?:est|is|was))?)"
)
_STREET = re.compile(
    r"\b\d{1,4} (?:bis |ter )?(?:rue|avenue|boulevard|bd|chemin|impasse|allee|place|route|quai)"
    r" (?:(?:de|du|des|la|le|les|l|d) )*[a-z]{3,}\b"
    r"|\b\d{1,4} (?:[a-z]{3,} ){1,2}(?:street|road|lane|avenue|drive)\b"
)


@dataclass(frozen=True)
class Mention:
    conversation: Conversation
    clues: list[str] = field(default_factory=list)  # Keys of `CLUES`.

    @property
    def why(self) -> str:
        return ", ".join(str(CLUES[each]) for each in self.clues)


@dataclass(frozen=True)
class Search:
    mentions: list[Mention]  # The likeliest first.
    unlisted: int = 0
    is_cut: bool = False  # Older messages were not read.


def likely_mentions(holdings: Holdings, *, most_messages: int | None = None) -> Search:
    """Call it before the erasure. It leaves out the conversations that the erasure takes by itself."""
    clues, found, is_cut = _Clues(holdings), defaultdict[str, set[str]](set), False
    for count, (chain_key, payload) in enumerate(_latest_messages()):
        if is_cut := count == most_messages:
            break
        if seen := clues.seen_in(written_in(json.loads(payload))):
            found[chain_key.removeprefix("conversation:")] |= seen
    taken = Conversation.objects.filter(customer__trial_of__in=holdings.customers)
    for own in (taken, holdings.conversations, guests_conversations(Names(holdings.email, ""))):
        for pk in own.values_list("pk", flat=True):
            found.pop(str(pk), None)
    # The sort is stable, so of two that are as likely the latest comes first.
    listed = sorted(found, key=lambda pk: -len(found[pk]))[:MOST_LISTED]
    rows = {str(each.pk): each for each in _still_there(listed)}
    mentions = [
        Mention(rows[pk], [each for each in CLUES if each in found[pk]]) for pk in listed if pk in rows
    ]
    return Search(mentions, len(found) - len(listed), is_cut)


def left_after_erasure(customers: Iterable[Customer]) -> list[Mention]:
    """Those that were listed when they were erased, and that nobody has erased since."""
    erasures = Entry.objects.filter(customer__in=customers, event=Event.CUSTOMER_ERASED)
    ids = [pk for each in erasures for pk in each.data.get(MENTIONS, [])]
    return list(map(Mention, _still_there(ids).order_by("-active_at")))


def written_in(content: dict[str, Any]) -> str:
    return "\n".join(content[key] for key in ("text", "pdf_text") if content.get(key))


def _still_there(ids: list[str]) -> QuerySet[Conversation]:
    return Conversation.objects.filter(pk__in=ids, erased_at=None).select_related("customer__trial_of")


def _latest_messages() -> Iterator[tuple[str, str]]:
    """A short query at a time. No index holds what was said, since erasure would have to reach it."""
    # Their ids first: no index has them in this order, so each page of a sorted query would read them all.
    ids = sorted(Entry.objects.filter(event__in=WRITTEN_BY_PEOPLE).values_list("pk", flat=True), reverse=True)
    for start in range(0, len(ids), _BATCH):
        batch = Payload.objects.filter(among("entry_id", ids[start : start + _BATCH]))
        yield from list(batch.order_by("-pk").values_list("entry__chain", "text"))


def _words(text: str) -> str:
    """In lower case, with no accents, and one space between them. A # is a word."""
    return " ".join(re.findall(r"[^\W_]+|#", folded(text)))


def _longest_number(text: str) -> str:
    return max((each.lstrip("0") for each in re.findall(r"\d+", text)), key=len, default="")


class _Clues:
    def __init__(self, holdings: Holdings) -> None:
        self._address = Names(holdings.email, "").address
        signed = holdings.withdrawals.filter(email__in=holdings.emails).values_list("name", flat=True)
        names = {*(each.name for each in holdings.customers), *signed}
        self._phrases = {phrase: "name" for name in names for phrase in _ways_to_write(name)}
        self._phrases |= dict.fromkeys(_streets_of(holdings), "street")
        # By the digits that each must hold, so that a thousand orders cost no more than one.
        self._numbers = defaultdict[str, list[tuple[str, str]]](list)
        for number in holdings.orders.values_list("number", flat=True):
            self._add_order(number)
        parcels = Shipment.objects.filter(order__in=holdings.orders).values_list("tracking_number", flat=True)
        for code in (*parcels, *holdings.vouchers.values_list("code", flat=True)):
            if len(code) >= SHORTEST_BARE_NUMBER:
                self._numbers[_longest_number(code)].append(("code", _spaced(code)))

    def _add_order(self, number: str) -> None:
        digits, written = _longest_number(number), _words(number).replace("#", "").replace(" ", "")
        is_mixed = len(written) > SHORTEST_NUMBER and digits and not written.isdigit()
        if len(written) >= SHORTEST_BARE_NUMBER or is_mixed:
            self._numbers[digits].append(("order", _spaced(number)))
        if len(digits) >= SHORTEST_NUMBER and digits == re.sub(r"\D", "", written).lstrip("0"):
            self._numbers[digits].append(("order", rf"{_LEAD_IN} ?0*{digits}\b"))

    def seen_in(self, text: str) -> set[str]:
        words = f" {_words(text)} "
        seen = {clue for phrase, clue in self._phrases.items() if f" {phrase} " in words}
        for digits in {"", *(each.lstrip("0") for each in re.findall(r"\d+", words))}:
            seen |= {clue for clue, pattern in self._numbers.get(digits, ()) if re.search(pattern, words)}
        return seen | {"email"} if "@" in text and self._address.search(text) else seen


def _spaced(code: str) -> str:
    """A pattern in which CMD-1042 is also "cmd 1042" and "cmd1042"."""
    parts = re.findall(r"\d+|[^\W\d_]+", folded(code))
    return rf"\b{' ?'.join(parts)}\b" if parts else "(?!)"


def _ways_to_write(name: str) -> set[str]:
    """Its words in each rotation, or only its first and last. One word, such as Rose, matches too much."""
    parts = [words for each in name.split() if (words := _words(each))]
    if sum(len(each) > 1 for each in parts) < 2:
        return set()
    ways = [parts[start:] + parts[:start] for start in range(len(parts))]
    ends = permutations((parts[0], parts[-1])) if min(len(parts[0]), len(parts[-1])) > 2 else ()
    return {" ".join(each) for each in (*ways, *ends)}


def _streets_of(holdings: Holdings) -> set[str]:
    """Those of their orders, and those that they wrote themselves."""
    written = holdings.entries.filter(event=Event.MESSAGE_RECEIVED, payload__isnull=False)
    texts = [each.text for each in written.select_related("payload")]
    arguments = holdings.requests.values_list("arguments", flat=True)
    texts += [json.dumps(each, ensure_ascii=False) for each in arguments]
    addresses = holdings.orders.filter(address__isnull=False).values_list("address", flat=True)
    texts += {each.get("address_1", "") for each in addresses if each and not each.get("is_pickup_point")}
    return {street for text in texts for street in _STREET.findall(_words(text))}
