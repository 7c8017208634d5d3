"""Finds a table's header, tells which layout it is, and names its columns."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

from django.utils.translation import gettext as _

from orders.imports import limits
from orders.imports.advice import advice
from orders.imports.errors import FileRefused, excerpt
from orders.imports.layouts import (
    DELIVERY_COLUMNS,
    LABELS,
    SHEETS,
    STAND_INS,
    USUAL_COLUMNS,
    Layout,
)
from orders.imports.options import Options
from orders.imports.text_cells import keyword, tidy

_UNIT = re.compile(r"\((?:[€$£]|EUR|USD|GBP|CHF|CAD)\)\s*$", re.IGNORECASE)
_HEADERS_NAMED = 20
_SURE_COLUMNS = 3
_HEADER_WIDTH_SHARE = 0.6  # Of the widest row: a header may leave a few columns unnamed.


@dataclass(frozen=True)
class Header:
    layout: Layout
    row_number: int
    cells: list[str]
    columns: dict[int, str]  # The known ones, by position.
    chosen: dict[int, str]  # Those that the sender named or ignored, the same way.
    is_remembered: bool = False  # Whether they did so for an earlier file.

    @cached_property
    def last_position(self) -> int:
        return max(self.columns, default=0)

    @property
    def digest(self) -> str:
        return _digest(self.cells)

    @property
    def width(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    @property
    def unknown(self) -> list[str]:
        others = (tidy(cell) for index, cell in enumerate(self.cells) if index not in self.columns)
        return list(filter(None, others))


def find_header(grids: Mapping[str, Iterable[list[str]]], options: Options) -> tuple[str, Header]:
    """The row that shows the most known columns, and the key of the grid that it is in."""
    candidates = [
        (key, _as_header(number, cells, options, {}))
        for key, rows in grids.items()
        for number, cells in enumerate(islice(rows, limits.ROWS_TO_HEADER), start=1)
    ]
    if not candidates:
        raise _no_header()
    key, header = max(candidates, key=lambda candidate: len(candidate[1].columns))
    if len(header.columns) < _SURE_COLUMNS:  # Then a title such as "Date" is no better a guess than any.
        widest = max(each.width for _key, each in candidates)
        key, header = next(each for each in candidates if each[1].width >= widest * _HEADER_WIDTH_SHARE)
    return key, _as_header(header.row_number, header.cells, options, options.positions)


def check_header(header: Header, mapping: Mapping[str, str]) -> None:
    if not header.columns:
        raise _no_header()
    for theirs, ours in mapping.items():
        if ours and ours not in header.layout.headers:
            raise FileRefused(
                _("--map “%(value)s” is not one of these columns: %(columns)s.")
                % {"value": excerpt(ours), "columns": ", ".join(header.layout.headers)}
            )
        if _word(theirs) not in map(_word, header.cells):
            raise FileRefused(
                _("--map “%(value)s” is not a header of this file.") % {"value": excerpt(theirs)}
            )

    found = list(header.columns.values())
    if repeated := [column for column in dict.fromkeys(found) if found.count(column) > 1]:
        twice = _("The header has these columns twice: %(columns)s.") % {"columns": _named(repeated)}
        raise FileRefused(f"{twice} {advice().repeated_column()}")
    stand_ins = STAND_INS if header.layout in SHEETS else {}
    missing = [name for name in header.layout.required if {name, *stand_ins.get(name, ())}.isdisjoint(found)]
    if missing == ["unit_price"] and stand_ins and "total" in found:
        vague = excerpt(tidy(header.cells[list(header.columns)[found.index("total")]]))
        raise FileRefused(advice().vague_total(vague))
    if missing:
        lack = _("The header lacks these columns: %(columns)s.") % {"columns": _named(missing)}
        unknown = ", ".join(map(excerpt, header.unknown[:_HEADERS_NAMED]))
        others = _("Not recognised: %(headers)s.") % {"headers": unknown} if unknown else ""
        raise FileRefused(f"{lack} {advice().missing_column(missing[0])} {others}".strip())


def _no_header() -> FileRefused:
    return FileRefused(advice().no_header(limits.ROWS_TO_HEADER, _named(USUAL_COLUMNS)))


def _named(columns: Iterable[str]) -> str:
    return ", ".join(map(advice().column_name, columns))


def _as_header(row_number: int, cells: list[str], options: Options, positions: Mapping[int, str]) -> Header:
    words = [_word(cell) for cell in cells]
    layout = _layout_of(set(words), options.layouts)
    is_remembered = False
    if options.remembered and not (options.columns or options.positions):
        positions = options.remembered.get(_digest(cells), {})
        is_remembered = bool(positions)
    mapped = {_word(header): column for header, column in options.columns.items()}
    chosen = {index: mapped[word] for index, word in enumerate(words) if word in mapped} | {
        index: column
        for index, column in positions.items()
        if index < len(cells) and (not column or column in layout.headers)
    }
    names = _names(layout)
    found = {index: names[word] for index, word in enumerate(words) if word in names}
    found |= {index: (-1, column) for index, column in chosen.items()}  # The sender's word outranks ours.
    surest = {column: rank for rank, column in sorted(found.values(), reverse=True)}
    columns = {index: column for index, (rank, column) in found.items() if rank == surest[column]}
    for name in DELIVERY_COLUMNS:  # Such as a city for billing, and then one for delivery.
        places = [index for index, column in columns.items() if column == name and found[index][0] >= 0]
        columns |= dict.fromkeys(places[:-1], "")
    if layout in SHEETS:
        columns |= _vague_columns(found, columns, words)
    columns = _numbered_columns(layout, words) | columns
    known = {index: column for index, column in sorted(columns.items()) if column}
    return Header(layout, row_number, cells, known, chosen, is_remembered)


def _vague_columns(
    found: Mapping[int, tuple[int, str]], columns: Mapping[int, str], words: Sequence[str]
) -> dict[int, str]:
    """Corrects those of a spreadsheet's columns that only the rest of its header explains."""
    present = set(columns.values())
    totals = [index for index in sorted(found, key=found.__getitem__) if found[index][1] == "total"]
    has_no_price = present.isdisjoint(("unit_price", *STAND_INS["unit_price"]))
    if has_no_price and "order_total" in present and len(totals) == 1:
        corrected = {totals[0]: "line_total"}
    else:
        free = ["total"] if "other_total" in present else ["total", "other_total"]
        corrected = dict.fromkeys(totals, "") | dict(zip(sorted(totals[:2]), free, strict=False))
    taxes = [index for index, column in columns.items() if column == "tax" and found[index][0] >= 0]
    corrected |= dict.fromkeys(taxes[:-1], "")  # The rate comes before the amount.
    for name in (*LABELS, "coupon_code"):  # Such as a first name for billing, and then one for delivery.
        places = [index for index, column in columns.items() if column == name and found[index][0] >= 0]
        corrected |= dict.fromkeys(places[1:], "")
    for index, column in columns.items():
        if column in ("discount", "line_discount") and words[index].endswith("%"):
            corrected[index] = "discount_rate"
    return corrected


def _digest(cells: Sequence[str]) -> str:
    return hashlib.sha256("\n".join(map(_word, cells)).rstrip().encode(errors="replace")).hexdigest()


def _word(header: str) -> str:
    if "%" in header:  # "Remise %" is a rate, and must not pass for the amount "Remise".
        return keyword(header) + "%"
    return keyword(_UNIT.sub("", header)) or tidy(header)


def _layout_of(words: set[str], layouts: Sequence[Layout]) -> Layout:
    for layout in layouts:
        if any(words.issuperset(map(keyword, sign.split("|"))) for sign in layout.signs):
            return layout
    return layouts[-1]


@cache
def _names(layout: Layout) -> dict[str, tuple[int, str]]:
    """By header word: its rank among the names of its column, and that column."""
    return {
        _word(name): (rank, column)
        for column, others in layout.headers.items()
        for rank, name in enumerate([column, *others.split("|")])
        if name
    }


def _numbered_columns(layout: Layout, words: Sequence[str]) -> dict[int, str]:
    if not layout.numbered:
        return {}
    matches = (re.fullmatch(rf"{keyword(layout.numbered)}(\d+)", word) for word in words)
    return {index: f"{layout.numbered}_{match[1]}" for index, match in enumerate(matches) if match}
