"""Ticks, counts and a reason, at phone width."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.support.axe import assert_accessible
from tests.support.environment import ROOT
from tests.support.own_tools import install_example
from tests.support.pages import PHONE, open_admin, open_chat, open_widget, write
from tests.support.scripted import call, say, voucher_call


@pytest.mark.slow_so_only_on("sqlite")
def test_a_return_is_started_corrected_and_confirmed_with_no_typing(product, site, model, new_page):
    product.environment |= model.environment
    site.open_with(product)
    page, site.account = new_page(**PHONE), "alex@example.com"
    page.goto(site.url)
    chat = open_widget(page)
    order, card = chat.locator(".card.order"), chat.locator(".request")
    refund, question = card.get_by_role("button", name="Refund"), card.locator(".question")
    model.will(call("lookup_order", order_number="2042"), say("Here it is."))
    write(chat, "My order?")

    order.get_by_text("Return items from this order").click()
    order.get_by_role("button", name="See the amount").click()
    expect(chat.locator("#problem")).to_have_text("Tick at least one item.")
    order.get_by_role("checkbox", name="vase").check()
    order.get_by_role("button", name="See the amount").click()
    expect(question).to_contain_text("€76.10, after a return fee of €3.90")
    expect(question).to_be_focused()

    card.get_by_role("checkbox", name="vase").press("Space")
    card.get_by_role("spinbutton").fill("3")  # Which ticks its line.
    card.get_by_label("Reason").select_option("Too small")
    expect(refund).to_be_hidden()
    assert_accessible(page.frames[1])

    # The card is shown again, so it is drawn again, and a typed yes is no answer to it.
    model.will(voucher_call("2042", reason="changed_mind"), say("See the card."))
    write(chat, "Where is my card?")
    expect(chat.locator("#log .said").last).to_contain_text("See the card.")
    write(chat, "yes")
    expect(chat.locator(".notice").last).to_contain_text("use the buttons")
    expect(card.get_by_role("checkbox", name="vase")).not_to_be_checked()
    expect(card.get_by_role("spinbutton")).to_have_value("3")

    card.get_by_role("spinbutton").press("Enter")
    expect(question).to_contain_text("€32.10")
    expect(question).to_be_focused()
    expect(question).to_be_in_viewport()
    expect(chat.locator("#log > :last-child")).to_contain_text("use the buttons")

    card.get_by_role("checkbox", name="vase").check()
    card.get_by_role("button", name="Undo my changes").click()
    refund.click()
    expect(card).to_contain_text(re.compile(r"too small.*3 × .*€36\.00.*€32\.10.*RET-", re.S))


@pytest.mark.slow_so_only_on("sqlite")
def test_the_picker_under_a_reply_gives_way_to_its_card(product, new_page):
    product.start_from_invented_shop()
    page = open_chat(new_page(**PHONE), product.serve().url)
    write(page, "Order 2042: the vase is broken, not the glasses, well except maybe the odd one")
    picker = page.locator(".said .asked")
    expect(picker.get_by_label("Reason")).to_have_value("damaged")
    picker.get_by_role("checkbox", name="vase").check()
    picker.get_by_role("button", name="See the amount").click()
    expect(page.locator(".request .question")).to_be_focused()
    expect(page.locator(".request .question")).to_be_in_viewport()
    expect(picker).to_have_count(0)


@pytest.mark.slow_so_only_on("sqlite")
def test_a_picker_with_no_known_reason_needs_one(product, new_page):
    product.start_from_invented_shop()
    page = open_chat(new_page(**PHONE), product.serve().url)
    write(page, "Commande 2042 : je veux renvoyer le vase ou alors les verres, je ne sais pas")
    picker = page.locator(".said .asked")
    picker.get_by_role("checkbox", name="vase").check()
    expect(picker.locator("select:invalid")).to_have_value("")
    picker.locator("select").select_option("too_big")
    picker.locator("button").click()
    expect(page.locator(".request select")).to_have_value("too_big")


REGISTER_MATCH = """
from assistant.tools.kinds import register
from tests.support.invented_kinds import Match
register(Match)
"""


@pytest.mark.slow_so_only_on("sqlite")
def test_a_field_is_changed_with_the_amount_in_sight(product, model, new_page, tmp_path):
    (folder := tmp_path / "kinds").mkdir()
    product.environment |= model.environment | install_example(folder, REGISTER_MATCH)
    product.environment["PYTHONPATH"] = f"{folder}{os.pathsep}{ROOT}"
    product.start_from_invented_shop()
    product.python(
        "from assistant.gate.rules import change_rules; from orders.actors import SYSTEM;"
        "change_rules(actor=SYSTEM, daily_voucher_cents=1_00)"
    )
    url = product.serve().url
    page = open_chat(new_page(locale="fr", **PHONE), url, "camille@example.com", lang="fr")
    model.will(call("match_offer", order_number="1042", line=1, seen_at="Bazar"), say("Voici la carte."))
    write(page, "Je l'ai vu moins cher dans un autre magasin")
    card = page.locator(".request")
    expect(page.locator("#log .said").last).to_contain_text("Voici la carte.")

    card.get_by_role("textbox").fill("Brocante")
    expect(card.locator(".total")).to_be_visible()
    expect(card.get_by_role("button", name="Confirmer")).to_be_hidden()
    card.get_by_role("button", name="Enregistrer").click()
    card.get_by_role("button", name="Confirmer").click()
    expect(card.locator(".arguments")).to_contain_text("Brocante")

    staff = open_admin(new_page(locale="fr", **PHONE), url, "admin")
    staff.goto(f"{url}/admin/assistant/request/")
    staff.locator("#result_list tbody a").first.click()
    title = staff.locator(".transcript .request h2")
    assert title.bounding_box()["height"] < 30  # One line, though its badge is long.
