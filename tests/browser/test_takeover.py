"""An agent takes a conversation over and hands it back, while the customer watches on a phone."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import PHONE, intercepting, open_admin, open_chat, write


@pytest.mark.slow_so_only_on("sqlite")
def test_takeover_and_return(product, model, new_page):
    product.environment |= model.environment
    product.start_from_invented_shop()
    url = product.serve().url
    chat = open_chat(new_page(**PHONE), url)
    bubbles = chat.locator("#log .bubble")
    write(chat, "return 2043")
    chat.get_by_role("button", name="Refund").click()
    expect(chat.locator(".request")).to_contain_text("Awaiting approval")

    desk = open_admin(new_page(), url, "agent")
    next_sending = intercepting(desk, "**/change/**")
    desk.goto(f"{url}/admin/assistant/conversation/?tab=all")
    with desk.expect_navigation():
        desk.keyboard.press("j")
        desk.keyboard.press("Enter")
    expect(desk.locator("#content-start")).to_be_focused()
    desk.keyboard.press("Tab")
    expect(desk.get_by_role("link", name="Back to the list")).to_be_focused()
    desk.get_by_role("button", name="Take over", exact=True).click()
    expect(bubbles.last).to_contain_text("has joined")

    desk.keyboard.press("r")
    desk.keyboard.type("A courier comes")
    desk.reload()
    desk.locator("#reply").press("End")
    write(chat, "When?")
    expect(desk.locator("#transcript")).to_contain_text("When?")
    expect(desk.locator("#reply-form [name=seen]")).to_have_value(
        desk.locator("#transcript").get_attribute("data-position")
    )
    desk.keyboard.type(" on Monday.")  # The draft has outlived the reload, and the focus the new message.
    next_sending.append(lambda route: route.abort())
    desk.keyboard.press("Control+Enter")
    expect(desk.locator("#problem")).to_contain_text("Your text is kept")
    desk.keyboard.press("Control+Enter")
    expect(bubbles.last).to_have_text("A courier comes on Monday.")
    expect(desk.locator("#reply")).to_have_value("")

    desk.get_by_role("radio", name="Internal note").check()
    desk.fill("#note", "Fragile, tell the courier.")
    desk.keyboard.press("Control+Enter")
    expect(desk.locator(".said.internal")).to_contain_text("Fragile")
    desk.get_by_role("radio", name="Reply").check()
    desk.get_by_role("button", name="Hand back to the assistant").click()
    expect(bubbles.last).to_contain_text("assistant is back")
    write(chat, "Thanks")
    expect(bubbles.last).to_have_text("You said: Thanks")
    assert "A courier comes on Monday." in str(model.last_messages)
    assert "Fragile" not in str(model.requests) + chat.content()
    assert chat.evaluate("document.documentElement.scrollWidth <= innerWidth")

    desk.locator("#summary").get_by_role("link", name="2043").click()
    desk.wait_for_url("**/request/**")
    for stray in ("Control+Enter", "a", "Enter", "Space", "Escape", "Control+Enter"):
        desk.keyboard.press(stray)
    desk.keyboard.type("rBarely a scratch.")  # Had those keys approved it, there would be no form.
    desk.keyboard.press("Tab")
    desk.keyboard.type("180")
    desk.keyboard.press("Control+Enter")
    expect(chat.locator(".request")).to_contain_text("€180.00")
