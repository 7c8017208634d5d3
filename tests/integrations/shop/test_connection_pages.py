from assistant.models import Entry, Payload
from orders.connectors.forms import OtherShopForm
from orders.connectors.shopify.form import ShopifyForm
from orders.connectors.woocommerce.form import WooCommerceForm
from orders.models import Connection, Order
from tests.support.connections import stored_connection
from tests.support.jobs import run_jobs
from tests.support.mock_shopify import OLD_TOKEN
from tests.support.shop import add_staff

PAGE = "/admin/orders/connection/"


def edit(admin, shop, **fields):
    form = {"is_active": "on", "shop_url": shop.url} | fields
    return admin.post(f"{PAGE}{stored_connection().pk}/change/", form)


def act(client, action):
    return client.post(PAGE, {"connection": stored_connection().pk, "action": action}, follow=True)


def test_an_administrator_connects_a_shop_and_never_sees_its_secrets_again(shop, admin):
    shop.add_order("1001")
    add = f"{PAGE}add/?platform={shop.platform}"
    refused = admin.post(add, shop.form() | {"source": ""})
    assert admin.post(add, shop.form()).status_code == 302
    assert "already has a connection" in admin.post(add, shop.form()).text
    run_jobs()

    connection = stored_connection()
    assert (Order.objects.get().source, connection.secrets) == ("shop", shop.secrets)
    pages = [refused, act(admin, "test"), admin.get(f"{PAGE}{connection.pk}/change/")]
    assert "The shop answers" in pages[1].text and f"/webhooks/{connection.pk}" in pages[1].text
    rows = [list(table.objects.values()) for table in (Connection, Entry, Payload)]
    everything = f"{rows} {[page.text for page in pages]}"
    assert not any(secret in everything for secret in shop.secrets.values())
    assert Entry.objects.get(event="connection.added").actor_kind == "staff"


def test_an_empty_secret_is_kept_and_a_change_is_audited_by_name(woo, admin):
    woo.connect()
    edit(admin, woo)
    edit(admin, woo, consumer_secret="cs_mistyped", source="renamed")

    assert stored_connection().secrets == woo.secrets | {"consumer_secret": "cs_mistyped"}
    assert stored_connection().source == "shop"
    assert Entry.objects.get(event="connection.changed").data["fields"] == ["consumer_secret"]
    assert "Access was denied" in act(admin, "test").text
    assert stored_connection().state == "failing"


def test_keys_do_not_follow_a_new_address(shop, admin, listener):
    shop.connect()
    run_jobs()
    assert "Enter this again" in edit(admin, shop, shop_url=listener.url).text
    assert stored_connection().shop_url == shop.url

    edit(admin, shop, shop_url=listener.url, **shop.secrets)
    assert (stored_connection().cursor, stored_connection().encrypted_token) == ({}, "")


def test_each_write_is_off_until_an_administrator_turns_it_on(shop, admin, operator):
    admin.post(f"{PAGE}add/?platform={shop.platform}", shop.form())
    assert stored_connection().writes == [] and "Every write is off" in admin.get(PAGE).text
    assert edit(operator, shop, write_refund="on").status_code == 403

    edit(admin, shop, write_refund="on", write_cancel="on")
    entry = Entry.objects.get(event="connection.changed")
    assert stored_connection().writes == entry.data["writes"] == ["cancel", "refund"]
    assert "Cancel and refund an order · Refund a voucher" in operator.get(PAGE).text
    assert admin.get(f"{PAGE}{stored_connection().pk}/change/").context["form"]["write_cancel"].value()
    assert "write_" not in admin.get(f"{PAGE}add/?platform=other").text


def test_writes_do_not_follow_a_new_address(shop, admin, listener):
    shop.connect()
    edit(admin, shop, write_cancel="on")
    edit(admin, shop, shop_url=listener.url, write_cancel="on", **shop.secrets)

    assert stored_connection().writes == [] and "every write to the shop is off" in admin.get(PAGE).text


def test_secrets_can_be_entered_again_under_a_new_secret_key(woo, signed_in, settings):
    woo.connect()
    settings.SECRET_KEY = "another-key-" * 5
    admin = signed_in(add_staff("admin"))  # An earlier session would end with the key.
    assert "This secret is needed" in edit(admin, woo).text

    edit(admin, woo, **woo.secrets)
    assert "The shop answers" in act(admin, "test").text


def test_a_shopify_token_replaces_the_client_id(shopify, admin):
    shopify.connect()
    edit(admin, shopify, access_token=OLD_TOKEN)
    shopify.scopes = {"read_orders"}
    page = act(admin, "test").text

    assert shopify.calls[-1].headers["X-Shopify-Access-Token"] == OLD_TOKEN
    assert "last 60 days" in page and "no code is created" in page


def test_reading_all_again_finds_what_a_new_scope_shows(shopify, admin):
    shopify.add_order("#old", days_ago=100)
    shopify.wait(hours=1)
    shopify.scopes.remove("read_all_orders")
    shopify.connect()
    run_jobs()
    shopify.scopes.add("read_all_orders")
    for action, count in [("sync", 0), ("sync_all", 1)]:
        act(admin, action)
        run_jobs()
        assert Order.objects.count() == count


def test_the_shops_words_stay_text(woo, admin):
    woo.add_order("<b>1</b>", total="<i>")
    woo.connect()
    run_jobs()
    page = admin.get(PAGE).text

    assert "&lt;b&gt;1" in page and "&lt;i&gt;" in page


def test_only_a_connection_that_is_off_is_deleted_and_its_orders_stay(woo, admin):
    woo.add_order("1")
    woo.connect()
    run_jobs()
    assert "Turn the connection off" in act(admin, "delete").text

    edit(admin, woo, is_active="")
    act(admin, "delete")
    assert (Connection.objects.count(), Order.objects.count()) == (0, 1)
    assert Entry.objects.filter(event="connection.deleted").exists()
    assert admin.post(PAGE, {"connection": "x", "action": "test"}).status_code == 404


def test_operators_read_and_agents_do_not(woo, signed_in, agent, operator):
    change = f"{PAGE}{woo.connect().pk}/change/"

    assert "Sync now" not in operator.get(PAGE).text and woo.url in operator.get(PAGE).text
    refusals = [act(operator, "sync"), operator.get(change), operator.get(f"{PAGE}add/?platform=other")]
    assert {response.status_code for response in [*refusals, signed_in(agent).get(PAGE)]} == {403}


def test_a_form_names_what_is_wrong(db):
    """Forms alone: none of these addresses is called."""
    causes = [
        (WooCommerceForm, "shop_url", "http://shop.example", "must start with https://"),
        (WooCommerceForm, "shop_url", "http://localhost.shop.example", "must start with https://"),
        (WooCommerceForm, "shop_url", "shop.example", "whole address"),
        (WooCommerceForm, "shop_url", "https://shop.example:99999", "whole address"),
        (WooCommerceForm, "shop_url", "https://ck:cs@shop.example", "name or a password"),
        (WooCommerceForm, "shop_url", "https://shop.example/?key=1", "without ? or #"),
        (WooCommerceForm, "webhook_secret", "a&amp;b" * 5, "only letters and digits"),
        (WooCommerceForm, "consumer_key", "clé", "no accented letters"),
        (ShopifyForm, "shop_url", "https://shop.example", ".myshopify.com"),
        (ShopifyForm, "client_secret", "", "needed"),
        (OtherShopForm, "events_url", "http://shop.example/events", "must start with https://"),
        (OtherShopForm, "push_secret", "short", "at least 32"),
        (OtherShopForm, "push_secret", "", "needed"),
    ]
    for form, field, value, cause in causes:
        assert cause in form({field: value}).errors[field][0], value
    assert "events_secret" in OtherShopForm({"events_url": "https://shop.example/events"}).errors
