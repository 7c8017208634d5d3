"""Reads a JSON Lines file of test cases. A fault is reported with its file, its line and its cause."""

import json
import re
from pathlib import Path

from django.utils.translation import gettext as _
from jsonschema import Draft202012Validator

from assistant import Json
from assistant.evaluation.scenario_files import FaultyFile, cause_of, field_at, read_limited
from orders.encodings import decode

MAX_FILE_BYTES = 8 * 1024 * 1024


def read_rows(path: Path, schema: Json) -> list[Json]:
    """The rows in their order, each valid under the schema. Blank lines are skipped, but counted."""
    try:
        text = decode(read_limited(path, MAX_FILE_BYTES))
    except UnicodeError:
        raise FaultyFile(path, _("this is not plain text in UTF-8; save it as UTF-8")) from None
    validator = Draft202012Validator(schema)
    # Not `splitlines`, which also splits at characters that JSON allows within a string.
    lines = enumerate(re.split(r"\r\n?|\n", text), start=1)
    rows = [_row(line, validator, path, number) for number, line in lines if line.strip()]
    if not rows:
        raise FaultyFile(path, _("this file holds no row"))
    return rows


def _row(line: str, validator: Draft202012Validator, path: Path, number: int) -> Json:
    place = _("line %(number)s") % {"number": number}
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise FaultyFile(path, place, _("each line must be one whole JSON object"))
    if error := next(validator.iter_errors(row), None):
        raise FaultyFile(path, place, field_at(error.absolute_path), cause_of(error))
    return row
