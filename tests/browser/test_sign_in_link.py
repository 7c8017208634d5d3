"""A token reaches no address that a server is sent, and stays in none that the tab keeps."""

import pytest
from playwright.sync_api import expect

from tests.support.customers import token
from tests.support.pages import PHONE, open_widget

ALEX = "alex@example.com"


@pytest.mark.slow_so_only_on("sqlite")
def test_link_from_the_shop_and_widget_put_the_token_in_no_address(product, site, new_page):
    site.open_with(product)
    signed, asked = token(ALEX), []
    link = f"{site.comptoir}/chat/sign-in/#token="
    site.pasted_tag = (
        f'<a href="{link}{signed}">Help</a> <a href="{link}{token(ALEX, lifetime=-1)}">Old</a>'
        f'<script src="{site.comptoir}/widget.js" data-token="{signed}" async></script>'
    )
    page = new_page(**PHONE)
    page.on("request", lambda request: asked.append(request.url + request.headers.get("referer", "")))

    def history():
        entries = page.context.new_cdp_session(page).send("Page.getNavigationHistory")["entries"]
        return [entry["url"] for entry in entries[1:]]

    page.goto(site.url)
    page.get_by_role("link", name="Old").click()
    # Playwright's look at a page counts as a tap, after which Chromium keeps that page in the history.
    page.wait_for_url("**/chat/enter/")
    expect(page.locator("main")).to_contain_text("expired")
    assert history() == [f"{site.url}/", f"{site.comptoir}/chat/enter/"]

    page.go_back()
    page.get_by_role("link", name="Help").click()
    page.wait_for_url(lambda url: "/chat/" in url and "/sign-in/" not in url)
    expect(page.locator("#menu")).to_contain_text("Alex")
    assert history() == [f"{site.url}/", page.url] and "#" not in page.url

    page.go_back()
    expect(open_widget(page).locator("#menu")).to_contain_text("Alex")
    assert [address for address in asked if signed in address] == []
    guests = "from assistant.models import Visit; print(Visit.objects.filter(customer=None).count())"
    assert product.python(guests) == "0"
