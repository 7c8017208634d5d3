"""Ticks outlive a redrawn list, and a saved reply is chosen by keyboard."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import open_admin, open_chat, write


@pytest.mark.slow_so_only_on("sqlite")
def test_acting_on_ticked_rows_and_choosing_a_saved_reply(product, model, new_page):
    product.environment |= model.environment
    product.start_from_invented_shop()
    url = product.serve().url
    chat = open_chat(new_page(), url)
    chat.get_by_role("button", name="Talk to a person").click()
    expect(chat.locator("#log .bubble").first).to_be_visible()

    desk = open_admin(new_page(), url, "agent")
    desk.goto(f"{url}/admin/assistant/conversation/")
    box, action = desk.locator("[name=row]"), desk.get_by_label("Action", exact=True)
    expect(action).to_be_hidden()
    for key in "jxa":
        desk.keyboard.press(key)
    action.select_option("close")
    drawn = box.get_attribute("data-now")
    write(chat, "My vase is broken.")
    expect(box).not_to_have_attribute("data-now", drawn)
    expect(box).to_be_checked()
    expect(action).to_be_focused()
    desk.keyboard.press("Control+Enter")
    expect(desk.locator("#bulk-result")).to_contain_text("has just written again")

    with desk.expect_navigation():
        desk.locator("#bulk-result a").click()
    desk.keyboard.press("m")
    desk.keyboard.type("tracking")
    desk.keyboard.press("Enter")
    expect(desk.locator("#reply")).to_be_focused()
    expect(desk.locator("#unfilled")).to_contain_text("{tracking_link}")
    desk.keyboard.press("Control+Enter")
    expect(desk.locator("#problem")).to_contain_text("Nothing was sent")
