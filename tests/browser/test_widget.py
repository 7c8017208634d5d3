"""The widget on a second origin, at phone width."""

import pytest
from playwright.sync_api import expect

from tests.support.customers import token
from tests.support.pages import PHONE, intercepting, launcher, open_chat, open_widget, widget_in, write
from tests.support.scripted import Pause, say
from tests.support.waiting import eventually

ALEX, CAMILLE = "alex@example.com", "camille@example.com"


@pytest.mark.slow_so_only_on("postgresql")
def test_two_customers_in_turn_on_one_browser(product, site, new_page):
    site.open_with(product)
    page, site.account = new_page(**PHONE), ALEX
    page.goto(site.url)
    write(open_widget(page), "Where is my order 2042?")
    expect(widget_in(page).locator(".card.order")).to_contain_text("Stoneware vase")
    page.goto(f"{site.url}/next-page")
    expect(widget_in(page).locator(".card.order")).to_be_visible()  # Open still, with a fresh token.

    other_tab, site.account = page.context.new_page(), CAMILLE
    other_tab.goto(site.url)
    expect(page.locator("comptoir-widget iframe")).to_have_count(0)
    eventually(lambda: page.title() and len(page.frames) == 1)  # Playwright hears of it only during a call.
    expect(open_widget(other_tab).locator("#menu")).to_contain_text("Camille")
    expect(widget_in(other_tab).locator("body")).not_to_contain_text("2042")
    write(widget_in(other_tab), "Où en est ma commande 1051 ?")
    expect(widget_in(other_tab).locator(".card.order")).to_be_visible()

    other_tab.evaluate("Comptoir.logout()")
    assert other_tab.locator("comptoir-widget iframe").count() == 0
    expect(open_widget(other_tab).locator("#menu")).to_contain_text("Guest")
    expect(widget_in(other_tab).locator("body")).not_to_contain_text("1051")

    page.evaluate("token => Comptoir.identify(token)", token(ALEX))
    expect(widget_in(page).locator(".card.order")).to_contain_text("Stoneware vase")
    assert page.context.cookies() == []


@pytest.mark.slow_so_only_on("postgresql")
def test_signing_in_on_the_chats_own_page_closes_the_earlier_customers_tab(product, new_page):
    product.start_from_invented_shop()
    url = product.serve().url
    page = open_chat(new_page(), url, ALEX)
    write(page, "Where is my order 2042?")
    expect(page.locator(".card.order")).to_be_visible()
    open_chat(page.context.new_page(), url, CAMILLE)
    # Before the next poll.
    expect(page.locator("main")).to_contain_text("You are signed out", timeout=20_000)


@pytest.mark.slow_so_only_on("sqlite")
def test_a_guests_chat_lasts_across_pages_and_shows_what_is_unread(product, site, new_page, model):
    pause = Pause()
    model.will([pause, *say("We deliver to Belgium.")])
    product.environment |= model.environment
    site.open_with(product, colour="#ffd400")
    page = new_page(**PHONE)
    page.goto(site.url)
    write(open_widget(page), "Do you deliver to Belgium?")
    expect(widget_in(page).locator(".send")).to_have_css("background-color", "rgb(255, 212, 0)")
    pause.wait()
    widget_in(page).get_by_label("Close the chat").click()
    pause.release()
    expect(launcher(page)).to_have_accessible_name("Chat with Maison Exemple, 1 unread reply")

    page.goto(f"{site.url}/next-page")
    expect(launcher(page)).to_have_text("1")
    with page.expect_response("**/seen/"):
        expect(open_widget(page).locator("#log")).to_contain_text("We deliver to Belgium.")
    widget_in(page).locator("body").press("Escape")
    expect(launcher(page)).to_have_accessible_name("Chat with Maison Exemple")

    chat = open_widget(page)
    chat.get_by_role("button", name="Menu").click()
    chat.get_by_role("button", name="End this chat").click()
    chat.get_by_role("link", name="Open the chat").click()
    expect(chat.locator("#composer")).to_be_visible()
    expect(chat.locator("body")).not_to_contain_text("Belgium")

    with page.expect_console_message(lambda line: "allowed origins" in line.text):
        page.goto(site.url.replace("localhost", "127.0.0.1"))
    expect(launcher(page)).to_be_hidden()


@pytest.mark.slow_so_only_on("sqlite")
def test_the_keyboard_goes_to_the_chat_only_when_the_customer_opens_it(product, site, new_page):
    site.open_with(product)
    page = new_page()
    page.goto(site.url)
    box = open_widget(page).locator("#composer textarea")
    page.keyboard.type("Hello")
    expect(box).to_have_value("Hello")

    page.goto(f"{site.url}/next-page")
    widget_in(page).locator("#log[data-is-live]").wait_for(state="attached")
    assert page.evaluate("document.activeElement === document.body")


@pytest.mark.slow_so_only_on("sqlite")
def test_a_reply_that_comes_while_the_chat_closes_is_unread(product, site, new_page, model):
    pause, reports = Pause(), []
    model.will([pause, *say("We deliver to Belgium.")])
    product.environment |= model.environment
    site.open_with(product)
    page = new_page(**PHONE)
    # As if the shop's page were too busy to hear it yet.
    page.add_init_script(
        "addEventListener('message', (m) => m.data.is === 'closing' && m.stopImmediatePropagation())"
    )
    page.goto(site.url)
    write(chat := open_widget(page), "Do you deliver to Belgium?")
    expect(chat.locator("#status")).to_have_attribute("data-state", "working")
    page.on("request", lambda request: request.url.endswith("/seen/") and reports.append(request))
    chat.get_by_label("Close the chat").click()
    pause.release()
    expect(chat.locator("#status")).to_have_attribute("data-state", "idle")

    page.evaluate("Comptoir.close()")
    expect(launcher(page)).to_have_accessible_name("Chat with Maison Exemple, 1 unread reply")
    assert not reports


@pytest.mark.slow_so_only_on("sqlite")
def test_a_frame_that_did_not_load_can_be_closed_and_opened_again(product, site, new_page):
    site.open_with(product)
    page = new_page(**PHONE)
    intercepting(page, "**/widget/frame/").append(lambda route: route.fulfill(body="Bad gateway"))
    page.goto(site.url)
    launcher(page).click()
    expect(page.locator("comptoir-widget iframe")).to_be_visible()
    expect(launcher(page)).to_be_visible()
    expect(page.locator("comptoir-widget iframe")).to_have_count(0)
    expect(open_widget(page).locator("#composer")).to_be_visible()
    expect(launcher(page)).to_be_hidden()


@pytest.mark.slow_so_only_on("sqlite")
def test_what_is_typed_before_the_scripts_arrive_survives_enter_and_send(product, site, new_page):
    site.open_with(product)
    page, held = new_page(), []
    page.route("**/chat/chat*.js", lambda route: held.append(route))
    page.goto(site.url)
    launcher(page).click()
    box = widget_in(page).locator("#composer textarea")
    box.press_sequentially("Half\na thought")
    widget_in(page).get_by_label("Send", exact=True).click()
    while not held:
        page.wait_for_timeout(10)
    expect(box).to_have_value("Half\na thought")
    held.pop().continue_()

    widget_in(page).locator("#log[data-is-live]").wait_for(state="attached")
    expect(box).to_have_value("Half\na thought")
    widget_in(page).get_by_label("Send", exact=True).click()
    expect(widget_in(page).locator("#log .said.customer")).to_contain_text("Half a thought")
