import json

import pytest
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st

from assistant.knowledge import limits
from assistant.knowledge.documents import Unreadable, read
from assistant.knowledge.markup import render
from assistant.knowledge.splitting import PASSAGE_CHARACTERS, pieces, sections


def outline(name, data):
    (draft,) = read(name, data if isinstance(data, bytes) else data.encode())
    return draft.title, [(section.heading, *section.texts) for section in sections(draft.body)]


def test_markdown_is_split_under_its_headings():
    text = (
        "# Delivery\nBy **road**.\n## Times\n### France\n1. Two days\n- or [three](https://example.com/a)\n\n"
        "## Costs\n| Zone | Price |\n|---|--:|\n| EU | 9 € |\n\n```\n# no heading\n```"
    )
    assert outline("a.md", text) == (
        "Delivery",
        [
            ("", "By road."),
            ("Times › France", "1. Two days\n• or three (https://example.com/a)"),
            ("Costs", "Zone: EU, Price: 9 €\n# no heading"),
        ],
    )


def test_front_matter_names_the_article():
    (draft,) = read("a.md", b"---\nid: 007\ntitle: 'No: really'\nlang: fr\n---\n# Other\nText")
    assert (draft.key, draft.title, draft.language, draft.body) == (
        "007",
        "No: really",
        "fr",
        "# Other\nText",
    )


def test_the_first_of_several_top_headings_is_no_title():
    assert outline("a.md", "# One\nA.\n# Two\nB.") == ("", [("One", "A."), ("Two", "B.")])


@given(st.lists(st.text("ab .\n!", max_size=1500), max_size=4).map("".join))
def test_splitting_loses_nothing_and_keeps_to_its_size(text):
    parts = pieces(text, PASSAGE_CHARACTERS)
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(0 < len(part) <= PASSAGE_CHARACTERS for part in parts)


def test_a_page_gives_its_content_without_its_frame():
    page = """<html lang="fr"><head><meta charset="iso-8859-1"><title>Aide | Boutique</title></head>
    <body><header>Panier</header><nav>Menu</nav><h1>Retours</h1><script>alert(1)</script>
    <p>Sous 14
    jours, 2*3*4 cm.</p><details><summary>Qui paie ?</summary>Vous-même.</details>
    <h3><button aria-expanded="false">Et après ?</button></h3><div hidden>Remboursé.</div>
    <footer>Mentions</footer></body></html>"""
    assert outline("a.html", page.encode("latin-1")) == (
        "Retours",
        [("", "Sous 14 jours, 2*3*4 cm."), ("Qui paie ?", "Vous-même."), ("Et après ?", "Remboursé.")],
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_text_has_a_title_and_headings(encoding):
    text = "Livraison\n\nQuel délai ?\nDeux jours, si le colis\nfait 2*3*4 cm.\n\nFrais\n\nPort : 5 €"
    assert outline("a.txt", text.replace("\n", "\r\n").encode(encoding)) == (
        "Livraison",
        [("Quel délai ?", "Deux jours, si le colis fait 2*3*4 cm."), ("Frais", "Port : 5 €")],
    )


def pdf(*pages):
    document = FPDF()
    for number, lines in enumerate(pages, start=1):
        document.add_page()
        for size, style, text in [*lines, *([(8, "", f"Page {number}")] if lines else [])]:
            document.set_font("Helvetica", style, size)
            document.multi_cell(0, 8, text, new_x="LMARGIN", new_y="NEXT")
    return bytes(document.output())


def test_a_pdf_has_headings_by_its_type_and_no_page_numbers():
    long = "Le colis part sous deux jours ouvrés, et il arrive en général avant la fin de la semaine " * 2
    data = pdf(
        [(20, "B", "Conditions"), (14, "", "Livraison"), (11, "", f"{long}suivante.")],
        [(14, "", "Retours"), (11, "B", "Délai"), (11, "", "Quatorze jours.")],
        [(14, "", "Garantie"), (11, "", "Deux ans.")],
    )
    assert outline("a.pdf", data) == (
        "Conditions",
        [
            ("Livraison", f"{long}suivante."),
            ("Retours › Délai", "Quatorze jours."),
            ("Garantie", "Deux ans."),
        ],
    )


@pytest.mark.parametrize(
    "text",
    [
        'question,answer\n"Why, though?","Because\nso."\n',
        'sep=;\nCatégorie;Question ;Réponse;\nx;Why, though?;"Because\nso.";\n;;;\n',
        'Title\tBody\nWhy, though?\t"<p>Because<br>so.</p>"',
    ],
)
def test_rows_are_questions_and_answers(text):
    assert outline("a.csv", text) == ("Why, though?", [("", "Because\nso.")])


def test_a_faulty_row_is_marked_and_the_others_are_read():
    drafts = read("a.csv", b"question,answer\nA?,one, two\nB?,fine")
    assert [(each.row, bool(each.fault)) for each in drafts] == [(2, True), (3, False)]
    rows = ['{"id": 7, "title": "A", "body": "a"}', "", "{broken", '{"title": "B", "body": ["b"]}']
    drafts = read("a.jsonl", "\n".join(rows).encode())
    assert [(each.row, each.key, bool(each.fault)) for each in drafts] == [
        (1, "7", False),
        (3, "", True),
        (4, "", True),
    ]
    assert len(read("a.json", json.dumps([{"question": "A", "answer": "a"}] * 2, indent=1).encode())) == 2


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.docx", b"x", "must end in"),
        ("a.md", b" \n", "empty"),
        ("a.md", b"PK\x03\x04\0\0", "not text"),
        ("a.md", "é".encode() + b"\xe9", "damaged"),
        ("a.md", b"---\ntitle: [\n---\nText", "YAML"),
        ("a.csv", b"name,price\nA,1", "question and answer"),
        ("a.csv", b'question,answer\nA?,"open\nB?,b\n', "never closed"),
        ("a.jsonl", b"{}\n" * (limits.ARTICLES + 1), "rows"),
        ("a.html", b"<b>" * (limits.HTML_TAGS + 1), "tags"),
        ("a.html", b"<div>" * 2000, "nested"),
        ("a.pdf", b"%PDF-1.4 cut short", "damaged"),
        ("a.pdf", pdf([]), "OCR"),
        ("a.txt", b"a" * (limits.FILE_MEGABYTES * 1_000_000 + 1), "larger than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(name, data, cause):
    with pytest.raises(Unreadable, match=cause):
        read(name, data)


def test_an_articles_page_runs_nothing_and_loads_nothing():
    body = (
        "<script>alert(1)</script> [a](javascript:alert(1)) ![seen](https://example.com/a.png) "
        "[known](../returns.md#cost) [unknown](gone.md)\n\n|a|\n|--:|\n|b|\n\n## Cost\n## Cost"
    )
    page = render(body, {"returns": "/help/returns/"})
    for unwanted in ("<script", 'href="javascript', "<img", "style=", "gone.md"):
        assert unwanted not in page
    for wanted in ('<a href="/help/returns/">known</a>', "seen", 'id="cost"', 'id="cost--2"'):
        assert wanted in page
