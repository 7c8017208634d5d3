"""Markdown as a shop writes it: a sign beside a figure is no markup, and neither HTML nor comments show."""

import html
import re

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

_DEEPEST = 16  # The parser stops at 20, and a level of a list counts for two.
_CODE_OR_COMMENT = re.compile(r"(```.*?```|`[^`\n]*`|\\.)|(^ {0,3})?<!--.*?-->(?(2)(?: *\n)?)", re.S | re.M)
_SIGNED = re.compile(r">=? *[€$£]?\d|# 1(?: +[a-zà-ÿ]|\s*$)")
_FIGURE = re.compile(r"[€$£]?\d")
_AMOUNT = re.compile(r"[€$£]\d|\d[\d\s.,]{0,12}(?:[%€$£°]|(?i:eur))")
_TIMES = re.compile(r"(?<=[^\W_])\*(?=\d)|(?<=\d)\*\*(?=\d)")
_ITEM = ["list_item_open", "paragraph_open", "inline", "paragraph_close", "list_item_close"]

_ATTRIBUTES = r"""(?:\s+(?:[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)|open|hidden))*\s*/?>"""
_BLOCK_TAGS = "blockquote|br|center|d[dlt]|details|div|h[1-6r]|li|[ou]l|p|section|summary|table|tr"
_OTHER_TAGS = "[abisu]|code|del|em|font|iframe|img|kbd|mark|small|span|strong|su[bp]|t[dh]|tbody|tfoot|thead"
_TAG = re.compile(rf"</?(?:({_BLOCK_TAGS})|({_OTHER_TAGS})){_ATTRIBUTES}", re.I)
_PAIR = re.compile(rf"<(a|s|del|strike|script|style)({_ATTRIBUTES})(.{{0,2000}}?)</\1>", re.I | re.S)
_HREF = re.compile(r"""href=["']?([^\s"'>]+)""", re.I)


def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
    markdown.enable(["table", "strikethrough"])
    markdown.core.ruler.before("block", "comments", _drop_comments)
    markdown.core.ruler.after("block", "signs", _restore_signs)
    markdown.core.ruler.after("block", "cells", _keep_extra_cells)
    markdown.block.ruler.before("blockquote", "literal", _literal_paragraph)
    markdown.inline.ruler.before("emphasis", "stars", _star_by_a_figure)
    markdown.inline.ruler.after("autolink", "pairs", _pair_of_tags)
    markdown.inline.ruler.after("pairs", "tags", _tag)
    return markdown


def without_comments(text: str) -> str:
    closed, end, rest = text.rpartition("-->")
    # Openings that never close are hidden meanwhile, or each would be searched to the end of the text.
    text = closed + end + rest.replace("<!--", "\0")
    return _CODE_OR_COMMENT.sub(lambda found: found[1] or "", text).replace("\0", "<!--")


def _drop_comments(state: StateCore) -> None:
    state.src = without_comments(state.src)


def _literal_paragraph(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A line such as "> 50 €" is text. So is one nested where the parser would drop all the rest."""
    is_signed = _SIGNED.match(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    return bool(is_signed or state.level >= _DEEPEST) and rules_block.paragraph(state, line, end, silent)


def _restore_signs(state: StateCore) -> None:
    """A discount such as "- 10 %" stays as it was written, unless other items show it to be a list."""
    kept, starts = list[Token](), list[int]()
    for token in state.tokens:
        kept.append(token)
        if token.type == "bullet_list_open":
            starts.append(len(kept) - 1)
        elif token.type == "bullet_list_close":
            start = starts.pop()
            if token.markup != "*" and _are_amounts(items := kept[start + 1 : -1], token.markup):
                kept[start:] = [each for each in items if each.tag != "li"]
                for each in items:
                    each.hidden = False
                    each.content = each.content and f"{token.markup} {each.content}"
    state.tokens = kept


def _are_amounts(items: list[Token], sign: str) -> bool:
    texts = [token.content for token in items[2 :: len(_ITEM)]]
    pattern = _FIGURE if sign == "+" or len(texts) == 1 else _AMOUNT
    return [token.type for token in items] == _ITEM * len(texts) and all(map(pattern.match, texts))


def _keep_extra_cells(state: StateCore) -> None:
    """The parser drops cells that have no column. They join the last."""
    lines, cells, columns = state.src.split("\n"), list[str](), 0
    for place, token in enumerate(state.tokens):
        if token.type == "tr_open" and token.map and token.level == 2:
            cells, columns = escapedSplit(lines[token.map[0]].strip().removeprefix("|")), 0
        elif token.type == "td_open":
            columns += 1
        elif token.type == "tr_close":
            if columns and (extra := " ".join(cells[columns:]).strip()):
                state.tokens[place - 2].content += f" {extra}"
            cells = []


def _star_by_a_figure(state: StateInline, silent: bool) -> bool:
    """Those of "5*3*2" multiply. That of "5 €*" calls a footnote: it may end emphasis, but starts none."""
    if silent or state.src[state.pos] != "*" or not state.pos:
        return False
    if times := _TIMES.match(state.src, state.pos, state.posMax):
        state.pending += times[0]
        state.pos = times.end()
        return True
    if state.src[state.pos - 1] in "0123456789%€$£" and not state.src.startswith("**", state.pos):
        emphasis.tokenize(state, silent)
        state.delimiters[-1].open = False
        return True
    return False


def _pair_of_tags(state: StateInline, silent: bool) -> bool:
    if not (pair := _PAIR.match(state.src, state.pos, state.posMax)):
        return False
    name = pair[1].lower()
    if not silent and name not in ("script", "style"):
        href = _HREF.search(pair[2])
        address = state.md.normalizeLink(html.unescape(href[1])) if href else ""
        if name != "a":
            _enclose(state, pair, "s", "s")
        elif address and state.md.validateLink(address):
            _enclose(state, pair, "link", "a").attrSet("href", address)
        else:
            return False
    state.pos = pair.end()
    return True


def _enclose(state: StateInline, pair: re.Match[str], kind: str, tag: str) -> Token:
    opening, end = state.push(f"{kind}_open", tag, 1), state.posMax
    state.pos, state.posMax = pair.span(3)
    state.md.inline.tokenize(state)
    state.posMax = end
    state.push(f"{kind}_close", tag, -1)
    return opening


def _tag(state: StateInline, silent: bool) -> bool:
    """Only those that HTML has: "<your order number>" is text."""
    if not (tag := _TAG.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        is_mid_line = state.pending.strip() or (state.tokens and state.tokens[-1].tag != "br")
        if tag[1] and is_mid_line:
            state.push("hardbreak", "br", 0)
        elif tag[0].lower().startswith(("<td", "<th>", "<th ")) and is_mid_line:
            state.pending += " | "
        elif tag[0].lower() == "<sup>":
            state.pending += "^"
    state.pos = tag.end()
    return True
