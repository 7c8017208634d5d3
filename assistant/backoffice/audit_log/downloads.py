"""Streams an export. It holds one of the web threads meanwhile, but no database connection."""

from collections.abc import Iterator
from threading import Event

from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from assistant.audit import export
from assistant.audit.finding import Filters
from assistant.audit.trail import last_entry_id
from assistant.backoffice.pages import actor_of
from assistant.plumbing.limits import LimitReached

CONTENT_TYPES = {"csv": "text/csv; charset=utf-8", "jsonl": "application/x-ndjson"}
MOST_AT_ONCE = 2  # In each process, so that the chat keeps its threads.
RETRY_SECONDS = 30
_running: set[Iterator[str]] = set()


def download(request: HttpRequest, filters: Filters, file_format: str) -> StreamingHttpResponse:
    if len(_running) >= MOST_AT_ONCE:
        message = _("%(count)s exports are under way already. Try again when one has finished.")
        raise LimitReached(message % {"count": MOST_AT_ONCE}, RETRY_SECONDS)
    found = export.batches(filters, last_entry_id())
    export.record_export(filters, file_format, actor=actor_of(request))
    is_sheet = file_format == "csv"
    pieces = export.as_spreadsheet(found, get_language()) if is_sheet else export.as_json_lines(found)
    name = f"audit-{timezone.localtime():%Y-%m-%d-%H%M%S}.{file_format}"
    headers = {"Content-Disposition": content_disposition_header(True, name), "X-Accel-Buffering": "no"}
    has_left = request.META.get("asgi.scope", {}).get("has_left", Event())
    return StreamingHttpResponse(_until(has_left, pieces), CONTENT_TYPES[file_format], headers=headers)


def _until(has_left: Event, pieces: Iterator[str]) -> Iterator[str]:
    _running.add(pieces)
    try:
        for piece in pieces:
            yield piece
            if has_left.is_set():
                return
    finally:
        _running.discard(pieces)
