"""Reads the docs, so that tests can run their examples as they stand."""

from markdown_it import MarkdownIt

from tests.support.environment import ROOT

DOCS = ROOT / "docs"


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def code_block(page, heading, language):
    """The one block in this language between this heading and the next."""
    found, under, blocks = tokens(DOCS / page), None, []
    for at, token in enumerate(found):
        if token.type == "heading_open":
            under = found[at + 1].content
        elif token.type == "fence" and (under, token.info) == (heading, language):
            blocks.append(token.content)
    assert len(blocks) == 1, f"{page} has {len(blocks)} blocks of {language} under “{heading}”."
    return blocks[0]
