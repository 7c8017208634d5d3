"""What people do in a browser."""

import re

from assistant.demo.shop import PASSWORD
from tests.support.customers import token

PHONE = {"viewport": {"width": 375, "height": 740}}


def intercepting(page, pattern):
    """Gives a list: each handler put in it takes the page's next POST or frame that matches.

    Call it before the page loads: in Chromium, adding or removing a route races with requests.
    """
    handlers = []

    def handle(route):
        is_wanted = route.request.method == "POST" or route.request.frame.parent_frame
        return handlers.pop(0)(route) if handlers and is_wanted else route.fallback()

    page.route(pattern, handle)
    return handlers


def open_chat(page, url, email="alex@example.com", **claims):
    page.goto(f"{url}/chat/sign-in/#token={token(email, **claims)}")
    page.wait_for_url(re.compile(r"/chat/[0-9a-f-]{36}/"))
    return page


def write(page, text):
    page.locator("#log[data-is-live]").wait_for(state="attached")  # Until then, Enter only starts a line.
    page.locator("#composer textarea").fill(text)
    page.locator("#composer textarea").press("Enter")


def open_admin(page, url, login):
    page.goto(f"{url}/admin/")
    page.fill("[name=username]", login)
    page.fill("[name=password]", PASSWORD)
    page.click("[type=submit]")
    page.wait_for_selector(".work")
    return page


def go_to(page, link):
    """From the admin's first page."""
    page.locator("#site-name a").click()
    page.locator("#content").get_by_role("link", name=link, exact=True).first.click()


def approve_the_oldest(page):
    page.locator(".work a").first.click()
    page.locator("#result_list tbody a").first.click()
    page.click("button[value=approve]")


def launcher(page):
    return page.locator("comptoir-widget button")


def widget_in(page):
    return page.frame_locator("comptoir-widget iframe")


def open_widget(page):
    launcher(page).click()
    widget_in(page).locator("#log[data-is-live]").wait_for(state="attached")
    return widget_in(page)
