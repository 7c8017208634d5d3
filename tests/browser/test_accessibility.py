"""axe-core finds nothing serious on any page. `new_page` also fails on any CSP violation."""

import json
from contextlib import closing

import pytest
from django.contrib.staticfiles import finders

from tests.support.axe import assert_accessible, axe_source, violations
from tests.support.busy_shop import CUSTOMER
from tests.support.customers import token
from tests.support.pages import open_admin, open_chat
from tests.support.product import Product

pytestmark = pytest.mark.slow_so_only_on("sqlite")

SMALL_PHONE = {"width": 320, "height": 640}
LOOKS = {
    "light, desktop, English": {"color_scheme": "light", "locale": "en-GB"},
    "dark, phone, French": {"color_scheme": "dark", "locale": "fr-FR", "viewport": SMALL_PHONE},
}
IS_CUT_OFF = "[...document.querySelectorAll('.results')].some(list => list.scrollWidth > list.clientWidth)"

# The short words that are broken over lines, which only a column too narrow for them does.
CRUSHED = """() => {
  const broken = [], range = new Range();
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (!text.parentElement.closest("td, th, dt, dd, .badge, button")) continue;
    if (text.parentElement.closest("thead")?.offsetWidth <= 1) continue; // It is for screen readers only.
    for (const word of text.data.matchAll(/(?<!\\S)[\\p{L}\\d]{2,12}(?!\\S)/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map(box => box.top)).size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    axe_source()
    with closing(Product(tmp_path_factory.mktemp("site"), COMPTOIR_DEMO="1")) as product:
        found = json.loads(product.python("from tests.support import site_map; site_map.print_pages()"))
        yield found | {"url": product.serve("--demo").url}


def tour(page, url, paths):
    """Stops at each page, then at the states that only a form leads to."""
    for path in ("/admin/login/", "/chat/?token=wrong", "/no-such-page/"):
        yield page.goto(url + path)
    open_admin(page, url, "admin")
    open_chat(page, url, CUSTOMER)
    for path in paths:
        assert page.goto(url + path).ok, path
        yield

    def send(field, text):
        page.fill(field, text)
        with page.expect_navigation():
            page.locator(field).evaluate("field => field.form.submit()")

    page.goto(f"{url}/withdrawal/")
    yield send("[name=email]", "wrong")
    page.goto(f"{url}/admin/assistant/rules/")
    yield send("[name=country]", "??")
    page.goto(f"{url}/admin/your-site/")
    yield send("[name=allowed_origins]", "shop.example.com")
    yield send("[name=token]", "wrong")
    yield send("[name=token]", token(CUSTOMER))


@pytest.mark.parametrize("look", LOOKS)
def test_no_page_has_a_serious_violation(site, new_page, look):
    assert not site["unreached"], "Give these routes a row in busy_shop.py, or a sample in site_map.py."
    assert {"/", "/help/", "/admin/", "/admin/trial/"} < set(site["pages"])
    page, found = new_page(**LOOKS[look]), []

    for _stop in tour(page, site["url"], site["pages"]):
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        found += violations(page)
        if page.evaluate(IS_CUT_OFF):
            found.append(f"{page.url}: the list's last column is cut off")
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append(f"{page.url}: the page is wider than the screen")
        if words := page.evaluate(CRUSHED):
            found.append(f"{page.url}: a column is too narrow for {words[:3]}")

    assert not found, "\n".join(found)


def test_a_crushed_column_is_noticed(new_page):
    page = new_page()
    page.set_content("<table><tr><td style='width:1em;overflow-wrap:anywhere'>Reçu<td>Remboursé</table>")
    assert page.evaluate(CRUSHED) == ["Reçu"]


def test_an_overdue_badge_does_not_crush_the_words_beside_it(new_page):
    page = new_page(viewport=SMALL_PHONE)
    page.set_content(
        '<div id="container"><div id="changelist"><table id="result_list"><tr>'
        '<td data-label="État et échéance légale">Articles reçus '
        '<span class="badge refused">En retard : 15 septembre 2026</span></table></div></div>'
    )
    for sheet in ("timeline.css", "backoffice/admin.css"):
        page.add_style_tag(path=finders.find(f"comptoir/{sheet}"))
    assert page.evaluate(CRUSHED) == []


def test_a_violation_fails_by_name_even_in_a_frame_under_a_strict_policy(new_page):
    page = new_page()
    policy = "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'\">"
    page.set_content(
        f"{policy}<html lang=en><title>Shop</title><iframe title=Chat srcdoc='<input>'></iframe>"
    )

    assert_accessible(page)
    with pytest.raises(AssertionError, match=r"label \(critical, 1 found\).*\n.*<input>"):
        assert_accessible(page.frames[1])
