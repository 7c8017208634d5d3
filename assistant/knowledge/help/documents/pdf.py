"""A PDF's text. Lines in larger type than the rest, or short ones in bold, are its headings."""

import io
import logging
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, takewhile
from typing import Any

from django.utils.translation import gettext as _

from assistant.knowledge.help import limits
from assistant.knowledge.help.documents.drafts import Draft, Unreadable
from assistant.knowledge.help.documents.plain_text import HEADING_CHARACTERS, escaped, paragraph, split_title
from assistant.knowledge.help.documents.tables import Cell, table
from assistant.language.guided.language import DOCUMENT_CHARACTERS, detect

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It remarks on every oddity of a readable file.

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_EDGE_LINES = 4
_HYPHENATED = re.compile(r"([^\W\d_]{1,40})( ?[‐\u00ad]|-)$")


@dataclass(eq=False)
class _Line:
    text: str = ""
    size: float = math.inf  # Of its smallest type.
    is_bold: bool = True  # Throughout.
    is_item: bool = False
    cells: dict[int, str] = field(default_factory=dict)  # Its parts that stand apart, by where each starts.


def read_pdf(data: bytes) -> Iterator[Draft]:
    try:
        pages = _pages(data)
    except Unreadable:
        raise
    except Exception:  # pypdf raises whatever a damaged file leads it to.
        raise Unreadable(_("It is not a PDF, or is damaged or protected by a password.")) from None
    if not (lines := _without_running_heads(pages)):
        raise Unreadable(_("It holds no text, only pictures. Export it again, or run it through OCR."))
    yield Draft(*split_title(_markdown(_unhyphenated(lines))))


def _pages(data: bytes) -> list[list[_Line]]:
    from pypdf import PdfReader  # noqa: PLC0415 - slow, and every command imports this module

    reader, pages, characters = PdfReader(io.BytesIO(data)), [], 0
    if len(reader.pages) > limits.PDF_PAGES:
        raise Unreadable(_("It has more than %(limit)s pages.") % {"limit": limits.PDF_PAGES})
    for page in reader.pages:
        pages.append(_lines(page))
        characters += sum(len(line.text) for line in pages[-1])
        if characters > 2 * limits.BODY_CHARACTERS:
            break  # It will be refused as too long.
    return pages


def _lines(page: Any) -> list[_Line]:
    lines, has_bullet = [_Line()], False

    def note_bullet(operator: bytes, operands: list[Any], *_matrices: Any) -> None:
        nonlocal has_bullet  # Browsers draw a bullet as a shape, and tag it as a label.
        has_bullet |= operator in (b"BDC", b"BMC") and operands[:1] == ["/Lbl"]

    def add(text: str, page_matrix: list[float], text_matrix: list[float], font: Any, size: float) -> None:
        nonlocal has_bullet
        left = round(text_matrix[4] * page_matrix[0] + page_matrix[4])
        for place, part in enumerate(text.translate(_LIGATURES).split("\n")):
            if place:
                lines.append(_Line())
            line = lines[-1]
            line.text += part
            if part.strip():
                if not line.cells:
                    line.is_item = has_bullet and not re.match(r"\s*(?:\w{1,4}[.)](?!\S)|[-*•·–])", part)
                has_bullet = False
                start = left if part[0] == " " or not line.cells else next(reversed(line.cells))
                line.cells[start] = line.cells.get(start, "") + part
                scale = math.hypot(*page_matrix[2:4]) * math.hypot(*text_matrix[2:4])
                line.size = min(line.size, round(size * scale, 1))
                line.is_bold &= "bold" in str((font or {}).get("/BaseFont", "")).lower()

    page.extract_text(visitor_text=add, visitor_operand_before=note_bullet)
    return [line for line in lines if line.text.strip()]


def _usual_type(lines: list[_Line]) -> tuple[float, bool]:
    usual = Counter[tuple[float, bool]]()
    for line in lines:
        usual[line.size, line.is_bold] += len(line.text)
    return usual.most_common(1)[0][0]


def _without_running_heads(pages: list[list[_Line]]) -> list[_Line]:
    """What tops or ends most pages alike, but for their number, is kept on none."""
    if not (lines := [line for page in pages for line in page]):
        return []
    body_size = _usual_type(lines)[0]

    def shapes(line: _Line, page_number: int) -> set[tuple[object, ...]]:
        text = line.text.strip()[:300]
        numbers = re.finditer(r"\d{1,4}", text) if line.size <= body_size else ()
        counted = {(text[: n.start()], int(n[0]) - page_number, text[n.end() :]) for n in numbers}
        return {(line.size, each) for each in (text, *counted)}

    edges = Counter(
        shape
        for number, page in enumerate(pages)
        for shape in set().union(*(shapes(line, number) for line in page[:_EDGE_LINES] + page[-_EDGE_LINES:]))
    )
    kept = []
    for number, page in enumerate(pages):
        for end in (0, -1):
            for depth in range(_EDGE_LINES):
                if len(page) < 2:
                    break
                # Text can repeat too, so less proof is asked of small type than of the rest.
                is_small = page[end].size < body_size
                count = max(edges[shape] for shape in shapes(page[end], number))
                if count < max(2 if is_small else 3, len(pages) * (1 if depth and not is_small else 0.8)):
                    break
                page.pop(end)
        kept += page
    return kept


def _unhyphenated(lines: list[_Line]) -> list[_Line]:
    joined: list[_Line] = []
    language = detect(" ".join(line.text for line in lines[:200]), DOCUMENT_CHARACTERS) or "fr"
    for line in lines:
        before = joined[-1].text.rstrip() if joined else ""
        cut, rest = _HYPHENATED.search(before[-50:]), re.match(r"[^\W\d_]+", line.text.lstrip())
        if cut and rest and line.size == joined[-1].size and not line.is_item:
            is_one_word = rest[0].islower() and (cut[2] != "-" or _word_check(language)(cut[1] + rest[0]))
            joined[-1].text = before.removesuffix(cut[2]) + ("" if is_one_word else "-") + line.text.lstrip()
            joined[-1].is_bold &= line.is_bold
            joined[-1].cells = {}
        else:
            joined.append(line)
    return joined


@cache
def _word_check(language: str) -> Callable[[str], bool]:
    """To tell "rembourse-ment" from "rendez-vous"."""
    from spellchecker import SpellChecker  # noqa: PLC0415 - as above

    return SpellChecker(language=language).__contains__


def _table_at(lines: list[_Line], start: int) -> list[list[str]]:
    """A line in bold, and those below whose parts stand in its columns."""
    header = lines[start]
    if not header.is_bold or len(header.cells) < 2:
        return []
    below = (lines[place] for place in range(start + 1, len(lines)))
    rows = list(takewhile(lambda row: len(row.cells) > 1 and row.size == header.size, below))
    full = [row for row in (header, *rows) if len(row.cells) == len(header.cells)]
    starts = Counter((left, column) for row in full for column, left in enumerate(row.cells))
    # Words that are placed one by one also stand apart, but not under each other.
    if not any(count > 1 and column for (_left, column), count in starts.items()):
        return []
    columns, found = dict(starts.keys()), []
    for row in (header, *rows):
        places = range(len(row.cells)) if row in full else [columns.get(left, -1) for left in row.cells]
        if -1 in places or len(set(places)) < len(row.cells):
            break
        texts = dict(zip(places, row.cells.values(), strict=True))
        found.append([texts.get(column, "").strip() for column in range(len(header.cells))])
    return found if len(found) > 1 else []


def _markdown(lines: list[_Line]) -> str:
    body_size, is_all_bold = _usual_type(lines)
    larger = sorted({line.size for line in lines if line.size > body_size * 1.1}, reverse=True)
    lengths = sorted(len(line.text) for line in lines)
    shortest_wrapped = min(lengths[len(lengths) * 9 // 10] // 2, 40)

    def level(line: _Line) -> int:
        if line.size in larger:
            return min(larger.index(line.size) + 1, 5)
        is_heading = line.is_bold and not is_all_bold and len(line.text) <= HEADING_CHARACTERS
        return min(len(larger) + 1, 6) if is_heading and not line.text.rstrip().endswith(".") else 0

    def prose(run: list[_Line]) -> Iterator[str]:
        for depth, group in groupby(run, level):
            texts = [("• " if line.is_item and not depth else "") + line.text.strip() for line in group]
            yield f"{'#' * depth} {escaped(' '.join(texts))}" if depth else paragraph(texts, shortest_wrapped)

    blocks, done = list[str](), 0
    for place in range(len(lines)):
        if place >= done and not is_all_bold and (rows := _table_at(lines, place)):
            blocks += [*prose(lines[done:place]), table([[Cell(escaped(t)) for t in row] for row in rows], 1)]
            done = place + len(rows)
    return "\n\n".join([*blocks, *prose(lines[done:])])
