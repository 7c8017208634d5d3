"""`search_products` in a conversation: its result, its cards, and what a model may then say."""

import pytest

from tests.support.guests import Guest
from tests.support.products import add_product, variant
from tests.support.scripted import call, say


@pytest.fixture
def shirt(transactional_db):
    return add_product(
        "Linen shirt",
        variant("LS-S", "Size: S; Colour: Blue", 5900, stock=417),
        variant("LS-M", "Size: M; Colour: Blue", 5900, stock=0),
        variant("LS-L", "Size: L; Colour: Blue", 6400, stock=None),
    )


def test_the_tool_is_offered_only_with_a_catalogue(chat, model):
    def is_offered():
        model.will(say("Hello."))
        chat.say("Hello")
        return "search_products" in [each["function"]["name"] for each in model.requests[-1]["tools"]]

    assert not is_offered()
    add_product("Vase")
    assert is_offered()


def test_the_result_and_the_api_give_availability_and_never_the_count(chat, model, shirt):
    model.will(call("search_products", query="linen shirt"), say("Here it is."))

    [card] = chat.say("Do you have linen shirts?")["products"]

    [product] = model.results[-1]["products"]
    assert (product["title"], product["url"]) == ("Linen shirt", "https://shop.example/p/ls-s")
    assert [each["availability"] for each in product["variants"]] == ["in_stock", "out_of_stock", "unknown"]
    assert product["variants"][0] == {
        "sku": "LS-S",
        "options": "Size: S; Colour: Blue",
        "price": "59.00",
        "currency": "EUR",
        "availability": "in_stock",
    }
    assert card == product | {"at": card["at"]}


def test_a_size_that_is_sold_out_comes_with_those_in_stock(chat, model, shirt):
    model.will(call("search_products", query="linen shirt in M"), say("M is sold out, but S is in stock."))

    chat.say("In M?")

    assert model.results[-1]["products"][0]["in_stock_instead"] == ["Size: S; Colour: Blue"]
    assert chat.texts("assistant") == ["M is sold out, but S is in stock."]


def test_a_guest_sees_a_card_whose_text_stays_text(transactional_db, model):
    add_product("Vase <b>rond</b>", variant("V", url="javascript:alert(1)"))
    guest = Guest()
    model.will(call("search_products", query="vase"), say("Here it is."))

    guest.say("A vase?")

    page = guest.page
    assert "Vase &lt;b&gt;rond&lt;/b&gt;" in page and "In stock" in page and "javascript:" not in page


def test_a_product_s_link_and_price_pass_the_guards(chat, model, shirt):
    reply = "It costs 59.00 EUR in S, which is in stock: https://shop.example/p/ls-s"
    model.will(
        call("search_products", query="linen shirt https://else.example/x"), say(f"{reply} else.example/x")
    )

    chat.say("How much is the linen shirt?")

    assert chat.texts("assistant") == [f"{reply} [link removed]"]


@pytest.mark.parametrize(
    "claim", ["Yes, it is in stock in size L.", "Your refund of 64.00 EUR has been issued."]
)
def test_what_the_catalogue_does_not_show_does_not_stand(chat, model, shirt, claim):
    model.will(call("search_products", query="linen shirt"), say(claim), say(claim))

    chat.say("Do you have it in L?")

    [reply] = chat.texts("assistant")
    assert reply.startswith("I cannot")
