"""What staff do with an upload. Each step is a conditional update, so a double click does it once."""

from datetime import timedelta
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import get_language

from assistant import audit
from assistant.integrations.uploads import storage
from assistant.models import Event, Upload, UploadChunk
from assistant.plumbing import jobs
from orders.actors import Actor
from orders.imports.importer import DEFAULT_SOURCE

PREVIEW, IMPORT, FORGET = "indexing.preview_upload", "indexing.import_upload", "indexing.forget_upload"
KEPT_FOR = timedelta(days=1)

State = Upload.State


def receive(file: UploadedFile, *, actor: Actor) -> Upload:
    with transaction.atomic():
        upload = Upload.objects.create(
            file_name=file.name or "", size_bytes=file.size or 0, source=DEFAULT_SOURCE, **_handled_by(actor)
        )
        jobs.enqueue(FORGET, upload.pk, delay=KEPT_FOR)  # First, so that half a file is deleted too.
    storage.write(upload, UploadChunk.Kind.ORDERS, file)
    jobs.enqueue(PREVIEW, upload.pk)
    return upload


@transaction.atomic
def preview_again(upload: Upload, *, source: str, options: dict[str, Any], actor: Actor) -> None:
    changes = {"source": source, "options": options, "rows_done": 0, **_handled_by(actor)}
    if move(upload, [State.READY], State.CHECKING, **changes):
        jobs.enqueue(PREVIEW, upload.pk)


@transaction.atomic
def start_import(upload: Upload, *, actor: Actor) -> None:
    # With the settings that its caller saw, whatever a colleague has previewed since.
    seen = {"source": upload.source, "options": upload.options, "rows_done": 0, **_handled_by(actor)}
    if upload.can_be_imported and move(upload, [State.READY], State.IMPORTING, **seen):
        record(upload, Event.IMPORT_STARTED)
        jobs.enqueue(IMPORT, upload.pk)
        jobs.enqueue(FORGET, upload.pk, delay=KEPT_FOR)


@transaction.atomic
def discard(upload: Upload) -> None:
    if move(upload, [State.CHECKING, State.READY], State.DISCARDED):
        forget_contents(upload)


def forget_contents(upload: Upload) -> None:
    Upload.objects.filter(pk=upload.pk).update(findings={})
    storage.delete(upload, *UploadChunk.Kind)


def move(upload: Upload, before: list[Upload.State], after: Upload.State, **changes: Any) -> bool:
    """Whether it was in one of the states `before`."""
    has_moved = Upload.objects.filter(pk=upload.pk, state__in=before).update(state=after, **changes)
    upload.refresh_from_db()
    return bool(has_moved)


def record(upload: Upload, event: Event) -> None:
    data = {
        name: getattr(upload, name) for name in ("size_bytes", "orders", "lines", "skipped_rows", "rows_done")
    }
    audit.record(
        audit.SHOP_CHAIN,
        event,
        actor=Actor("staff", upload.staff_id),
        data={"upload": upload.pk, **data},
        content={"text": upload.file_name, "source": upload.source},
    )


def _handled_by(actor: Actor) -> dict[str, Any]:
    return {"staff_id": actor.id, "language": get_language()}
