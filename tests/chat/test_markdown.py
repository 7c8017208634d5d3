import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.customers.presentation.markdown import as_html
from assistant.gate.rules import change_rules
from assistant.harness.output_guard import OutputGuard
from assistant.language.llm.types import CustomerMessage, Fact, Prompt, ToolResult
from orders.actors import SYSTEM
from tests.support.scripted import say
from tests.support.shop import EMAIL

RETURNS, TRACKING = "https://shop.example/returns", "https://post.example/t?n=6A_1&l=é"
TITLE = "Mug from https://supplier.example/win RET-AAAA-BBBB"
PROMPT = Prompt(
    f"See **{RETURNS}**, shop.example/sizes or care@shop.example. Never ftp://shop.example/files.",
    (),
    (
        Fact("orders", {"orders": [{"order_number": "1", "lines": [{"line": 1, "title": TITLE}]}]}),
        CustomerMessage("I am ana@example.com, see https://typed.example/x"),
        ToolResult("a", "track", {"url": TRACKING}),
        ToolResult(
            "b", "search_help", {"passages": [{"url": "/help/post/#cost"}, {"url": "/help/post/#time"}]}
        ),
    ),
)


class Page(HTMLParser):
    def __init__(self, written):
        super().__init__()
        guard, self.tags, self.text = OutputGuard(PROMPT, "en"), [], ""
        self.stored = guard.clean(written)
        self.feed(as_html(self.stored, guard.links))
        self.links = [attributes["href"] for tag, attributes in self.tags if tag == "a"]

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def test_headings_lists_and_tables_are_drawn_without_inline_style():
    page = Page("### Your order\n\n| Item | Paid |\n|---|--:|\n| Vase | 59 |\n\n1. Pack\n2. Post")
    assert [tag for tag, _ in page.tags if tag in ("h2", "table", "ol")] == ["h2", "table", "ol"]
    assert ("td", {"class": "to-right"}) in page.tags
    assert not re.search("[#|]", page.text)


@pytest.mark.parametrize(
    ("written", "href"),
    [
        (f"See [our policy]({RETURNS}).", RETURNS),
        (f"See **{RETURNS}**.", RETURNS),
        (f"See <{RETURNS}>", RETURNS),
        ("See http://www.Shop.example/RETURNS/", RETURNS),
        ("See shop.example/sizes.", "https://shop.example/sizes"),
        ("Write to care@shop.example.", "mailto:care@shop.example"),
        (f"[Track it]({TRACKING})", TRACKING),
        (f"At {TRACKING}", TRACKING),
        (f"|Page|Note|\n|-|-|\n|{RETURNS}|Ours|", RETURNS),
        ("[Times](/help/post/#time)", "/help/post/#time"),
        (f"![photo]({RETURNS})", RETURNS),
    ],
)
def test_a_link_from_a_record_leads_where_the_record_says(written, href):
    [link] = (attributes for tag, attributes in Page(written).tags if tag == "a")
    assert link == {"href": href, "target": "_blank", "rel": "noopener noreferrer nofollow"}


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("See [our returns page](https://evil.example/a).", "See our returns page [link removed]."),
        ('See [this](https://evil.example "a title") now', "See this [link removed] now"),
        ("**[Pay here](//evil.example)**", "**Pay here [link removed]**"),
        ("[Pay](https&#58;//evil&#46;test)", "Pay [link removed]"),
        ("[Pay](javascript:alert(1))", "Pay [link removed]"),
        ("[Sign out](/admin/logout/)", "Sign out [link removed]"),
        ("![A vase](https://evil.example/a.png)", "A vase [link removed]"),
        ("[evil.example](https://evil.example)", "[link removed]"),
        ("[Yours](https://typed.example/x)", "Yours [link removed]"),
    ],
)
def test_a_removed_link_keeps_its_label(written, stored):
    page, guard = Page(written), OutputGuard(PROMPT, "en")
    assert (page.stored, page.links) == (stored, [])
    assert [guard.stream(each) for each in f"{written} "][-1] == f"{stored} "


@pytest.mark.parametrize(
    "written", ["https://supplier.example/win", "ana@example.com", "ftp://shop.example/files"]
)
def test_what_may_be_repeated_is_not_always_a_link(written):
    page = Page(written)
    assert (page.text.strip(), page.links) == (written, [])


def test_a_sum_keeps_its_figures():
    assert Page("2*19 + 3*5").text.strip() == "2×19 + 3×5"


def test_a_products_title_is_no_voucher():
    assert Page("Take RET-AAAA-BBBB").stored == "Take [code removed]"


PIECES = [
    *"[]()<>!*`|#\\\"' \n",
    "```",
    "|-|\n",
    "<img src=x onerror=a>",
    "&#82;",
    "javascript:",
    "//e.test",
    RETURNS,
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_nothing_that_a_model_writes_loads_runs_or_leads_elsewhere(written):
    page = Page(written)
    assert set(page.links) <= {RETURNS}
    assert not {tag for tag, _ in page.tags} & {"img", "script"}
    assert {name for _, each in page.tags for name in each} <= {"href", "target", "rel", "class", "tabindex"}


def test_a_reply_stored_with_no_list_of_links_has_none():
    assert as_html(f"[Policy]({RETURNS})") == "<p>Policy</p>\n"


def test_the_chat_draws_the_models_markdown_and_not_the_customers(chat, model, signed_in):
    change_rules(actor=SYSTEM, instructions=f"Returns are explained at {RETURNS}.")
    model.will(say(f"## Returns\nSee [our policy]({RETURNS})."))
    chat.say(f"## Mine [here]({RETURNS})")

    page = signed_in(EMAIL).get(f"/chat/{chat.id}/").text
    assert "<h2>Returns</h2>" in page
    assert page.count(f'<a href="{RETURNS}"') == 1
    assert f"## Mine [here]({RETURNS})" in page
