"""Draws a model's Markdown. It can write no HTML and no image, and links only to addresses from records."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from assistant.harness.codes_and_links import LINK, address_key

# Entities stay off: "&#82;ET-" would spell a code that the output guard never saw.
_BLOCKS = ["heading", "table", "list", "blockquote", "fence", "hr"]
_INLINE = ["emphasis", "strikethrough", "backticks", "escape", "newline", "link", "autolink"]
_SCHEME = re.compile(r"([a-z][a-z0-9+]*):(?!\d)", re.IGNORECASE)
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")  # As emphasis, "2*19 + 3*5" would read "219 + 35".


def as_html(text: str, links: Sequence[str] = ()) -> SafeString:
    """`links` are the addresses that the output guard found in records. Any other link is its label."""
    return SafeString(_markdown.render(_TIMES.sub("×", text), {"links": links}))


def with_links(text: str, links: Sequence[str] = ()) -> SafeString:
    """Plain text, in which those of the `links` that are written out can be clicked."""
    parts, end = list[str](), 0
    for found in LINK.finditer(text) if links else ():
        if tag := _opening_tag(found[0], links):
            parts += [escape(text[end : found.start()]), tag, escape(found[0]), "</a>"]
            end = found.end()
    return SafeString("".join([*parts, escape(text[end:])]))


def _opening_tag(written: str, links: Sequence[str]) -> str:
    """It leads where the record says, however the model spelled it. Empty if no record has it."""
    key = address_key(unquote(written))
    alike = [each for each in links if address_key(unquote(each)) == key]
    if not alike:
        return ""
    href = written if written in alike else alike[0]
    if scheme := _SCHEME.match(href):
        if scheme[1].lower() not in ("http", "https", "mailto"):
            return ""
    elif not href.startswith("/"):
        href = f"mailto:{href}" if "@" in href and "/" not in href else f"https://{href}"
    return format_html('<a href="{}" target="_blank" rel="noopener noreferrer nofollow">', href)


class _Renderer(RendererHTML):
    """Each method draws the tokens that bear its name."""

    def link_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        env["open_link"] = tag = _opening_tag(str(tokens[idx].attrs["href"]), env["links"])
        return tag

    def link_close(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return "</a>" if env.pop("open_link", "") else ""

    def text(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return with_links(tokens[idx].content, () if env.get("open_link") else env["links"])

    # A model picks its levels at random, and the page's outline must skip none. Cards have this one too.
    def heading_open(self, *_: Any) -> str:
        return "<h2>"

    def heading_close(self, *_: Any) -> str:
        return "</h2>\n"

    def table_open(self, *_: Any) -> str:
        return '<table tabindex="0">\n'  # A wide one scrolls, also by keyboard.

    def td_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """The content security policy allows no style attribute."""
        cell = tokens[idx]
        side = str(cell.attrs.get("style", "")).removeprefix("text-align:")
        return f'<{cell.tag} class="to-{side}">' if side else f"<{cell.tag}>"

    th_open = td_open


_markdown = MarkdownIt("zero", {"breaks": True}, renderer_cls=_Renderer).enable([*_BLOCKS, *_INLINE])
