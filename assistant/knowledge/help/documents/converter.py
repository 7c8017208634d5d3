"""HTML elements as Markdown that says the same."""

import re
from collections.abc import Iterator
from itertools import count, takewhile
from typing import Any

from bs4 import Tag
from markdownify import MarkdownConverter

from assistant.knowledge.help.documents.plain_text import escaped
from assistant.knowledge.help.documents.tables import Cell, table

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_WIDEST_SPAN = 50


class Converter(MarkdownConverter):
    def __init__(self) -> None:
        super().__init__(heading_style="ATX", wrap=True, wrap_width=None)
        self._cells: dict[int, Cell] = {}
        self._numbers: dict[int, Iterator[int]] = {}

    def escape(self, text: str, parent_tags: Any) -> str:
        return escaped(text)

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        return text.translate(_RAISED)

    def convert_s(self, el: Tag, text: str, parent_tags: Any) -> str:
        """As a tag, since "~~20 €~~15 €" strikes nothing out."""
        return re.sub(r"\S.{0,1500}(?<=\S)", r"<s>\g<0></s>", text)

    convert_del = convert_strike = convert_s

    def convert_li(self, el: Tag, text: str, parent_tags: Any) -> str:
        """The library counts all earlier items for each one, and fails on a `start` such as "²"."""
        marker = "* "  # A dash before a price would read as a minus.
        if el.parent and el.parent.name == "ol":
            start = re.fullmatch("[0-9]{1,8}", str(el.parent.get("start")))
            numbers = self._numbers.setdefault(id(el.parent), count(int(start[0]) if start else 1))
            marker = f"{next(numbers)}. "
        indented = re.sub(r"\n(?=.)", "\n" + " " * len(marker), text.strip())
        return f"{marker}{indented}\n" if indented else "\n"

    def convert_td(self, el: Tag, text: str, parent_tags: Any) -> str:
        self._cells[id(el)] = Cell(
            text.strip(), _span(el, "rowspan"), min(_span(el, "colspan"), _WIDEST_SPAN)
        )
        return ""

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: Any) -> str:
        return text

    def convert_table(self, el: Tag, text: str, parent_tags: Any) -> str:
        """`text` is what stands outside the cells, such as a caption."""
        rows = [cells for row in el.find_all("tr") if (cells := row.find_all(["td", "th"]))]
        header_rows = len(list(takewhile(_is_header, rows)))
        if header_rows == len(rows):
            header_rows = int(bool(el.thead))
        cells_by_row = [[self._cells[id(cell)] for cell in row] for row in rows]
        return f"\n\n{text.strip()}\n\n{table(cells_by_row, header_rows)}\n\n"


def _span(cell: Tag, name: str) -> int:
    given = re.match(r"\s*([1-9][0-9]{0,3})", str(cell.get(name, "")))
    return int(given[1]) if given else 1


def _is_header(row: list[Tag]) -> bool:
    """Editors of web pages often mark one only by bold type. A row of prices is none."""
    if row[0].find_parent("thead"):
        return True
    filled = [cell for cell in row if cell.get_text(strip=True)]
    is_first = not row[0].parent or not row[0].parent.find_previous_sibling("tr")
    is_title = len(row) == 1 and not is_first
    return not is_title and all(cell.name == "th" or (is_first and _is_bold_name(cell)) for cell in filled)


def _is_bold_name(cell: Tag) -> bool:
    bold, text = cell.find(["b", "strong"]), cell.get_text(strip=True)
    return (
        bold is not None and bold.get_text(strip=True) == text and not re.search(r"\d\s*[€$£]|[$£]\d", text)
    )
