"""Markdown and plain text, in whichever encoding they were saved."""

import json
import re
from collections.abc import Iterator

import yaml
from django.utils.translation import gettext as _
from markdown_it.token import Token

from assistant.knowledge.help import dialect, limits, markup
from assistant.knowledge.help.documents.drafts import Draft, Unreadable, too_long
from assistant.language import words
from orders import encodings

HEADING_CHARACTERS = 100
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(\w+:.{0,5000}?)\n---[ \t]*\n", re.DOTALL)
_HARD_SPACE_AFTER_HASH = re.compile("^(#{1,6})\xa0", re.MULTILINE)  # A slip on French keyboards.
_TITLE = re.compile(r"\A\s*+(?:#[ \t]+(.+)|(.+)\n=+[ \t]*)(?:\n|\Z)")
_MEANT_AS_TEXT = re.compile(r"""^(\w+): +(?![\s"'\[{|>])(.*: .*|(?<=title: ).* #.*)$""", re.MULTILINE)
_MARKUP = re.compile(
    r"[\\`*\[<]|(?<!\w)_|~(?=~)|&(?=#?\w+;)"
    r"|(?:^|(?<=^ ))(?:[#>]|[-+=](?=[-=\s]|$))"  # These only where they open a line.
    r"|(?:(?<=^\d)|(?<=^\d\d))[.)](?=\s)"
)
_LIST_ITEM = re.compile(r"[-*•·–]\s+|\d{1,2}[.)]\s+")


def decode(data: bytes, declared: str = "") -> str:
    try:
        text = encodings.decode(data, declared)
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise Unreadable(_("It is not text, or is damaged. Save it again as UTF-8."))
    return re.sub(r"\r\n?", "\n", text)


def read_markdown(data: bytes) -> Iterator[Draft]:
    text, fields = _HARD_SPACE_AFTER_HASH.sub(r"\1 ", decode(data)), {}
    if front := _FRONT_MATTER.match(text):
        text, fields = text[front.end() :], _front_matter(front[1])
    title, body = split_title(dialect.without_comments(_not_too_long(text)), fields.get("title", ""))
    language = fields.get("lang") or fields.get("language", "")
    is_draft = fields.get("draft", "").lower() in ("true", "yes", "oui")
    is_withheld = fields.get("published", "").lower() in ("false", "no", "non")
    yield Draft(title, body, fields.get("id", ""), language, is_published=not (is_draft or is_withheld))


def _not_too_long(text: str) -> str:
    """A rough limit, before a conversion that takes seconds. The exact one applies to the result."""
    if len(text) > 2 * limits.BODY_CHARACTERS:
        raise too_long()
    return text


def split_title(markdown: str, title: str = "") -> tuple[str, str]:
    """The opening heading, unless it is only the first of several of its rank, or another title is given."""
    if heading := _TITLE.match(markdown):
        found, rest = (heading[1] or heading[2]).strip("#*_ \t"), markdown[heading.end() :]
        if title == found or not (title or any(token.tag == "h1" for token in _tokens(rest))):
            return re.sub(r"\\(?=\W|_)", "", found), rest
    return title, markdown


def _tokens(markdown: str) -> list[Token]:
    return markup.parse(markdown[: limits.BODY_CHARACTERS])


def _front_matter(text: str) -> dict[str, str]:
    # YAML would refuse "title: Livraison: délais", and cut "title: Offre #1" short.
    text = _MEANT_AS_TEXT.sub(
        lambda line: f"{line[1]}: {json.dumps(line[2].strip(), ensure_ascii=False)}", text
    )
    try:
        fields = yaml.load(text, yaml.BaseLoader)  # Builds nothing but strings, lists and mappings.
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):  # The last two: "\U99999999"
        raise Unreadable(_("The lines between its two “---” are not valid YAML.")) from None
    found = fields.items() if isinstance(fields, dict) else ()
    return {name: value for name, value in found if isinstance(value, str)}


def read_text(data: bytes) -> Iterator[Draft]:
    """The first line is the title. A question, or a short line that opens a paragraph, is a heading."""
    text = _not_too_long(decode(data).strip())
    paragraphs = [each.strip().split("\n") for each in re.split(r"\n\s*\n", text)]
    first, title = paragraphs[0], ""
    has_more = len(first) > 1 or len(paragraphs) > 1
    is_one_of_many_questions = sum(each[0].rstrip().endswith("?") for each in paragraphs) > 1
    if has_more and _is_heading(first[0], first[1:]) and not (is_one_of_many_questions and "?" in first[0]):
        title = first.pop(0).strip("#= \t")
    blocks = []
    for place, lines in enumerate(filter(None, paragraphs), start=1):
        if (lines[1:] or place < len(paragraphs) - (not first)) and _is_heading(lines[0], lines[1:]):
            blocks.append(f"## {escaped(lines.pop(0).strip('#= '))}")
        blocks.append(paragraph([line for line in lines if line.strip("=-_* \t")]))
    yield Draft(title, "\n\n".join(filter(None, blocks)))


def _is_heading(line: str, next_lines: list[str]) -> bool:
    line = line.strip()
    if len(line) > HEADING_CHARACTERS or re.match(r"[-*•·–]\s", line) or line.endswith(tuple(".,;:!")):
        return False
    following = next_lines[0].strip() if next_lines else ""
    is_sentence = len(line.split()) > 6 and not line.isupper() and following[:1].isalpha()
    is_carried_on = following[:1].islower() or is_sentence or (following and _breaks_off(line))
    # A line of its own with a figure in it, such as a price, is content.
    return line.endswith("?") or not (is_carried_on or len(line) > 60 or re.search(r"[:€$£]|\d\d\D*$", line))


def _breaks_off(line: str) -> bool:
    """On a word such as "au" or "the". A short line may well end so: "About us"."""
    last = line[-20:].rpartition(" ")[2]
    is_minor = last.islower() and any(words.fold(last) in each for each in words.STOP_WORDS.values())
    return len(line) > 25 and is_minor


def paragraph(lines: list[str], shortest_wrapped: int = 0) -> str:
    """The lines as one Markdown paragraph. A line that was only wrapped is joined to the one before."""
    joined, previous = list[str](), ""
    for line in map(str.strip, lines):
        if item := _LIST_ITEM.match(line):
            # A dash may be a minus, which is for the parser to tell.
            marker = item[0] if line[0].isdigit() else "- " if line[0] in "-–" else "* "
            joined.append(marker + escaped(line[item.end() :]))
        elif previous and len(previous) >= shortest_wrapped and _is_wrapped(previous, line):
            joined[-1] += f" {escaped(line)}"
        else:
            joined.append(escaped(line))
        previous = line
    return "\n".join(joined)


def _is_wrapped(line: str, following: str) -> bool:
    return following[:1].islower() or _breaks_off(line) or (len(line) > 60 and line[-1] not in ".:!?")


def escaped(text: str) -> str:
    """So that "2*3*4" and "#1" stay as they were written."""
    return _MARKUP.sub(r"\\\g<0>", text)
