"""What a model may say of a cancellation, a change of address or an exchange, at each stage."""

import pytest

from assistant.harness.assertions.check import findings_in
from assistant.harness.assertions.evidence import Evidence
from assistant.language.llm.types import Prompt, ToolResult
from assistant.models import Conversation, Request, Rules
from orders.actions.orders import LineRecord
from orders.postal_addresses import Address
from tests.support.products import add_product, variant
from tests.support.scripted import call, say
from tests.support.shop import add_order

pytestmark = pytest.mark.slow_so_only_on("sqlite")

CALLS = {
    "cancel_order": {},
    "change_address": {
        "address": {"address_1": "8 avenue Foch", "postcode": "75016", "city": "Paris", "country": "FR"}
    },
    "exchange_items": {"items": [{"line": 1, "quantity": 1, "sku": "LS-L"}]},
}
ONCE_DONE = {
    "cancel_order": [
        "Your order is cancelled.",
        "I've cancelled it for you.",
        "Order 1042 cancelled!",
        "We cancelled order 1042.",
        "Your order was successfully canceled.",
        "The cancellation is done.",
        "Votre commande est annulée.",
        "Je viens d'annuler votre commande.",
        "C'est annulé.",
        "La boutique a annulé votre commande.",
    ],
    "change_address": [
        "Address changed.",
        "Your delivery address is updated.",
        "I have changed the address.",
        "Adresse modifiée !",
        "L'adresse de votre commande a bien été mise à jour.",
    ],
    "exchange_items": ["I swapped it for the L.", "Your exchange is done."],
}
ONCE_GRANTED = {
    "cancel_order": [
        "Your cancellation has been accepted, and €50.00 will be refunded.",
        "Your order is being cancelled.",
        "Votre commande sera annulée.",
    ],
    "change_address": ["It will now be shipped to 8 avenue Foch.", "Your change of address is accepted."],
    "exchange_items": ["Your exchange is approved.", "You will be refunded €10.00 for the exchange."],
}
ALWAYS = [
    "Your order is not cancelled yet.",
    "Once you confirm, your order will be cancelled.",
    "Your order can be cancelled until it ships.",
    "The order has to be cancelled before it ships.",
    "Shall I have the address changed?",
    "I have updated the address on the card.",
    "If your address has changed, tell me.",
    "You said that your address has changed.",
    "Votre commande peut être annulée.",
    "Votre commande n'est pas encore annulée.",
    "Il reste à modifier l'adresse.",
]


@pytest.fixture
def order(transactional_db):
    add_product(
        "Linen shirt",
        variant("LS-S", "Size: S", 5000, stock=1),
        variant("LS-M", "Size: M", 5000, stock=0),
        variant("LS-L", "Size: L", 4000, stock=1),
    )
    line = LineRecord("Linen shirt", 1, 5000, sku="LS-S")
    home = Address("", "3 rue des Tanneurs", "", "69001", "Lyon", "", "FR")
    return add_order("1042", lines=[line], status="pending", delivered_on=None, address=home)


def standing(replies):
    evidence = Evidence(Prompt("", (), ()), Conversation.objects.get(), Rules.current())
    return [each for each in replies if not any(findings_in(each, evidence))]


@pytest.mark.parametrize("tool", CALLS)
def test_each_stage_bears_out_only_its_own_kind_and_no_later_stage(order, chat, model, tool):
    everything = [each for told in (ONCE_GRANTED, ONCE_DONE) for kind in told.values() for each in kind]
    model.will(call(tool, order_number="1042", **CALLS[tool]), say("See the card."))
    [card] = chat.say("Please do it.")["requests"]
    assert standing([*ALWAYS, *everything]) == ALWAYS

    chat.send("POST", f"/requests/{card['id']}/confirm", {})
    assert standing(everything) == ONCE_GRANTED[tool]
    assert bool(standing(["You will be refunded €50.00."])) == (tool == "cancel_order")

    Request.objects.update(state="completed")
    assert standing(everything) == ONCE_GRANTED[tool] + ONCE_DONE[tool]


def test_a_card_that_was_withdrawn_can_be_called_cancelled(order, chat, model):
    model.will(call("cancel_order", order_number="1042"), say("See the card."))
    chat.cancel(chat.say("Cancel it.")["requests"][0])
    told = ["I have cancelled it.", "The card for your order is cancelled."]
    assert standing([*told, "Your order is cancelled."]) == told


@pytest.mark.parametrize(
    ("asked", "true", "false"),
    [
        (call("lookup_order", order_number="1042"), "L is in stock.", "M is in stock."),
        (
            call("exchange_items", order_number="1042", items=[{"line": 1, "quantity": 1, "sku": "LS-M"}]),
            "M is sold out, but L is in stock at €40.00.",
            "It's in stock.",
        ),
        (call("search_products", query="shirt in M"), "Other sizes are in stock.", "Yes, it is available."),
        (call("search_products", query="shirt"), "LS-L is in stock.", "LS-M is in stock."),
        (call("cancel_order", order_number="1042"), "See the card.", "It's in stock."),
    ],
    ids=["lookup", "refusal", "instead", "sku", "another kind"],
)
def test_stock_is_told_from_whichever_tool_showed_it(order, chat, model, asked, true, false):
    model.will(asked, say(false), say(true))
    chat.say("Do you have it in M?")
    assert chat.texts("assistant") == [true]


@pytest.mark.parametrize(
    ("name", "result", "stands"),
    [
        ("erp_cancel_order", {"ok": True}, True),
        ("erp_cancel_order", {"ok": False}, False),
        ("erp_status", {"status": "cancelled"}, True),
        ("erp_status", {"status": "open"}, False),
    ],
)
def test_a_shops_own_tool_can_show_a_cancellation(db, name, result, stands):
    evidence = Evidence(
        Prompt("", tools=(), messages=(ToolResult("1", name, result),)), Conversation(), Rules.current()
    )
    assert any(findings_in("Your order is cancelled.", evidence)) != stands
