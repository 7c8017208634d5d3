"""From the widget on a phone to the agent's desk, and back by mail."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.axe import assert_accessible
from tests.support.files import photo
from tests.support.guests import code_in
from tests.support.mailbox import Mailbox
from tests.support.pages import PHONE, open_admin, open_widget, write
from tests.support.ports import free_port
from tests.support.waiting import eventually


@pytest.fixture
def smtp(product):
    with closing(Mailbox()) as server:
        product.environment |= {
            "EMAIL_URL": server.url,
            "COMPTOIR_PUBLIC_URL": f"http://127.0.0.1:{free_port()}",
        }
        yield server


def is_drawn(image):
    return image.evaluate("image => image.complete && image.naturalWidth > 0")


def test_a_guest_claims_with_a_photo_leaves_and_is_led_back_to_the_reduced_card(
    product, site, smtp, new_page
):
    site.open_with(product, photo_above_cents=100_00, colour="#ffd400")
    page = new_page(**PHONE)
    page.goto(site.url)
    chat = open_widget(page)
    write(chat, "The mirror in order 2043 arrived cracked")
    expect(chat.get_by_label("The one that you ordered with")).to_be_visible()
    write(chat, "Alex@example.com")  # In the message box, as many do.
    chat.get_by_label("six-digit code").fill(code_in(eventually(lambda: smtp.texts)[0]))
    assert_accessible(page.frames[1])
    chat.get_by_role("button", name="Confirm", exact=True).click()

    card = chat.locator(".request")
    expect(card).to_contain_text("€240.00")
    with page.expect_file_chooser() as chooser:
        card.locator("[data-attach]").click()
    chooser.value.set_files({"name": "mirror.heic", "mimeType": "image/heic", "buffer": photo("HEIF")})
    eventually(lambda: is_drawn(chat.locator("#log img")))
    card.get_by_role("button", name="Refund").click()
    expect(card).to_contain_text("We will e-mail you the decision")
    assert_accessible(page.frames[1])
    assert page.frames[1].evaluate("document.documentElement.scrollWidth <= innerWidth")
    card_id = card.get_attribute("id")
    assert page.context.cookies() == []
    page.close()

    desk = open_admin(new_page(), site.comptoir, "agent")
    desk.goto(f"{site.comptoir}/admin/assistant/request/{card_id.removeprefix('request-')}/change/")
    eventually(lambda: is_drawn(desk.locator("#content img").first))
    expect(desk.locator("#content")).not_to_contain_text("there is none")
    desk.fill("[name=amount]", "180")
    desk.fill("[name=reason]", "Only the frame is cracked.")
    desk.click("button[value=reduce]")

    [mail] = eventually(lambda: [text for text in smtp.texts if "Only the frame is cracked." in text])
    assert "€180.00 of the €240.00" in mail
    back = new_page(**PHONE)  # Mail opens in another browser.
    back.goto(re.search(r"http://\S+&request=\S+", mail)[0])
    expect(back.locator(f"#{card_id}:target")).to_contain_text("€180.00")
    expect(back.locator(f"#{card_id} code")).to_be_in_viewport()
    assert_accessible(back)

    again = page.context.new_page()
    again.goto(site.url)
    chat = open_widget(again)
    chat.get_by_role("button", name="No", exact=True).click()
    expect(chat.get_by_role("button", name="Talk to a person")).to_be_visible()
    with again.expect_download() as download:
        chat.get_by_role("link", name="voucher").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
