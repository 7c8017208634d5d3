import json

import pytest
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st

from assistant.knowledge.help import limits
from assistant.knowledge.help.documents import Unreadable, read
from assistant.knowledge.help.markup import render
from assistant.knowledge.help.splitting import PASSAGE_CHARACTERS, pieces, sections


def outline(name, data):
    (draft,) = read(name, data if isinstance(data, bytes) else data.encode())
    return draft.title, [(section.heading, *section.texts) for section in sections(draft.body)]


def test_a_no_break_space_after_the_hash_still_makes_a_heading():
    assert outline("a.md", "#\xa0Livraison\n##\xa0Délais\nDeux jours.") == (
        "Livraison",
        [("Délais", "Deux jours.")],
    )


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


def test_a_pdf_of_one_page_loses_its_footer():
    footer = [(8, "", "Maison Érable, SAS au capital de 5 000 euros"), (8, "", "© 2026 Tous droits réservés")]
    text = "Vous avez quatorze jours après la réception pour nous renvoyer un article qui ne convient pas."
    assert outline("a.pdf", pdf([(20, "B", "Retours"), (11, "", text), *footer])) == ("Retours", [("", text)])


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
        ("a.md", b'---\ntitle: "\\U99999999"\n---\nText', "YAML"),
        ("a.md", b'---\ntitle: "\\U00999999"\n---\nText', "YAML"),
        ("a.csv", b"name,price\nA,1", "question and answer"),
        ("a.csv", b'question,answer\nA?,"open\nB?,b\n', "never closed"),
        ("a.jsonl", b"{}\n" * (limits.ARTICLES + 1), "rows"),
        ("a.html", b"<b>" * (limits.HTML_TAGS + 1), "tags"),
        ("a.html", b"<div>" * 2000, "nested"),
        ("a.txt", b"a\n" * 2_000_000, "200000 characters"),
        ("a.html", b"<table>" + b"<tr><td rowspan=999 colspan=50>a" * 999, "200000 characters"),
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


def passage(body):
    return "\n".join(text for section in sections(body) for text in section.texts)


def test_a_heading_with_nothing_under_it_is_text():
    body = (
        "## Shop\n### 12 Lilac Road\n### Open daily\n## No refunds on sales\n## Costs\n5 €\n## Free from 50 €"
    )
    assert outline("a.md", body)[1] == [
        ("Shop", "12 Lilac Road\nOpen daily"),
        ("", "No refunds on sales"),
        ("Costs", "5 €"),
        ("", "Free from 50 €"),
    ]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<dl><dt>France</dt><dt>Belgique</dt><dd>5 €</dd></dl>", [("France, Belgique", "5 €")]),
        ("<dl><dt>A<dt>B<dt>C<dd>5 €<dt>D<dd>6 €</dl>", [("A, B, C", "5 €"), ("D", "6 €")]),
        (
            '<h3>Pays</h3><button class="accordion">Suisse</button><p>Non.</p><button>Acheter</button>'
            "<button>Italie ?</button><p>Oui.",
            [("Pays › Suisse", "Non."), ("Pays › Italie ?", "Oui.")],
        ),
        ("<h1>T</h1><p>30 jours.</p><article>Bougies.</article>", [("", "30 jours.\nBougies.")]),
        (
            "<title>T</title><aside>Pub</aside><main><aside>Sauf soldes.</aside></main>",
            [("", "Sauf soldes.")],
        ),
        ("<ul><li>5 €<li><p>6 €<li>7 €</ul>", [("", "• 5 €\n• 6 €\n• 7 €")]),
        (
            "<p>a" * 3 + "<p># 2 Ventes<p>- 10 %<p>&gt; Voir<p>1. b",
            [("", "a\na\na\n# 2 Ventes\n- 10 %\n> Voir\n1. b")],
        ),
        ("<p>Prix <s>20 €</s>15 €<sup>1</sup>", [("", "Prix 15 €¹")]),
    ],
    ids=["terms", "open terms", "buttons", "teaser", "aside", "open items", "signs", "struck"],
)
def test_a_page_keeps_its_words(page, expected):
    assert outline("a.html", page)[1] == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><td>France<td>4,90 €<tr><td>Belgique<td>7,90 €", "France: 4,90 €\nBelgique: 7,90 €"),
        ("<tr><th>France<td>4 €<tr><th>Italie<td>7 € | 9 €", "France: 4 €\nItalie: 7 € | 9 €"),
        (
            "<caption>Port</caption><tr><td><b>Pays</b><td><b>Prix</b><tr><td>UE<td>4 €",
            "Port\nPays: UE, Prix: 4 €",
        ),
        (
            "<tr><th rowspan=2>Zone<th colspan=2>Prix<tr><th>Relais<th>Domicile"
            "<tr><td rowspan=2>France<td>3 €<td>6 €<tr><td colspan=2>0 €",
            "Zone: France, Prix Relais: 3 €, Prix Domicile: 6 €\n"
            "Zone: France, Prix Relais: 0 €, Prix Domicile: 0 €",
        ),
        ("<tr><td>Port<td><table><tr><td>UE<td>4 €</table>", "Port\nUE: 4 €"),
    ],
)
def test_each_cell_stays_in_its_column(rows, expected):
    assert outline("a.html", f"<table>{rows}</table>")[1] == [("", expected)]


@pytest.mark.parametrize(
    "text",
    [
        "5*3*2 cm, 5cm*3cm*2cm",
        "10 €*, 20 €*.",
        "Port :\n> 50 € : offert\n>= 20 € : 3 €",
        "- 10 %",
        "Remises :\n- 10 % dès deux\n- 20 % dès trois",
        "+ 5 € en Corse",
        "# 1 des ventes\nMerci.",
        "Citez <votre numéro> si a<b et c>d",
    ],
)
def test_signs_stay_as_written(text):
    assert [(each.heading, *each.texts) for each in sections(text)] == [("", text)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "**5 €** ou *sous 30*, *2* fois\n- 100 % coton\n- Doux\n\n> Oui",
            "5 € ou sous 30, 2 fois\n• 100 % coton\n• Doux\nOui",
        ),
        ("<!-- secret\n\nplan -->Oui <!-- non --> `<!-- a -->`", "Oui <!-- a -->"),
        ("<details open><summary>Soldes ?</summary>Non.</details>", "Soldes ?\nNon."),
        ("Sous ~~60~~ 30 jours, <del>**20 €**</del> 15 €", "Sous 30 jours, 15 €"),
        ("[Écrivez](mailto:a@b.example?subject=x) <a@b.example>", "Écrivez (a@b.example) a@b.example"),
        ('<a href="tel:+331">Appelez</a> [01 02](tel:0102)', "Appelez (+331) 01 02"),
    ],
)
def test_markup_is_not_quoted(body, expected):
    assert passage(body) == expected


def test_a_cell_without_a_column_joins_the_last():
    assert (
        passage("| Pays | Prix |\n|-|-|\n| France | 5 € | hors Corse |")
        == "Pays: France, Prix: 5 € hors Corse"
    )


def test_many_terms_may_share_a_definition():
    assert outline("a.html", "<dl>" + "<dt>A</dt>" * 500 + "<dd>5 €")[1][0][1] == "5 €"


def test_tags_in_markdown_reach_no_page():
    page = render('<!-- secret --><a href="javascript:alert(1)">a</a> <b onclick="x">b</b> <s>c</s>', {})
    assert page == "<p>a b <s>c</s></p>\n"


def test_a_deep_list_loses_nothing():
    body = "".join(f"{'  ' * depth}- w{depth}\n" for depth in range(60)) + "\nEnd."
    assert [word for word in passage(body).split() if word not in "•-"] == [
        *(f"w{n}" for n in range(60)),
        "End.",
    ]


def test_a_wrapped_line_is_no_heading():
    text = "Aide\n\nNous livrons en France, en Belgique et au\nLuxembourg.\n\nFrais\n• 5 € en Corse"
    assert outline("a.txt", text)[1] == [
        ("", "Nous livrons en France, en Belgique et au Luxembourg."),
        ("Frais", "• 5 € en Corse"),
    ]


def test_a_printed_page_keeps_its_words_bullets_and_table():
    document = FPDF()
    start = "Les frais de retour sont à votre charge, et le"

    def put(top, *cells, size=11, style=""):
        document.set_font("Helvetica", style, size)
        for left, text in cells:
            document.text(left, top, text)

    for number in (1, 2):
        document.add_page()
        if number == 1:
            put(20, (10, f"{start} rembourse-"))
        else:
            put(20, (10, "ment se fait sans délai au magasin, sur simple rendez-"))
            put(25, (10, "vous."))
            for top, item in ((30, "un point"), (35, "un autre")):
                document._out("/Lbl BMC EMC")
                put(top, (20, item))
            put(50, (10, "Pays"), (50, "Relais"), (90, "Domicile"), style="B")
            put(55, (10, "France"), (50, "3"), (90, "6"))
            put(60, (10, "Suisse"), (90, "19"))
        put(5, (10, "25/12/26 CGV"), size=8)
        put(290, (10, f"cgv.html {number}/2"), size=8)
    assert outline("a.pdf", bytes(document.output()))[1] == [
        (
            "",
            f"{start} remboursement se fait sans délai au magasin, sur simple rendez-vous.\n"
            "• un point\n• un autre\nPays: France, Relais: 3, Domicile: 6\nPays: Suisse, Domicile: 19",
        )
    ]


@pytest.mark.parametrize(
    ("name", "text", "titles"),
    [
        ("a.csv", 'question,answer\nScreen?,The 24" one\nReturn?,"Print.\nPost."', ["Screen?", "Return?"]),
        ("a.md", "---\ntitle: Livraison: délais\n---\nText", ["Livraison: délais"]),
        ("a.md", "---\ntitle: Offre #1\n---\nText", ["Offre #1"]),
        ("a.json", '{"title": "FAQ", "faqs": [{"q": "A", "a": "a"}, {"q": "B", "a": "b"}]}', ["A", "B"]),
    ],
)
def test_everyday_files_are_not_refused(name, text, titles):
    assert [draft.title for draft in read(name, text.encode())] == titles


@pytest.mark.parametrize(
    ("start", "first"), [("7", 7), ("²", 1), ("9" * 5000, 1)], ids=["7", "raised", "huge"]
)
def test_a_list_is_numbered_from_its_start_if_that_is_a_number(start, first):
    (draft,) = read("a.html", f'<ol start="{start}"><li>a<ol><li>b</ol><li>c</ol>'.encode())
    assert draft.body == f"{first}. a\n   1. b\n{first + 1}. c"


def test_half_a_surrogate_pair_in_html_is_replaced():
    assert outline("a.json", json.dumps({"title": "A", "body": "<p>a\ud800</p>"}))[1] == [("", "a\ufffd")]


def test_a_long_run_of_spaces_before_the_text_is_read_once():
    """Searched for a title from each of them, it took minutes."""
    assert outline("a.md", " " * 300_000 + "a") == ("", [("", "a")])
