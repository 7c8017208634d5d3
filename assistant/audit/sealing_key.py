"""Tells the log's own key from any other. An entry sealed with another would break its chain for good."""

from contextlib import suppress
from itertools import pairwise
from typing import Any

from django.conf import settings
from django.db import DataError, connection
from django.db.models import Model, QuerySet

from assistant.audit.seals import checkpoint_seal, entry_seal, fingerprint
from assistant.models import AuditKey, Checkpoint, Entry, Event

ENTRIES_TRIED = 200


def stored_fingerprint() -> str:
    return rows_if_any(AuditKey).values_list("fingerprint", flat=True).first() or ""


def remember_key() -> None:
    AuditKey.objects.bulk_create(
        [AuditKey(fingerprint=fingerprint(settings.AUDIT_KEY))],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["fingerprint"],
    )


def has_log() -> bool:
    return rows_if_any(Entry).exists()


def is_our_key() -> bool:
    """Whether the configured key is the log's. If the fingerprint is missing or edited, the seals decide."""
    if not has_log():
        return True
    if not settings.AUDIT_KEY:
        return False
    return stored_fingerprint() == fingerprint(settings.AUDIT_KEY) or _sealed_from(max(_losses(), default=0))


def loss_of_our_key() -> int | None:
    """The entry that declared the configured key lost. Anyone who can write to the database can add one."""
    spans = pairwise([0, *_losses()]) if settings.AUDIT_KEY else ()
    return next((loss for start, loss in spans if _sealed_from(start, before=loss)), None)


def _losses() -> list[int]:
    return list(Entry.objects.filter(event=Event.KEY_LOST).order_by("pk").values_list("pk", flat=True))


def _sealed_from(start: int, *, before: int | None = None) -> bool:
    """One good seal proves the key, so edited entries are not taken for a wrong one.

    Only the first ones count: a log may hold later entries that were sealed under a wrong key.
    """
    entries = Entry.objects.filter(pk__gte=start, **{"pk__lt": before} if before else {})
    for entry_id in entries.order_by("pk").values_list("pk", flat=True)[:ENTRIES_TRIED]:
        with suppress(DataError, ValueError):  # It holds a value that Comptoir never writes.
            if is_sealed(Entry.objects.get(pk=entry_id)):
                return True
    with suppress(DataError, ValueError):
        first = None if start else Checkpoint.objects.filter(number=1).first()
        return bool(first and first.at and first.seal == checkpoint_seal(first, ""))
    return False


def is_sealed(entry: Entry) -> bool:
    """Whether the configured key sealed the entry, taking the seal before it on trust."""
    before = Entry.objects.filter(chain_id=entry.chain_id, position=entry.position - 1)
    previous_seal = before.values_list("seal", flat=True).first() or ""
    return bool(entry.at) and entry.seal == entry_seal(entry, previous_seal)


def rows_if_any(table: type[Model]) -> QuerySet[Any]:
    """No rows if the table does not exist yet: the key is checked before migrations run."""
    rows = table._default_manager.all()
    return rows if table._meta.db_table in connection.introspection.table_names() else rows.none()
