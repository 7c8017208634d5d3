"""An article's Markdown, as tokens and as a page. It can hold no HTML, script or image."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from django.utils.safestring import SafeString
from django.utils.text import slugify
from markdown_it.token import Token

from assistant.knowledge.help import dialect

_markdown = dialect.parser()


def parse(body: str) -> list[Token]:
    """Each heading has an `id` of its own, for links to lead to."""
    tokens, uses = _markdown.parse(body), Counter[str]()
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            anchor = slugify(plain(inline))[:60].strip("-_") or "section"
            uses[anchor] += 1
            opening.attrSet("id", anchor if uses[anchor] == 1 else f"{anchor}--{uses[anchor]}")
    return tokens


def plain(inline: Token) -> str:
    """The words of a line of Markdown, but for those struck out. A link elsewhere keeps its address."""
    parts, address, start = list[str](), "", 0
    for token in _standing(inline):
        if token.type == "link_open":
            address, start = str(token.attrGet("href")), len(parts)
        elif token.type == "link_close":
            parts.append(_address_after("".join(parts[start:]), address))
        elif token.type.endswith("break"):
            parts.append("\n")
        elif token.type != "image":
            parts.append(token.content)
    return re.sub(r"\n{2,}", "\n", re.sub(" {2,}", " ", "".join(parts))).strip()


def _standing(inline: Token) -> Iterator[Token]:
    struck = 0
    for token in inline.children or ():
        if token.tag == "s":
            struck += token.nesting
        elif not struck:
            yield token


def _address_after(label: str, address: str) -> str:
    if contact := re.match(r"(?i)(?:mailto|tel|sms):([^?]+)", unquote(address)):
        is_said = re.sub(r"[\s.()-]", "", contact[1]).lower() in re.sub(r"[\s.()-]", "", label).lower()
        return "" if is_said else f" ({contact[1]})"
    return f" ({address})" if address.startswith("http") and label.rstrip("/") not in unquote(address) else ""


def links_in(inline: Token) -> Iterator[Token]:
    return (token for token in inline.children or () if token.type == "link_open")


def target_of(link: Token) -> str:
    """The article that a relative link names: "returns" for `../returns.md#cost`. Otherwise blank."""
    try:
        parts = urlsplit(str(link.attrGet("href")))
    except ValueError:
        return ""
    return "" if parts.scheme or parts.netloc else short_name(unquote(parts.path))


def short_name(path: str) -> str:
    return slugify(PurePosixPath(path).stem)[:200]


def render(body: str, addresses: Mapping[str, str]) -> SafeString:
    """`addresses` has the page of each article that a link names. Any other relative link is plain text."""
    tokens = parse(body)
    for token in tokens:
        if token.tag == "h1":  # The page has its own.
            token.tag = "h2"
        if token.tag in ("th", "td"):
            token.attrs = {}  # Alignment is an inline style, which the content security policy forbids.
        for link in links_in(token):
            if target := target_of(link):
                link.attrs = {"href": addresses[target]} if target in addresses else {}
        if token.children:
            token.children = [_without_image(child) for child in token.children]
    return SafeString(_markdown.renderer.render(tokens, _markdown.options, {}))


def _without_image(token: Token) -> Token:
    return Token("text", "", 0, content=token.content) if token.type == "image" else token
