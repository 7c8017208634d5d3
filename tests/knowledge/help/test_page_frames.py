import pytest

from assistant.knowledge.help.documents import read

ARTICLE = "<h1>Returns</h1><p>Use a tracked service.</p>"


def body(page):
    (draft,) = read("a.html", page.encode())
    return draft.body


@pytest.mark.parametrize(
    "page", ["<main>{}{}</main>", "<main><article>{}</article><div>{}</div></main>", "<body>{}{}</body>"]
)
@pytest.mark.parametrize(
    "frame",
    [
        '<footer><ul><li><a href="/new">New arrivals</a></ul><p>Join our mailing list<p>© Maple Row</footer>',
        "<footer>© Maple Row</footer>",
        '<div role="contentinfo">© Maple Row</div>',
        '<div class="site-footer">© Maple Row</div>',
        "<nav>Shop</nav>",
        "<aside><h2>Best sellers</h2><p>Our vases</aside>",
        '<aside>See the <a href="/sale">sale</a> before it ends</aside>',
        '<div role="complementary">Best sellers</div>',
        '<form role="search">Search the shop</form>',
        '<div role="alertdialog">We use cookies</div>',
        '<div id="cookie-banner">We use cookies</div>',
        '<section class="bottom cookieConsent">We use cookies</section>',
    ],
)
def test_frame_of_the_site_is_left_out(page, frame):
    assert body(page.format(ARTICLE, frame)) == "Use a tracked service."


@pytest.mark.parametrize(
    "note",
    [
        "<aside>Not on sale items.</aside>",
        '<aside role="note"><h2>Note</h2>Not on sale items.</aside>',
        '<article><aside>Not on sale items. See the <a href="/terms">terms</a>.</aside></article>',
        "<section><footer>Not on sale items.</footer></section>",
        '<section id="cookies">Not on sale items.</section>',
    ],
)
def test_note_of_the_article_stays(note):
    assert "Not on sale items." in body(f"<main>{ARTICLE}{note}</main>")


def test_list_of_links_within_the_article_is_left_out():
    related = '<aside>See <a href="/a">Delivery times</a></aside>'
    assert body(f"<main><article>{ARTICLE}{related}</article></main>") == "Use a tracked service."


@pytest.mark.parametrize(
    "frame",
    [
        '<div id="footer"><p>Made with love in Leeds.</p></div>',
        '<div class="shopify-section-footer">Join the club and save.</div>',
        '<div class="x1"><h4>Shop</h4><ul><li><a href="/a">Vases</a><li><a href="/b">Rugs</a>'
        '<li><a href="/c">Lamps</a></ul><p>Handmade since 1998.</p><p>© 2026 Maple Row</p></div>',
        '<hr><center><a href="/">Home</a> | <a href="/t">Terms</a> | <a href="/p">Privacy</a></center>',
        "<div>Was this article helpful?</div><div>Yes</div><div>No</div>",
    ],
)
def test_footer_with_no_tag_is_left_out(frame):
    assert body(f"<body>{ARTICLE}{frame}</body>") == "Use a tracked service."


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize(
    "footer",
    [
        "---\n\n© 2026 Maple Row. All rights reserved.\n12 Mill Lane, Leeds",
        "Powered by Shopify",
        "Accueil | CGV | Mentions légales",
        "Suivez-nous sur Instagram\n\nMaison Érable, SAS au capital de 5 000 € – RCS Lyon 123 456 789",
        "Maple Row · 12 Mill Lane, Leeds LS1 4AB · hello@example.com",
        "- About us\n- Careers\n- Privacy policy",
    ],
)
def test_footer_of_a_text_is_left_out_and_the_list_above_it_stays(name, footer):
    (draft,) = read(name, f"# Countries\n\nWe ship to these.\n\n- France\n- Spain\n\n{footer}\n".encode())
    assert draft.body.strip() == "We ship to these.\n\n- France\n- Spain"


@pytest.mark.parametrize(
    ("title", "ending"),
    [
        ("Returns", "---\n\n*Not on sale items.*"),
        ("Returns", "See our [terms](terms.md) and [privacy policy](privacy.md)."),
        ("Returns", "© Jane Doe\n\nReturns are free."),
        ("Manuals", "- [Lamp](a.pdf)\n- [Desk](b.pdf)\n- [Shelf](c.pdf)"),
        ("Offers", "Subscribe to the newsletter for 10% off."),
        ("Invoices", "## VAT number\n\nVAT number: GB 123 4567 89"),
        ("Lamp", "Powered by two AA batteries, which are not included."),
        ("Lamp", "- 40 cm tall\n- Powered by USB-C\n- 2 year warranty"),
        ("Vélo", "Propulsé par un moteur de 250 W, il roule à 25 km/h."),
        ("Returns", "Send parcels to:\n\nMaple Row | 12 rue Haute, 75011 Paris | 01 23 45 67 89"),
        ("Account", "You can sign in with:\n\n- Facebook\n- Twitter\n- LinkedIn"),
        ("Invoices", "Quote VAT number GB123456789 on your purchase order."),
        ("Détaxe", "Indiquez le SIRET 123 456 789 00012 sur le formulaire."),
        ("Mentions légales", "SAS au capital de 5 000 € – RCS Lyon 123 456 789"),
    ],
)
def test_ending_that_only_resembles_a_footer_stays(title, ending):
    (draft,) = read("a.md", f"# {title}\n\nRead this first.\n\n{ending}".encode())
    assert draft.body.endswith(ending)
