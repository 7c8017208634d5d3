"""Finds a person in what is not filed under them: staff's searches, examples, errors and guests' chats.

Each step stands alone and can be repeated. Other customers' own records are never searched.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.contrib.admin.models import LogEntry
from django.db.models import Q, QuerySet
from django.dispatch import Signal

from assistant import audit
from assistant.actions.examples import delete_example
from assistant.audit.finding.words import folded
from assistant.audit.verification import in_batches
from assistant.harness.model_choice import vector_folder
from assistant.models import (
    ERASED,
    Chain,
    Code,
    Conversation,
    Entry,
    Event,
    Example,
    Job,
    Payload,
    ToolServer,
    Upload,
    VoucherEvent,
)
from assistant.rights.holdings import Holdings
from assistant.rights.texts import delete_payloads, erase_conversation
from orders.actors import Actor
from orders.mailboxes import address_pattern, spellings
from orders.models import Connection, Customer, Line, SkippedOrder, VoucherLine

SHORTEST_SEARCH = 3
SHORTEST_EXCERPT = 20  # Less than this, taken from a message, could be anybody's words.
_EXAMPLE_EVENTS = (Event.EXAMPLE_SAVED, Event.EXAMPLE_DELETED)
_IMPORT_EVENTS = (Event.IMPORT_STARTED, Event.IMPORT_FINISHED, Event.IMPORT_FAILED)
_START = r"(?:(?<![^\W_])|(?<=\\[nt]))"  # Also after a line break that is escaped, in JSON.

erasing_mentions = Signal()  # With `names`, for whoever keeps text outside the database.


@dataclass(frozen=True)
class Names:
    email: str
    name: str

    @cached_property
    def address(self) -> re.Pattern[str]:
        """Not as part of another, as ana@example.com is of diana@example.com."""
        spelled = address_pattern(self.email)
        return re.compile(rf"{_START}(?<!\w[._+-]){spelled}(?![\w-]|\.\w)", re.IGNORECASE)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """The address, or the whole name. A name of one word, such as Rose, would match too much."""
        words = self.name.split()
        if len(words) < 2:
            return self.address
        written = (f"(?:{re.escape(word)}|{re.escape(folded(word))})" for word in words)
        name = r"(?:[\s+_-]|%20)+".join(written)
        return re.compile(rf"{self.address.pattern}|{_START}{name}(?![^\W_])", re.IGNORECASE)

    def are_in(self, text: str) -> bool:
        """With any accents or none, as the audit log's search finds them."""
        return bool(self.pattern.search(text) or self.pattern.search(folded(text)))

    def were_sought_by(self, typed: str) -> bool:
        """Whether this is nothing but words of their name, or of their address before the @."""
        words = set(re.findall(r"\w+", folded(typed)))
        own = set(re.findall(r"\w+", folded(f"{self.name} {self.email.partition('@')[0]}")))
        return len(typed.strip()) >= SHORTEST_SEARCH and bool(words) and words <= own


def erase_mentions(customer: Customer, *, actor: Actor, spares_open: bool = False) -> None:
    """By the address and the name that `customer` was loaded with."""
    names, everyone = Names(customer.email, customer.name), Holdings.with_stand_ins(customer)
    _delete_examples(everyone[0], names, actor)
    _erase_staffs_entries(names)
    guests = _guests_conversations(names)
    for conversation in guests.filter(handover="", due_at=None) if spares_open else guests:
        erase_conversation(conversation, actor=actor, cause="mention")
    for rows, field in _loose_texts([each.customer for each in everyone]):
        _redact(rows, field, names)
    erasing_mentions.send(Names, names=names)


def _erase_staffs_entries(names: Names) -> None:
    chains = list(Chain.objects.filter(key__startswith="staff:").values_list("key", flat=True))
    # An export made with the command has no reader's chain to go on.
    of_the_shop = Q(entry__chain=audit.SHOP_CHAIN, entry__event__in=(*_IMPORT_EVENTS, Event.LOG_EXPORTED))
    payloads = Payload.objects.filter(Q(entry__chain__in=chains) | of_the_shop).select_related("entry")
    for batch in in_batches(payloads, 1000):
        delete_payloads(Entry.objects.filter(pk__in=[each.pk for each in batch if _names_them(each, names)]))


def _names_them(payload: Payload, names: Names) -> bool:
    if payload.entry.customer_id:  # About someone else, who may have the same name.
        return bool(names.address.search(payload.text))
    is_search = payload.entry.event not in (*_IMPORT_EVENTS, Event.TOOL_CALLED)
    typed = _strings_in(json.loads(payload.text)) if is_search else ()
    return names.are_in(payload.text) or any(map(names.were_sought_by, typed))


def _strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(part)


def _delete_examples(holdings: Holdings, names: Names, actor: Actor) -> None:
    """Staff make examples by copying messages, so this must come before those are erased."""
    logged = Entry.objects.filter(chain_id=audit.SHOP_CHAIN, event__in=_EXAMPLE_EVENTS)
    saved = list(logged.filter(event=Event.EXAMPLE_SAVED, payload__isnull=False).select_related("payload"))
    if not saved:
        return
    received = holdings.entries.filter(event=Event.MESSAGE_RECEIVED, payload__isnull=False)
    messages = [(each.at, _plain(each.text)) for each in received.select_related("payload")]
    ids = {
        each.data["example"]
        for each in saved
        if names.are_in(each.text) or (_is_copied(each, messages) and not _is_common(each.text, holdings))
    }
    if not ids:
        return
    for example_id in Example.objects.filter(pk__in=ids).values_list("pk", flat=True):
        delete_example(example_id, actor=actor)
    if folder := vector_folder():
        (folder / "shop.npz").unlink(missing_ok=True)  # The examples' vectors, which are made again.
    delete_payloads(logged.filter(data__example__in=list(ids)))


def _is_copied(example: Entry, messages: list[tuple[datetime, str]]) -> bool:
    text = _plain(example.text)
    earlier = (message for at, message in messages if at < example.at)
    return any(text == message or (len(text) >= SHORTEST_EXCERPT and text in message) for message in earlier)


def _is_common(text: str, holdings: Holdings) -> bool:
    """What another customer wrote too, such as "Where is my parcel?", is the shop's example to keep."""
    signed = Entry.objects.filter(
        event=Event.MESSAGE_RECEIVED, customer__isnull=False, customer__trial_of=None
    ).exclude(customer=holdings.customer)
    return signed.filter(payload__text__icontains=json.dumps(text, ensure_ascii=False)).exists()


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _guests_conversations(names: Names) -> QuerySet[Conversation]:
    """Of guests who gave this address, in a message or to get a code, and never proved it."""
    emails = spellings(names.email)
    # SQLite ignores the case of ASCII letters only, so a Unicode domain is left to the pattern.
    sought = names.email if len(emails) == 1 else names.email.rpartition("@")[0] + "@"
    typed = Payload.objects.filter(
        entry__customer=None, entry__event=Event.MESSAGE_RECEIVED, text__icontains=sought
    )
    found = typed.values_list("entry__chain", "text")
    ids = {key.removeprefix("conversation:") for key, text in found if names.address.search(text)}
    visits = list(Code.objects.filter(email__in=emails).values_list("visit", flat=True))
    return Conversation.objects.filter(Q(pk__in=ids) | Q(guest__in=visits), customer=None, erased_at=None)


def _loose_texts(customers: list[Customer | None]) -> list[tuple[QuerySet[Any], str]]:
    lines = Line.objects.filter(order__customer__in=customers)
    admin_log = LogEntry.objects.exclude(content_type__app_label="auth")
    return [
        (lines, "title"),  # As on something engraved.
        (lines, "options"),
        (lines, "sku"),
        (VoucherLine.objects.filter(voucher__customer__in=customers), "issued_title"),
        (VoucherEvent.objects.filter(voucher__customer__in=customers), "body"),
        (SkippedOrder.objects.all(), "reason"),
        (Connection.objects.all(), "last_error"),
        (ToolServer.objects.all(), "failure_detail"),
        (Job.objects.all(), "last_error"),
        (Upload.objects.all(), "file_name"),
        (Upload.objects.all(), "failure"),
        (admin_log, "object_repr"),
        (admin_log, "change_message"),
    ]


def _redact(rows: QuerySet[Any], field: str, names: Names) -> None:
    longest = rows.model._meta.get_field(field).max_length
    for pk, text in rows.exclude(**{field: ""}).values_list("pk", field):
        if (redacted := names.pattern.sub(ERASED, text)) != text:
            rows.model.objects.filter(pk=pk, **{field: text}).update(**{field: redacted[:longest]})
