"""A workbook stores 10% as 0.1, and its reader gives no formats. So such cells are made text for it."""

import re
from collections.abc import Container
from decimal import Decimal
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

_STYLES = "xl/styles.xml"
_BUILT_IN_FORMATS = ("9", "10")
_LITERALS = re.compile(r'"[^"]*"|[\\_*].')  # A sign among these is only shown: the number is as it looks.
_STYLED_NUMBER = re.compile(
    rb"<(?P<cell>(?:\w++:)?c)(?P<attributes>\s[^<>/]*+)>"
    rb"(?P<before>\s*+(?:<(?:\w++:)?f\b[^<>]*+>(?:[^<>]*+</(?:\w++:)?f>)?\s*+)?<(?:\w++:)?v>)"
    rb"(?P<number>-?\d{1,20}(?:\.\d{1,30})?(?:[eE][+-]?\d{1,3})?)(?=<)"
)
_STYLE = re.compile(rb"""\ss=["'](\d{1,9})["']""")
_TYPE = re.compile(rb"""\st=["'](\w*)["']""")


def percent_styles(archive: ZipFile) -> set[int]:
    if _STYLES not in archive.namelist():
        return set()
    formats, styles, count, is_in_cell_styles = set(_BUILT_IN_FORMATS), set(), 0, False
    with archive.open(_STYLES) as xml:
        for event, element in iterparse(xml, ("start", "end")):
            name = element.tag.rpartition("}")[2]
            if name == "cellXfs":
                if event == "end":
                    break
                is_in_cell_styles = True
            elif event == "end":
                element.clear()
            elif name == "numFmt" and "%" in _LITERALS.sub("", element.get("formatCode", "")):
                formats.add(element.get("numFmtId"))
            elif name == "xf" and is_in_cell_styles:
                if element.get("numFmtId") in formats:
                    styles.add(count)
                count += 1
    return styles


def with_percent_signs(xml: bytes, styles: Container[int]) -> bytes:
    def as_shown(cell: re.Match[bytes]) -> bytes:
        style, kind = _STYLE.search(cell["attributes"]), _TYPE.search(cell["attributes"])
        if not (style and int(style[1]) in styles) or (kind and kind[1] != b"n"):
            return cell[0]
        # With three decimals, it could be read as thousands.
        percentage = f"{Decimal(cell['number'].decode()) * 100:.4f}".removesuffix(".0000").encode()
        attributes = _TYPE.sub(b"", cell["attributes"])
        return b'<%b%b t="str">%b%b%%' % (cell["cell"], attributes, cell["before"], percentage)

    return _STYLED_NUMBER.sub(as_shown, xml)
