import pytest

from assistant.knowledge.documents import read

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
