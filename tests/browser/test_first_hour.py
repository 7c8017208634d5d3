"""A new owner's first hour, with the README's own commands and settings."""

import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from assistant.demo.shop import PASSWORD
from tests.support.customers import token
from tests.support.docs import code_block
from tests.support.environment import ROOT
from tests.support.pages import PHONE, approve_the_oldest, go_to, open_admin, open_widget, write
from tests.support.scripted import call, say

ZOE = "zoe@example.com"
HELP = "# Livraison\n\nNous livrons en Belgique en quatre jours ouvrés."
README = (ROOT / "README.md").read_text(encoding="utf-8")


def command(name, source=README):
    """Its arguments, as the owner reads them."""
    return re.search(rf"comptoir ({name}[\w -]*)", source)[1].split()


def orders_file():
    """The example in the docs, with a dearer lamp that came yesterday."""
    example = code_block("shop/order-files.md", "Order spreadsheets", "csv")
    yesterday = str(datetime.now(UTC).date() - timedelta(days=1))
    return re.sub(r"\d{4}-\d\d-\d\d", yesterday, example).replace("80.00,10.00", "240.00,")


def choose_file(page, name, text):
    page.locator("[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": text.encode()})


def follow_the_checklist(admin, step):
    admin.locator("#site-name a").click()
    if admin.locator(".checklist").get_attribute("open") is None:  # It folds once the needed steps are done.
        admin.locator(".checklist summary").click()
    admin.locator(".checklist").get_by_role("link", name=step, exact=True).click()


def try_the_demo(shop, page):
    """Its own vouchers are in `test_wheel.py`."""
    _serve, *flags = command("serve", (ROOT / "Makefile").read_text())
    demo = shop.serve(*flags)
    page.goto(demo.url)
    expect(page.get_by_role("button", name="the vase is broken")).to_be_visible()
    open_admin(page, demo.url, re.search(rf"Operator +(\w+) / {PASSWORD}", demo.log)[1])
    demo.stop()


def set_the_model(shop, model):
    lines = re.findall(r"^COMPTOIR_\w+=.+", README, re.MULTILINE)
    (shop.folder / ".env").write_text("\n".join([*lines, f"COMPTOIR_MODEL_URL={model.url}"]))
    shop.environment["COMPTOIR_ENV_FILE"] = str(shop.folder / ".env")
    model.will(call("lookup_order", order_number="1042"), say("It has shipped."))
    assert re.match(r"mistral:\S+ works", shop.run(*command("doctor")).stdout)
    assert model.headers[-1]["Authorization"] == "Bearer your-key"


def load_the_shop(admin):
    expect(admin.locator(".checklist")).to_contain_text("1 of 9 done")  # The model. Nothing of the demo's.
    follow_the_checklist(admin, "Shop")
    admin.get_by_label("Shop name").fill("Lampes Exemple")
    admin.get_by_label("Return address").fill("1 rue Imaginaire")
    admin.get_by_role("button", name="Save").click()

    follow_the_checklist(admin, "Orders")
    choose_file(admin, "orders.csv", orders_file())
    admin.get_by_role("button", name="Preview").click()
    admin.get_by_role("button", name="Import 1 order").click()
    expect(admin.get_by_role("link", name="See the orders")).to_be_visible()

    follow_the_checklist(admin, "Help")
    admin.get_by_role("link", name="Import files").click()
    choose_file(admin, "livraison.md", HELP)
    admin.get_by_role("button", name="Import").click()
    expect(admin.locator(".messagelist")).to_contain_text("New: 1")


def try_as_a_customer(admin, model):
    follow_the_checklist(admin, "Try as a customer")
    admin.get_by_role("button", name="Try as this customer").first.click()
    model.will(call("search_help", query="livraison en Belgique"), say("Oui, en quatre jours ouvrés."))
    write(admin, "Livrez-vous en Belgique ?")
    expect(admin.locator(".sources a")).to_have_text("Livraison")
    admin.go_back()


def paste_the_widget(admin, shop, site):
    follow_the_checklist(admin, "Widget")
    admin.get_by_label("Sites that may show it").fill(site.url)
    admin.get_by_role("button", name="Save").click()
    expect(admin.locator(".messagelist")).to_be_visible()
    secret = (shop.folder / "data" / "secrets" / "COMPTOIR_SHOP_SECRET").read_text().strip()
    tag = admin.locator(".snippet pre").first.inner_text()
    site.pasted_tag = tag.replace('data-token=""', f'data-token="{token(ZOE, secret=secret)}"')


def audit(admin, code):
    go_to(admin, "Audit log")
    admin.get_by_role("button", name="Verify now").click()
    expect(admin.locator("#standing")).to_contain_text(re.compile(r"Intact\s+Last verified .* by owner"))
    admin.locator("[name=q]").fill(code)
    admin.get_by_role("button", name="Search", exact=True).click()
    admin.wait_for_url(f"**{code}*")
    issued = admin.locator("#result_list tr", has_text="Voucher issued")
    expect(issued).to_contain_text(re.compile(r"€240\.00\s*Staff · owner"))


def test_from_the_demo_to_an_audited_voucher_on_the_shops_own_site(embedded, model, site, new_page):
    shop = embedded
    del shop.environment["COMPTOIR_SHOP_SECRET"], shop.environment["COMPTOIR_AUDIT_KEY"]
    try_the_demo(shop, new_page())

    account = ("--noinput", "--username=owner", "--email=owner@example.com")
    shop.run(*command("createsuperuser"), *account, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    set_the_model(shop, model)
    site.comptoir, site.language = shop.serve(*command("serve")[1:]).url, "fr"
    admin = open_admin(new_page(), site.comptoir, "owner")
    load_the_shop(admin)
    try_as_a_customer(admin, model)
    paste_the_widget(admin, shop, site)

    page = new_page(**PHONE)
    page.goto(site.url)
    chat = open_widget(page)
    write(chat, "return 1042 : la lampe est arrivée cassée et je veux la renvoyer")
    card = chat.locator(".request")
    card.get_by_role("button", name="Remboursement").click()
    expect(card).to_contain_text("En attente")

    admin.locator("#site-name a").click()
    expect(admin.locator(".checklist")).to_contain_text("6 of 9 done")
    approve_the_oldest(admin)
    audit(admin, card.locator("code").inner_text())
