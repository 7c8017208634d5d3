"""Splits an article by heading, and a long section further, into passages that can be quoted whole."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from markdown_it.token import Token

from assistant.knowledge.help import markup

PASSAGE_CHARACTERS = 900
HEADING_CHARACTERS = 300
_SENTENCE_END = re.compile(r"(?<=[.!?…])(?= +\S)|(?=\n)")


@dataclass
class Section:
    heading: str = ""
    anchor: str = ""
    blocks: list[str] = field(default_factory=list)
    linked_articles: list[str] = field(default_factory=list)

    @property
    def texts(self) -> list[str]:
        return pieces("\n".join(self.blocks), PASSAGE_CHARACTERS)


def sections(body: str) -> list[Section]:
    """The sections that hold text. Each heading comes with the ones that it stands under."""
    found, headings, prefix = [Section()], dict[str, str](), ""
    tokens = iter(markup.parse(body))
    for token in tokens:
        if token.type == "heading_open":
            heading = " ".join(markup.plain(next(tokens)).split())
            if not heading and not found[-1].blocks:
                continue
            if headings and token.tag <= max(headings):
                _keep_bare_heading(found, headings)
            headings = {tag: text for tag, text in headings.items() if tag < token.tag}
            headings[token.tag] = heading
            found.append(Section(_path(headings.values()), str(token.attrGet("id"))))
        elif token.type == "list_item_open":
            prefix = f"{token.info}. " if token.info else "• "
        elif token.type == "table_open":
            found[-1].blocks += _rows(tokens)
        elif text := (markup.plain(token) if token.type == "inline" else token.content.strip()):
            found[-1].blocks.append(prefix + text)
            found[-1].linked_articles += filter(None, map(markup.target_of, markup.links_in(token)))
            prefix = ""
    if headings:
        _keep_bare_heading(found, headings)
    return [each for each in found if each.blocks]


def _path(headings: Iterable[str]) -> str:
    return " › ".join(filter(None, headings))[-HEADING_CHARACTERS:]


def _keep_bare_heading(found: list[Section], headings: dict[str, str]) -> None:
    """A heading with nothing under it is a statement: it becomes text of the heading above."""
    *above, own = headings.values()
    if own and not found[-1].blocks:
        anchor = found.pop().anchor
        if found[-1].heading != _path(above):
            found.append(Section(_path(above), anchor))
        found[-1].blocks.append(own)


def _rows(tokens: Iterator[Token]) -> list[str]:
    """Each cell with its column's name, since a passage may start in the middle of a table."""
    rows: list[list[str]] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(markup.plain(token))
    header, *body = rows
    if not any(header):
        return [(": " if len(row) == 2 else " | ").join(filter(None, row)) for row in body]
    named = (zip(header, row, strict=False) for row in body)
    lines = [", ".join(f"{name}: {cell}" if name else cell for name, cell in row if cell) for row in named]
    return lines or [", ".join(header)]


def pieces(text: str, most_characters: int) -> list[str]:
    """Cut a text into pieces of about equal length, between sentences wherever a sentence fits."""
    wanted = len(text) / (len(text) // most_characters + 1)
    found = [""]
    for sentence in _sentences(text, most_characters):
        if len(found[-1]) >= wanted or len(found[-1]) + len(sentence) > most_characters:
            found.append("")
        found[-1] += sentence
    return [piece.strip() for piece in found if piece.strip()]


def _sentences(text: str, most_characters: int) -> Iterable[str]:
    for sentence in _SENTENCE_END.split(text):
        if len(sentence) <= most_characters:
            yield sentence
        else:
            yield from (f" {part}" for part in textwrap.wrap(sentence, most_characters - 1))
