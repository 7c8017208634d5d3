"""Deletes the example messages that staff copied from what is being erased."""

import json
from datetime import datetime

from django.db.models import QuerySet

from assistant import audit
from assistant.customers.rights.names import Names
from assistant.customers.rights.texts import delete_payloads
from assistant.harness.model_choice import vector_folder
from assistant.knowledge.guided_examples import delete_example
from assistant.models import Entry, Event, Example
from orders.actors import Actor

SHORTEST_EXCERPT = 20  # Less than this, taken from a message, could be anybody's words.
_EXAMPLE_EVENTS = (Event.EXAMPLE_SAVED, Event.EXAMPLE_DELETED)


def delete_examples(entries: QuerySet[Entry], names: Names | None, *, actor: Actor) -> None:
    """Those that hold `names`, or repeat a message among `entries`. Call it before these are erased."""
    logged = Entry.objects.filter(chain_id=audit.SHOP_CHAIN, event__in=_EXAMPLE_EVENTS)
    saved = list(logged.filter(event=Event.EXAMPLE_SAVED, payload__isnull=False).select_related("payload"))
    if not saved:
        return
    received = entries.filter(event=Event.MESSAGE_RECEIVED, payload__isnull=False)
    messages = [(each.at, _plain(each.text)) for each in received.select_related("payload")]
    ids = {
        each.data["example"]
        for each in saved
        if (names and names.are_in(each.text))
        or (_is_copied(each, messages) and not _is_common(each.text, received))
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


def _is_common(text: str, own: QuerySet[Entry]) -> bool:
    """What another customer wrote too, such as "Where is my parcel?", is the shop's example to keep."""
    signed = Entry.objects.filter(
        event=Event.MESSAGE_RECEIVED, customer__isnull=False, customer__trial_of=None
    ).exclude(pk__in=own.values("pk"))
    return signed.filter(payload__text__icontains=json.dumps(text, ensure_ascii=False)).exists()


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
