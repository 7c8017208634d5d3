"""From a return for a bad fit to an exchange, at phone width."""

import pytest
from playwright.sync_api import expect

from tests.support.axe import assert_accessible
from tests.support.pages import PHONE, open_chat, write
from tests.support.scripted import call, say

GLASSES = """product_id,title,sku,options,price,currency,stock,url
VER-04-EN,Hand-blown water glass,VER-04-EN,Size: 25 cl,12.00,EUR,9,
VER-04-EN,Hand-blown water glass,VER-05,Size: 35 cl,12.00,EUR,9,
VER-04-EN,Hand-blown water glass,VER-03,Size: 15 cl,9.50,EUR,9,
"""


@pytest.mark.slow_so_only_on("sqlite")
def test_a_bad_fit_becomes_an_exchange_with_no_typing(product, model, new_page, tmp_path):
    product.environment |= model.environment
    product.start_from_invented_shop()
    (tmp_path / "products.csv").write_text(GLASSES)
    product.run("import_products", str(tmp_path / "products.csv"), "--source", "demo")
    page = open_chat(new_page(**PHONE), product.serve().url)
    model.will(
        call(
            "create_return_voucher", order_number="2042", items=[{"line": 2, "quantity": 1}], fit="too_small"
        ),
        say("See the card."),
    )
    write(page, "One glass is too small")

    card = page.locator(".request.proposed")
    card.get_by_label("What you would like in place of Hand-blown").select_option("VER-05")
    expect(card.get_by_role("button", name="Refund")).to_be_visible()  # The return itself has not changed.
    assert_accessible(page)
    card.get_by_role("button", name="See the exchange").click()
    expect(card.locator(".question")).to_contain_text("Shall we make this exchange?")

    card.get_by_role("combobox").select_option("VER-03")
    card.get_by_role("spinbutton").fill("2")
    expect(card.get_by_role("button", name="Confirm")).to_be_hidden()
    card.get_by_role("button", name="Update the amount").click()
    expect(card.locator(".question")).to_contain_text("You would get €5.00 back.")
    card.get_by_role("button", name="Confirm").click()
    expect(page.locator(".request.completed")).to_contain_text("2 × Hand-blown water glass (Size: 15 cl)")
