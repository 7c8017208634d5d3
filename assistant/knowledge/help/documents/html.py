"""A web page's own content as Markdown, without its menus, scripts and hidden parts."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from assistant.knowledge.help import limits
from assistant.knowledge.help.documents.drafts import Draft, Unreadable
from assistant.knowledge.help.documents.plain_text import decode, split_title
from assistant.language.llm.unicode import well_formed

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

_NOT_CONTENT = (
    "title, script, style, noscript, template, nav, search, iframe, svg, img, input, select, textarea, "
    "dialog, [role~=navigation i], [role~=dialog i], [role~=alertdialog i], [role~=banner i], "
    "[role~=contentinfo i], [role~=search i], [role~=menu i], [role~=menubar i], [aria-modal=true]"
)
_BESIDE_CONTENT = ":is(footer, aside, [role~=complementary i]):not([role~=note i], [role^=doc-])"
_ASIDE = "aside:not([role])"
# Not "cookie" alone, which also names the sections of a cookie policy.
_FRAME_NAME = re.compile(
    r"(?:cookies?|consent|gdpr|rgpd)[_-]*(?:consent|banner|bar|notice|popup|modal)(?:[_-]|$)"
    r"|(?:bandeau|banni[eè]re)[_-]*cookies?|^(?:colophon|pied[_-]*(?:de[_-]*)?page)$"
    r"|^(?:(?:site|page|main|global|shop|store|shopify-section(?:-group)?)[_-]*)?footer"
    r"(?:[_-]*(?:wrap(?:per)?|container|inner|area|group|section|bottom|top|links|menu|nav|widgets))?$",
    re.IGNORECASE,
)
_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
_UNFOLDS = re.compile(r"accord[ie]on|collaps|faq", re.IGNORECASE)
_QUESTION_CHARACTERS = 300
_DEEPEST = 200  # Well within what the converter can recurse into.
# Editors write UTF-8 and Latin-1 there whatever they save, so these tell nothing.
_CHARSET = re.compile(
    rb"""<meta[^>]{0,200}charset=["']?(?!utf|iso-8859-1\b|latin-?1|(?:us-)?ascii)([\w-]{1,30})""",
    re.IGNORECASE,
)
_ELEMENT = re.compile(r"</(?:p|div|li|h[1-6]|a|b|strong|em|span|td)>|<(?:br ?/?|p|li|td)>", re.IGNORECASE)


def read_html(data: bytes) -> Iterator[Draft]:
    declared = _CHARSET.search(data[:4096])
    page = _parse(decode(data, declared[1].decode() if declared else ""))
    tab_title = page.title.get_text() if page.title else ""
    language = str(page.html.get("lang") or "") if page.html else ""
    for clutter in page.select(_NOT_CONTENT):
        clutter.extract()
    content = page.select_one("main, [role=main]") or _without_frame(page)
    _remove_surroundings(content)
    headings = content.find_all("h1")
    heading = headings[0].extract().get_text() if len(headings) == 1 else ""
    title, body = split_title(_markdown(content), " ".join(heading.split()))
    yield Draft(title or tab_title, body, language=language)


def _remove_surroundings(content: "Tag") -> None:
    """Themes also put the site's frame inside <main>. The article's own notes stay."""
    owners = {id(each) for each in content.select("article, section, blockquote, figure, details")}
    if content.name == "article":
        owners.add(id(content))
    beside = []
    for block in content.select(_BESIDE_CONTENT):
        if not owners.isdisjoint(map(id, block.parents)):
            is_note = 2 * sum(map(_length, block.find_all("a"))) <= _length(block)
        else:
            is_note = block.css.match(_ASIDE) and not block.find(["a", "button", "form", *_HEADINGS])
        if not is_note:
            beside.append(block)
    named = [
        each
        for each in content.select("div, section, aside, footer, form, table, td, ul")
        if any(map(_FRAME_NAME.search, [str(each.get("id", "")), *each.get_attribute_list("class")]))
    ]
    for frame in beside + named:
        if not frame.h1:  # Or it wraps the article itself.
            frame.extract()


def _without_frame(page: "BeautifulSoup") -> "Tag":
    for frame in page.select(":is(header, footer):not(article *, section *), aside:not(article *)"):
        frame.extract()
    articles = page.find_all("article")
    # Themes also make an <article> of a teaser for another page.
    if len(articles) == 1 and articles[0].h1 and 2 * _length(articles[0]) > _length(page):
        return articles[0]
    return page


def _length(element: "Tag") -> int:
    return len(element.get_text(strip=True))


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
    # Without an XML declaration, over which Beautiful Soup would print a warning.
    page = BeautifulSoup(re.sub(r"\A\s*<\?xml[^>]*>", "", well_formed(html)), "lxml")
    depths = {id(page): 0}
    for tag in page.find_all():
        depths[id(tag)] = depths[id(tag.parent)] + 1
    if max(depths.values()) > _DEEPEST:
        raise Unreadable(_("Its tags are nested too deeply."))
    return page


def _markdown(content: "Tag") -> str:
    from assistant.knowledge.help.documents.converter import Converter  # noqa: PLC0415 - as above

    _join_terms(content)
    _mark_questions(content)
    _undo_layout_tables(content)
    for struck in content.select("span[style*=line-through]"):
        struck.name = "s"
    for block in content.select("dd, aside"):
        block.name = "div"
    for button in content.find_all("button"):
        if not button.find_parent(_HEADINGS) and not button.find(_HEADINGS):
            button.extract()
    return re.sub(r"\n{3,}", "\n\n", Converter().convert_soup(content)).strip()


def _join_terms(content: "Tag") -> None:
    """Terms that follow each other share their definition."""
    terms = [(term, term.find("dt") or term.find_next_sibling()) for term in content.find_all("dt")]
    first = expected = None
    for term, following in terms:
        if first and term is expected:
            term.name = "span"
            first.extend([", ", term.extract()])
        else:
            first = term
        expected = following


def _mark_questions(content: "Tag") -> None:
    """Questions that unfold are headings. Their answers are often hidden until then, so hidden text stays."""
    level = 3
    for element in content.select("h1, h2, h3, h4, h5, h6, summary, dt, button, [role=button]"):
        if element.name in _HEADINGS:
            if not element.get_text().rstrip().endswith("?") and not element.find_parent(["summary", "dt"]):
                level = min(max(int(element.name[1]) + 1, 3), 6)
        elif _is_question(element) and not element.find_parent(_HEADINGS):
            for inner in element.find_all(_HEADINGS):
                inner.name = "span"
            element.name = f"h{level}"


def _is_question(element: "Tag") -> bool:
    if element.name in ("summary", "dt"):
        return True
    text = element.get_text(strip=True)
    unfolds = element.has_attr("aria-expanded") or _UNFOLDS.search(str(element.get("class")))
    return bool(unfolds or text.endswith("?")) and 1 < len(text) <= _QUESTION_CHARACTERS


def _undo_layout_tables(content: "Tag") -> None:
    """A table that holds others, or sections, only places them on the page."""
    for table in content.find_all("table"):
        if table.find("table") or table.select_one("td :is(h1, h2, h3) ~ p"):
            table.name = "div"
    for part in content.find_all(["tr", "td", "th"]):
        if not part.find_parent("table") or (part.name != "tr" and not part.find_parent("tr")):
            part.name = "div"
