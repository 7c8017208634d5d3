"""The main job, with the built-in model, as its users do it."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import PHONE, approve_the_oldest, open_admin, open_chat, write

CODE = re.compile(r"RET(-[A-Z2-9]{4}){4}")
WORDS = {
    "fr": {
        "email": "camille@example.com",
        "small": "Bonjour, mon colis 1042 est arrivé abîmé : le vase est en morceaux.",
        "large": "Le miroir de ma commande n° 1043 est fissuré",
        "amounts": ("80,00", "240,00"),
        "refund": "Remboursement",
        "typed": "un remplacement",
        "waiting": "En attente",
        "voucher": "Bon de retour",
    },
    "en": {
        "email": "alex@example.com",
        "small": "Hi, parcel #2042 arrived damaged and the vase is smashed.",
        "large": "The mirror from order 2043 is cracked",
        "amounts": ("€80.00", "€240.00"),
        "refund": "Refund",
        "typed": "a replacement",
        "waiting": "Awaiting approval",
        "voucher": "Return voucher",
    },
}


@pytest.fixture
def url(product):
    product.start_from_invented_shop()
    return product.serve().url


@pytest.mark.parametrize(
    ("language", "screen"),
    [
        pytest.param("fr", PHONE, marks=pytest.mark.slow_so_only_on("sqlite")),
        pytest.param("en", {}, marks=pytest.mark.slow_so_only_on("postgresql")),
    ],
)
def test_80_is_issued_and_240_is_approved_in_a_second_browser(url, new_page, language, screen):
    words = WORDS[language]
    page = open_chat(new_page(**screen), url, words["email"], lang=language)
    small, large = page.locator(".request").nth(0), page.locator(".request").nth(1)

    write(page, words["small"])
    expect(small).to_contain_text(words["amounts"][0])
    small.get_by_role("button", name=words["refund"]).dblclick()
    expect(small).to_contain_text(CODE)

    write(page, words["large"])
    expect(large).to_contain_text(words["amounts"][1])
    expect(page.locator("#status")).to_have_attribute("data-state", "idle")
    write(page, words["typed"])
    expect(large).to_contain_text(words["waiting"])
    expect(large).not_to_contain_text(CODE)

    page.evaluate("window.wasNotReloaded = true")
    approve_the_oldest(open_admin(new_page(locale=language), url, "agent"))
    expect(large).to_contain_text(CODE, timeout=20_000)  # Sooner than the page would ask by itself.
    assert page.evaluate("window.wasNotReloaded")
    expect(page.locator(".said.notice").last).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    code = large.locator("code").inner_text()
    large.get_by_role("link").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(words["voucher"])
    expect(page.locator("code")).to_have_text(code)


@pytest.mark.slow_so_only_on("sqlite")
def test_a_note_is_used_in_the_next_conversation_and_gone_once_deleted(url, new_page):
    page = open_chat(new_page(), url)
    reply = page.locator("#log .said.assistant")

    def ask_in_a_new_conversation():
        page.get_by_role("button", name="New conversation").click()
        expect(page.locator("#log .said")).to_have_count(0)
        page.wait_for_load_state()
        write(page, "Where is my parcel?")
        expect(reply).to_have_count(1)

    write(page, "Please remember that I prefer parcels left with the concierge.")
    expect(reply).to_have_count(1)
    write(page, "Please remember that I prefer parcels left with my neighbour.")
    expect(reply).to_have_count(2)
    page.get_by_role("button", name="Undo").dblclick()
    expect(page.locator(".notice").last).to_contain_text("Note restored")
    ask_in_a_new_conversation()
    expect(reply).to_contain_text("concierge")

    page.get_by_role("link", name="What we remember").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("There are no notes about you.")).to_be_visible()
    ask_in_a_new_conversation()
    expect(reply).not_to_contain_text("concierge")


def test_the_demos_first_page_leads_to_a_card_and_choices_are_buttons(embedded, new_page):
    page = new_page()
    page.goto(embedded.serve("--demo").url)
    page.get_by_role("button", name="Deux des verres").click()
    expect(page.locator(".request").get_by_label("Quantité de Verre")).to_have_value("2")

    write(page, "Je voudrais retourner un article de la commande 1043, il est cassé")
    page.locator("#log .said:last-child .choice", has_text="Miroir").click()
    expect(page.locator(".request").nth(1)).to_contain_text("240,00")

    write(page, "Comment je le nettoie ?")
    with page.expect_popup() as opened:
        page.locator(".sources a", has_text="Miroir").click()
    expect(opened.value.locator("h2:target")).to_have_text("Nettoyage")
