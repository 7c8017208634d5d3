"""A web page's own content as Markdown, without its menus, scripts and hidden parts."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from assistant.knowledge import limits
from assistant.knowledge.documents.drafts import Draft, Unreadable
from assistant.knowledge.documents.text import decode, split_title

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

_NOT_CONTENT = (
    "head, title, script, style, noscript, template, nav, aside, iframe, svg, img, input, select, textarea, "
    "dialog, [role=navigation], [role=dialog], [role=banner], [role=contentinfo]"
)
_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset=["']?([\w-]{1,30})""", re.IGNORECASE)
_ELEMENT = re.compile(r"</(?:p|div|li|h[1-6]|a|b|strong|em|span|td)>|<br ?/?>", re.IGNORECASE)


def read_html(data: bytes) -> Iterator[Draft]:
    declared = _CHARSET.search(data[:4096])
    page = _parse(decode(data, declared[1].decode() if declared else ""))
    tab_title = page.title.get_text() if page.title else ""
    language = str(page.html.get("lang") or "") if page.html else ""
    for clutter in page.select(_NOT_CONTENT):
        clutter.extract()
    only_article = page.article if len(page.find_all("article")) == 1 else None
    content = page.select_one("main, [role=main]") or only_article
    if not content:
        content = page
        for frame in page.select("header:not(article *, section *), footer:not(article *, section *)"):
            frame.extract()
    headings = content.find_all("h1")
    heading = headings[0].extract().get_text() if len(headings) == 1 else ""
    title, body = split_title(_markdown(content), " ".join(heading.split()))
    yield Draft(title or tab_title, body, language=language)


def markdown_of(cell: str) -> str:
    """Help desks export their answers as HTML."""
    if not _ELEMENT.search(cell):
        return cell
    page = _parse(cell)
    for clutter in page.select(_NOT_CONTENT):
        clutter.extract()
    return _markdown(page)


def _parse(html: str) -> "BeautifulSoup":
    from bs4 import BeautifulSoup  # noqa: PLC0415 - slow, and every command imports this module

    if html.count("<") > limits.HTML_TAGS:
        raise Unreadable(_("It has more than %(limit)s tags.") % {"limit": limits.HTML_TAGS})
    return BeautifulSoup(html, "html.parser")


def _markdown(content: "Tag") -> str:
    from markdownify import MarkdownConverter  # noqa: PLC0415 - as above

    # Questions that unfold are headings. Their answers are often hidden until then, so hidden text stays.
    for question in content.select("summary, dt, button[aria-expanded]:not(h2 *, h3 *, h4 *)"):
        question.name = "h3"
    for answer in content.select("dd"):
        answer.name = "div"
    for button in content.select("button:not(h2 *, h3 *, h4 *)"):
        button.extract()
    converter = MarkdownConverter(
        heading_style="ATX", bullets="-", table_infer_header=True, wrap=True, wrap_width=None
    )
    try:
        return re.sub(r"\n{3,}", "\n\n", converter.convert_soup(content)).strip()
    except RecursionError:
        raise Unreadable(_("Its tags are nested too deeply.")) from None
