"""Questions and answers, one to a row of CSV or a line of JSON."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.utils.translation import gettext as _

from assistant.knowledge.help import limits
from assistant.knowledge.help.documents.drafts import Draft, Unreadable
from assistant.knowledge.help.documents.html import markdown_of
from assistant.knowledge.help.documents.plain_text import decode
from assistant.language import words

_NAMES = {  # Where a file has several, the first is used.
    "title": ("title", "titre", "question", "questions", "q", "subject", "sujet"),
    "body": (
        "body",
        "answer",
        "answers",
        "reponse",
        "reponses",
        "a",
        "r",
        "content",
        "contenu",
        "text",
        "texte",
    ),
    "key": ("id", "identifiant", "slug"),
    "language": ("lang", "language", "langue", "locale"),
}
_LAST_ROW = "\0"  # No decoded text holds it.
_DELIMITERS = ",;\t|"


def read_csv(data: bytes) -> Iterator[Draft]:
    text = decode(data)
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.BODY_CHARACTERS))
    delimiter, header_line = _layout(text)
    lines = io.StringIO(text).readlines()[header_line:]
    # A quotation mark that is never closed swallows the added last row.
    reader = csv.reader([*lines, _LAST_ROW], delimiter=delimiter, skipinitialspace=True)
    try:
        header, *rows = reader
    except csv.Error as error:
        parts = {"line": header_line + reader.line_num, "cause": error}
        raise Unreadable(_("Line %(line)s is not valid CSV (%(cause)s).") % parts) from None
    if not rows or rows.pop() != [_LAST_ROW]:
        raise Unreadable(
            _("A quotation mark in row %(row)s is never closed.") % {"row": header_line + len(rows) + 2}
        )
    while not header[-1].strip():
        header.pop()
    _check_count(len(rows))
    for number, cells in enumerate(rows, start=header_line + 2):
        if "".join(cells[len(header) :]).strip():
            yield Draft(row=number, fault=_("It has more cells than the header. Put its texts in quotes."))
        elif "".join(cells).strip() and cells != header:
            yield _draft(dict(zip(header, cells, strict=False)), number)


def _layout(text: str) -> tuple[str, int]:
    """The delimiter, and how many lines come before the header."""
    for number, line in enumerate(text[:10_000].split("\n")[:10]):
        for delimiter in _DELIMITERS:
            if {"title", "body"} <= _columns(line.split(delimiter)).keys():
                return delimiter, number
    raise Unreadable(_("Its first row must name two columns: question and answer, or title and body."))


def read_json(data: bytes) -> Iterator[Draft]:
    """JSON Lines, or the same rows in one list."""
    text = decode(data)
    whole = _value(text)
    if isinstance(whole, list | dict):
        rows = list(enumerate(whole if isinstance(whole, list) else _rows_in(whole), start=1))
    else:
        lines = [(number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip()]
        _check_count(len(lines))
        rows = [(number, _value(line)) for number, line in lines]
    _check_count(len(rows))
    for number, row in rows:
        if isinstance(row, dict):
            yield _draft(row, number)
        else:
            yield Draft(row=number, fault=_("It is not one whole JSON object."))


def _rows_in(whole: dict[str, Any]) -> list[Any]:
    """It is one row itself, or wraps them: `{"faqs": [...]}`."""
    lists = [each for each in whole.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
    is_row = isinstance(whole.get(_columns(whole).get("body", "")), str)
    return [row for each in lists for row in each] if lists and not is_row else [whole]


def _value(text: str) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str, strict=False)
    except (ValueError, RecursionError):
        return None


def _draft(row: Mapping[str, Any], number: int) -> Draft:
    fields, columns = dict[str, Any](), _columns(row)
    for field, name in columns.items():
        if not isinstance(row[name], str | None):
            return Draft(row=number, fault=_("Its “%(name)s” is not text.") % {"name": name})
        fields[field] = (row[name] or "").strip()
    fields["unread_columns"] = tuple(
        name
        for name, value in row.items()
        if name not in columns.values() and isinstance(value, str) and any(map(str.isalpha, value))
    )
    try:
        fields["body"] = markdown_of(fields.get("body", ""))
        return Draft(**fields, row=number)
    except Unreadable as error:
        return Draft(row=number, fault=str(error))


def _columns(names: Iterable[str]) -> dict[str, str]:
    given = {"".join(words.words(name)): name for name in names}
    return {
        field: given[each] for field, known in _NAMES.items() for each in reversed(known) if each in given
    }


def _check_count(rows: int) -> None:
    if rows > limits.ARTICLES:
        raise Unreadable(_("It has more than %(limit)s rows.") % {"limit": limits.ARTICLES})
