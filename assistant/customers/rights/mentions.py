"""Finds a person in what is not filed under them: staff's searches, examples, errors and guests' chats.

Each step stands alone and can be repeated. Other customers' own records are left to `likely_mentions`.
"""

import json
from collections.abc import Iterator
from typing import Any

from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal

from assistant import audit
from assistant.audit.batches import in_batches
from assistant.customers.rights.conversations import erase_with_copies
from assistant.customers.rights.examples import delete_examples
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.names import Names
from assistant.customers.rights.texts import delete_payloads
from assistant.customers.rights.uploads import redact_reports
from assistant.dashboard import rollups
from assistant.knowledge.help.stamps import HELP_CHAIN
from assistant.models import (
    ERASED,
    Chain,
    Code,
    Conversation,
    Entry,
    Event,
    Job,
    Payload,
    ShopEvent,
    ToolServer,
    Upload,
)
from orders.actors import Actor
from orders.mailboxes import spellings
from orders.models import Connection, Customer, Line, SkippedOrder, VoucherLine

_IMPORT_EVENTS = (Event.IMPORT_STARTED, Event.IMPORT_FINISHED, Event.IMPORT_FAILED)

erasing_mentions = Signal()  # With `names`, for whoever keeps text outside the database.


def erase_mentions(customer: Customer, *, actor: Actor, spares_open: bool = False) -> None:
    """By the address and the name that `customer` was loaded with."""
    names, everyone = Names(customer.email, customer.name), Holdings.with_stand_ins(customer)
    delete_examples(everyone[0].entries, names, actor=actor)
    _erase_staffs_entries(names)
    guests = guests_conversations(names)
    for conversation in guests.filter(handover="", due_at=None) if spares_open else guests:
        erase_with_copies(conversation, actor=actor, cause="mention")
    customers = [each.customer for each in everyone]
    _redact_products(customers, names)
    for rows, field in _loose_texts(customers):
        _redact(rows, field, names)
    redact_reports(names)
    erasing_mentions.send(Names, names=names)


def _erase_staffs_entries(names: Names) -> None:
    chains = list(Chain.objects.filter(key__startswith="staff:").values_list("key", flat=True))
    chains.append(HELP_CHAIN)  # It has each earlier title and text of an article.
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


def guests_conversations(names: Names) -> QuerySet[Conversation]:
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


@transaction.atomic
def _redact_products(customers: list[Customer | None], names: Names) -> None:
    """As on something engraved. The dashboard counts returns under a digest of a product's name."""
    lines = Line.objects.filter(order__customer__in=customers)
    changed = [pk for field in ("title", "options", "sku") for pk in _redact(lines, field, names)]
    if VoucherLine.objects.filter(line__in=changed).exists():
        rollups.start_again()


def _loose_texts(customers: list[Customer | None]) -> list[tuple[QuerySet[Any], str]]:
    admin_log = LogEntry.objects.exclude(content_type__app_label="auth")
    return [
        (VoucherLine.objects.filter(voucher__customer__in=customers), "issued_title"),
        (ShopEvent.objects.filter(voucher__customer__in=customers), "body"),
        (ShopEvent.objects.filter(request__customer__in=customers), "body"),
        (SkippedOrder.objects.all(), "reason"),
        (Connection.objects.all(), "last_error"),
        (ToolServer.objects.all(), "failure_detail"),
        (Job.objects.all(), "last_error"),
        (Upload.objects.all(), "file_name"),
        (Upload.objects.all(), "failure"),
        (admin_log, "object_repr"),
        (admin_log, "change_message"),
    ]


def _redact(rows: QuerySet[Any], field: str, names: Names) -> list[Any]:
    """Gives the keys of the rows that it changed."""
    longest, changed = rows.model._meta.get_field(field).max_length, []
    for pk, text in rows.exclude(**{field: ""}).values_list("pk", field):
        if (redacted := names.pattern.sub(ERASED, text)) != text:
            rows.model.objects.filter(pk=pk, **{field: text}).update(**{field: redacted[:longest]})
            changed.append(pk)
    return changed
