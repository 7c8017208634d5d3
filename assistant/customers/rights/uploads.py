"""Takes a person out of the uploads. A file is other people's too, so it stays until its day is over.

Importing it cannot bring them back: see `OrderRecord.received_at`.
"""

from io import BytesIO
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from assistant.customers.rights.names import Names
from assistant.integrations.uploads import actions, storage
from assistant.models import ERASED, Upload, UploadChunk

_QUOTING = ("error", "warnings", "skipped", "doubtful", "first_orders")


def pending_uploads() -> QuerySet[Upload]:
    pending = (Upload.State.CHECKING, Upload.State.READY, Upload.State.IMPORTING)
    return Upload.objects.filter(state__in=pending)


def discard_own_uploads(names: Names) -> None:
    """Those whose preview shows that they hold nobody else."""
    for upload in Upload.objects.filter(state=Upload.State.READY, skipped_rows=0, orders__gt=0):
        own = [each for each in upload.findings.get("first_orders", []) if _is_theirs(each, names)]
        if len(own) == upload.orders and not upload.findings["error"]:
            actions.discard(upload)


def redact_reports(names: Names) -> None:
    for pk in Upload.objects.filter(~Q(findings={})).values_list("pk", flat=True):
        with transaction.atomic():
            upload = Upload.objects.select_for_update(no_key=True).get(pk=pk)
            if upload.findings:
                upload.findings = _without(upload.findings, names)
                upload.save(update_fields=["findings"])
            if not upload.is_busy:  # Otherwise its job is writing the list anew.
                _redact_skipped_rows(upload, names)


def _without(findings: dict[str, Any], names: Names) -> dict[str, Any]:
    kept = findings | {
        "first_orders": [each for each in findings.get("first_orders", []) if not _is_theirs(each, names)],
        # Nothing says whose cell a sample is. A new preview takes others.
        "columns": [each | {"samples": []} for each in findings.get("columns", [])],
    }
    return {name: _redacted(value, names) if name in _QUOTING else value for name, value in kept.items()}


def _is_theirs(outline: dict[str, Any], names: Names) -> bool:
    return bool(names.address.search(outline["email"]))


def _redacted(value: Any, names: Names) -> Any:
    if isinstance(value, dict):
        return {name: _redacted(part, names) for name, part in value.items()}
    if isinstance(value, list):
        return [_redacted(part, names) for part in value]
    return names.pattern.sub(ERASED, value) if isinstance(value, str) else value


def _redact_skipped_rows(upload: Upload, names: Names) -> None:
    listed = b"".join(storage.read(upload, UploadChunk.Kind.SKIPPED_ROWS)).decode()
    if (redacted := names.pattern.sub(ERASED, listed)) != listed:
        storage.write(upload, UploadChunk.Kind.SKIPPED_ROWS, BytesIO(redacted.encode()))
