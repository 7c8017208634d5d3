"""A PDF's text. Lines in larger type than the rest, or short ones in bold, are its headings."""

import io
import logging
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.utils.translation import gettext as _

from assistant.knowledge import limits
from assistant.knowledge.documents.drafts import Draft, Unreadable
from assistant.knowledge.documents.text import HEADING_CHARACTERS, escaped, paragraph, split_title

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It remarks on every oddity of a readable file.

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


@dataclass
class _Line:
    text: str = ""
    size: float = math.inf  # Of its smallest type.
    is_bold: bool = True  # Throughout.


def read_pdf(data: bytes) -> Iterator[Draft]:
    try:
        pages = _pages(data)
    except Unreadable:
        raise
    except Exception:  # pypdf raises whatever a damaged file leads it to.
        raise Unreadable(_("It is not a PDF, or is damaged or protected by a password.")) from None
    if not (lines := _without_running_heads(pages)):
        raise Unreadable(_("It holds no text, only pictures. Export it again, or run it through OCR."))
    yield Draft(*split_title(_markdown(lines)))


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
    lines = [_Line()]

    def add(text: str, page_matrix: list[float], text_matrix: list[float], font: Any, size: float) -> None:
        for place, part in enumerate(text.translate(_LIGATURES).split("\n")):
            if place:
                lines.append(_Line())
            line = lines[-1]
            line.text += part
            if part.strip():
                scale = math.hypot(*page_matrix[2:4]) * math.hypot(*text_matrix[2:4])
                line.size = min(line.size, round(size * scale, 1))
                line.is_bold &= "bold" in str((font or {}).get("/BaseFont", "")).lower()

    page.extract_text(visitor_text=add)
    return [line for line in lines if line.text.strip()]


def _without_running_heads(pages: list[list[_Line]]) -> list[_Line]:
    """What tops or ends most pages alike, such as their number, is kept on none."""

    def shape(line: _Line) -> tuple[str, float]:
        return "".join(char for char in line.text if not char.isdigit()).strip(), line.size

    edges = Counter(each for page in pages for each in {*map(shape, page[:1] + page[-1:])})
    running = {each for each, count in edges.items() if count >= max(3, len(pages) * 0.8)}
    kept = [
        line
        for page in pages
        for place, line in enumerate(page)
        if 0 < place < len(page) - 1 or shape(line) not in running or len(page) <= 2
    ]
    return kept or [line for page in pages for line in page]


def _markdown(lines: list[_Line]) -> str:
    usual = Counter[tuple[float, bool]]()
    for line in lines:
        usual[line.size, line.is_bold] += len(line.text)
    body_size, is_all_bold = usual.most_common(1)[0][0]
    larger = sorted({line.size for line in lines if line.size > body_size * 1.1}, reverse=True)

    def level(line: _Line) -> int:
        if line.size in larger:
            return min(larger.index(line.size) + 1, 5)
        is_heading = line.is_bold and not is_all_bold and len(line.text) <= HEADING_CHARACTERS
        return min(len(larger) + 1, 6) if is_heading and not line.text.rstrip().endswith(".") else 0

    blocks = []
    for depth, group in groupby(lines, level):
        texts = [line.text.strip() for line in group]
        blocks.append(f"{'#' * depth} {escaped(' '.join(texts))}" if depth else paragraph(texts))
    return "\n\n".join(blocks)
