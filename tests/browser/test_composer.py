"""An agent asks for a draft, attaches a file and takes it back, while the customer watches."""

import pytest
from playwright.sync_api import expect

from tests.support.files import pdf
from tests.support.pages import PHONE, open_admin, open_chat, write
from tests.support.scripted import say


@pytest.mark.slow_so_only_on("sqlite")
def test_a_draft_and_a_file_by_keyboard(product, model, new_page):
    product.environment |= model.environment
    product.start_from_invented_shop()
    url = product.serve().url
    chat = open_chat(new_page(**PHONE), url)
    write(chat, "My invoice?")
    expect(chat.locator("#log .bubble").last).to_have_text("You said: My invoice?")
    desk = open_admin(new_page(), url, "agent")
    desk.goto(f"{url}/admin/assistant/conversation/{chat.url.split('/')[-2]}/change/")

    desk.on("filechooser", lambda _chooser: None)  # Playwright starts to listen a moment later.
    desk.fill("#reply", "Hello,")
    model.will(say("We have refunded you 45.00 EUR."), say("Here it is."))
    for draft in ("We have refunded you 45.00 EUR.", "Here it is."):
        desk.keyboard.press("Escape")
        desk.keyboard.press("g")
        expect(desk.locator("#reply")).to_have_value(f"Hello,\n\n{draft}")
        expect(desk.locator("#suggestion .advice")).to_have_count(int("45" in draft))

    # A PDF may end in padding, which takes this one over the limit of an ordinary form.
    invoice = pdf("Invoice")
    invoice += b"\n%" + b"." * 300_000 + invoice[invoice.rindex(b"\nstartxref") :]
    for name, data in (("notes.txt", b"Text"), ("invoice.pdf", invoice)):
        desk.keyboard.press("Escape")
        with desk.expect_file_chooser() as chooser:
            desk.keyboard.press("f")
        chooser.value.set_files({"name": name, "mimeType": "application/pdf", "buffer": data})
    expect(desk.locator("#chosen-files li")).to_have_count(2)
    desk.keyboard.press("Control+Enter")
    expect(desk.locator("#problem")).to_contain_text("notes.txt: Only photos")
    desk.get_by_role("button", name="Remove notes.txt").click()
    desk.press("#reply", "Control+Enter")
    expect(chat.locator(".said.staff .document")).to_contain_text("invoice.pdf")
    expect(desk.locator("#chosen-files li")).to_have_count(0)

    desk.get_by_role("link", name="Take back this file").click()
    desk.get_by_role("button", name="Take back this file").click()
    expect(chat.locator(".said.staff .document")).to_have_count(0)
    expect(chat.locator(".said.staff")).to_contain_text("Here it is.")
    expect(desk.locator(".taken-back")).to_contain_text("invoice.pdf")
