"""What only a browser does: it refills a form after Back, and sends one before its script has come."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import open_admin, open_chat, write


def save(page, **typed):
    for name, value in typed.items():
        page.fill(f"[name={name}]", value)
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()


@pytest.mark.slow_so_only_on("sqlite")
def test_back_a_second_press_and_an_early_tap_undo_nothing(product, new_page):
    product.start_from_invented_shop()
    url = product.serve().url
    mine = open_admin(new_page(), url, "admin")
    theirs = mine.context.new_page()
    for page, threshold in [(mine, "150"), (theirs, "90")]:
        page.goto(f"{url}/admin/assistant/rules/")
        page.wait_for_function("() => history.state")
        save(page, threshold=threshold)
    mine.go_back()
    expect(mine.locator("[name=threshold]")).to_have_value("150")
    save(mine, shop_name="Mine")
    expect(mine.locator(".refusal")).to_contain_text("Now: 90.00")

    press_twice = "form => [1, 2].map(() => form.dispatchEvent(new SubmitEvent('submit', {bubbles: true, cancelable: true})))"  # noqa: E501
    assert mine.locator("form:has([name=opened])").evaluate(press_twice) == [True, False]

    chat = open_chat(new_page(), url)
    write(chat, "My order 2042 arrived damaged, the vase is broken.")
    expect(chat.locator("[value=refund]")).to_be_visible()
    chat.route("**/*.js", lambda route: route.abort())
    chat.reload()
    chat.fill("#composer textarea", "Half a thought")
    chat.click("[value=refund]")
    expect(chat.locator("#composer textarea")).to_have_value("Half a thought")
