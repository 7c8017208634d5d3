"""Takes the pictures in docs/images from a new demo: `make screenshots`. No run of the tests collects it."""

import io
import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.environment import ROOT
from tests.support.pages import go_to, open_admin, open_chat, write
from tests.support.waiting import eventually

PHONE = {"viewport": {"width": 430, "height": 932}, "device_scale_factor": 1.5}
DESK = {"viewport": {"width": 1280, "height": 900}}


@pytest.fixture
def url(embedded):
    web = embedded.web("--demo", COMPTOIR_DEMO_DAYS="30")
    history = embedded.folder / "data" / "demo" / "history.json"
    eventually(lambda: history.exists() and json.loads(history.read_text())["is_finished"], seconds=600)
    return web.url


def save(page, name):
    page.mouse.move(0, 0)
    picture = Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    small = picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    small.save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)


def say(chat, text):
    replies = chat.locator("#log .said.assistant")
    before = replies.count()
    write(chat, text)
    expect(replies).to_have_count(before + 1)
    expect(chat.locator("#status")).not_to_have_attribute("data-state", "working")


def test_the_demo_is_pictured(url, new_page):
    desk = open_admin(new_page(**DESK), url, "agent")
    go_to(desk, "Inbox")
    save(desk, "list")

    chat = open_chat(new_page(**PHONE), url)
    say(chat, "The mirror in order 2043 arrived cracked.")
    chat.locator(".request").evaluate("card => card.scrollIntoView({behavior: 'instant'})")
    save(chat, "chat")
    chat.get_by_role("button", name="Refund").click()
    expect(chat.locator(".request")).to_contain_text("Awaiting approval")

    go_to(desk, "Approvals")
    desk.locator("#result_list tbody tr", has_text="2043").locator("a").first.click()
    save(desk, "approval")
    desk.click("button[value=approve]")
    expect(chat.locator(".request code")).to_be_visible()

    write(chat, "I would like to talk to a person about the carrier.")
    expect(chat.locator("#status")).to_have_attribute("data-state", "with_staff")
    go_to(desk, "Inbox")
    desk.locator("#result_list tbody tr", has_text="Alex").locator("a").first.click()
    save(desk, "inbox")

    operator = open_admin(new_page(**DESK), url, "operator")
    operator.goto(desk.url)
    operator.get_by_role("link", name="Trace").click()
    save(operator, "trace")
    go_to(operator, "Dashboard")
    save(operator, "dashboard")

    go_to(desk, "Return vouchers")
    desk.fill("[name=q]", chat.locator(".request code").inner_text())
    desk.press("[name=q]", "Enter")
    expect(desk.get_by_role("button", name="Mark as received")).to_be_visible()
    save(desk, "voucher")
