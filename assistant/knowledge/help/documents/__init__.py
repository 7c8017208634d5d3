"""Reads Markdown, HTML, PDF, text, CSV and JSON Lines into articles."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from assistant.knowledge.help import limits
from assistant.knowledge.help.documents.drafts import Draft, Unreadable
from assistant.knowledge.help.documents.footers import without_footer
from assistant.knowledge.help.documents.html import read_html
from assistant.knowledge.help.documents.pdf import read_pdf
from assistant.knowledge.help.documents.plain_text import read_markdown, read_text
from assistant.knowledge.help.documents.question_lists import read_csv, read_json

READERS: dict[str, Callable[[bytes], Iterable[Draft]]] = {
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".html": read_html,
    ".htm": read_html,
    ".pdf": read_pdf,
    ".txt": read_text,
    ".csv": read_csv,
    ".tsv": read_csv,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".json": read_json,
}


def read(name: str, data: bytes) -> list[Draft]:
    if not (reader := READERS.get(PurePosixPath(name).suffix.lower())):
        raise Unreadable(_("Its name must end in one of %(endings)s.") % {"endings": ", ".join(READERS)})
    if len(data) > limits.FILE_MEGABYTES * 1_000_000:
        raise Unreadable(_("It is larger than %(limit)s MB.") % {"limit": limits.FILE_MEGABYTES})
    if not data.strip():
        raise Unreadable(_("The file is empty."))
    return [
        draft if draft.row else replace(draft, body=without_footer(draft.body, draft.title))
        for draft in reader(data)
    ]
