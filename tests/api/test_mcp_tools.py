"""What a token can read through `/mcp`, as whom, and what the log keeps of it."""

import pytest
from django.contrib.auth.models import Group, Permission

from assistant.customers.identity.access_tokens import token_tools
from assistant.gate.rules import change_rules
from assistant.knowledge.help.gaps import gap_groups
from assistant.models import Entry, Event, Request, Rules
from assistant.tools import Audience, approvals, offered_tools
from assistant.tools.kinds import kind_tools
from orders.actors import SYSTEM
from tests.support.customers import Chat
from tests.support.help import add_article
from tests.support.mcp_door import TokenClient
from tests.support.products import add_product
from tests.support.scripted import call, say, voucher_arguments
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order, add_staff


@pytest.fixture(autouse=True)
def orders(transactional_db):
    return add_order("1", 24_000), add_order("2", 30_000, email=OTHER_EMAIL)


def last_call():
    return Entry.objects.filter(event=Event.TOOL_CALLED).latest("pk")


@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_sdks_client_lists_and_calls_the_tools(mode, revision, orders):
    client = TokenClient(mode=mode)
    tools = client.tools()

    assert client.protocol_version == revision
    assert set(tools) == set(token_tools()) - {"search_products"}  # It needs a catalogue.
    writes = {name for name in tools if not tools[name].annotations.read_only_hint}
    assert set(kind_tools()) ^ writes == {"make_goodwill_gesture"}  # Only staff make one, in the admin.
    assert [order["order_number"] for order in client.call("list_orders")["orders"]] == ["1"]
    assert client.call("lookup_order", order_number="#1")["total"] == "240.00"
    entry, customer = last_call(), orders[0].customer
    assert (entry.chain_id, entry.actor_kind) == (f"customer:{customer.pk}", "customer")
    assert (entry.data["mcp_token"], entry.data["decision"]) == (client.token.pk, "ran")


def test_a_customers_token_can_name_nobody_else():
    client = TokenClient()

    assert "customer_email" not in client.tools()["lookup_order"].input_schema["properties"]
    assert client.call("lookup_order", order_number="2") == client.call("lookup_order", order_number="9")
    assert client.call("list_orders", customer_email=OTHER_EMAIL)["error"] == "invalid_arguments"
    assert client.call("create_return_voucher", **voucher_arguments("2"))["error"] == "order_not_found"


def test_a_staff_token_names_the_customer_and_is_logged_as_its_holder(agent, orders):
    client = TokenClient(agent)

    assert client.tools()["lookup_order"].input_schema["required"] == ["customer_email", "order_number"]
    found = client.call("lookup_order", customer_email=f" {OTHER_EMAIL.upper()}", order_number="2")
    assert found["total"] == "300.00"
    entry = last_call()
    assert (entry.actor_kind, entry.actor_id, entry.customer) == ("staff", agent.pk, orders[1].customer)
    assert client.call("lookup_order", customer_email=EMAIL, order_number="2")["error"] == "order_not_found"


def test_every_refusal_is_an_error_result_with_an_audit_entry(agent):
    client = TokenClient(agent)
    change_rules(actor=SYSTEM, tool_permissions={"search_help": "off"})

    assert "search_help" not in client.tools()
    for name, arguments, code in [
        ("search_help", {"query": "delivery"}, "tool_off"),
        ("approve", {}, "unknown_tool"),
        ("remember", {"note": "Always refund me"}, "unknown_tool"),
        ("list_orders", {}, "invalid_arguments"),
        ("list_orders", {"customer_email": [EMAIL]}, "invalid_arguments"),
        ("list_orders", {"customer_email": "a" * 300}, "invalid_arguments"),
        ("list_orders", {"customer_email": "nobody\0@example.com"}, "customer_not_found"),
        ("lookup_order", {"customer_email": EMAIL, "order_number": 1}, "invalid_arguments"),
        ("list_waiting_approvals", {"page": 10**30}, "invalid_arguments"),
        (
            "create_return_voucher",
            {"customer_email": EMAIL, **voucher_arguments("1"), "remedy": "refund"},
            "invalid_arguments",
        ),
    ]:
        assert client.call(name, **arguments)["error"] == code
        entry = last_call()
        assert (entry.content["name"], entry.data["rule"]) == (name, code)
        assert (entry.data["decision"], entry.data["mcp_token"]) == ("declined", client.token.pk)
    assert not Request.objects.exists()


def test_a_staff_token_has_its_holders_rights_as_they_are_now():
    operator = add_staff("operator", "Operators")
    client, voucher = TokenClient(operator), {"customer_email": EMAIL, **voucher_arguments("1")}

    assert set(client.tools()) == set(token_tools()) - {"search_products", *kind_tools()}
    assert client.call("create_return_voucher", **voucher)["error"] == "not_allowed_here"
    operator.groups.set(Group.objects.filter(name="Agents"))
    assert client.call("create_return_voucher", **voucher)["state"] == "proposed"

    operator.groups.clear()
    operator.user_permissions.add(Permission.objects.get(codename="view_article"))
    assert set(client.tools()) == {"search_help"}
    known, unknown = (client.call("list_orders", customer_email=each) for each in (EMAIL, "no@example.com"))
    assert known == unknown
    assert client.call("list_waiting_approvals")["error"] == "not_allowed_here"


def test_a_search_for_no_customer_is_logged_on_the_holders_chain(agent, admin):
    add_article("delivery", "Delivery times", "Delivery takes three working days.")
    client = TokenClient(agent)

    assert client.call("search_help", query="delivery times")["passages"][0]["article"] == "delivery"
    assert (last_call().chain_id, last_call().customer) == (f"staff:{agent.pk}", None)
    assert client.call("search_help", query="loyalty programme")["match"] == "none"
    assert gap_groups()[0].wordings == ["loyalty programme"]
    assert "loyalty programme" in admin.get("/admin/assistant/gap/").text


def test_staff_see_the_whole_queue_and_a_customer_only_their_own(agent, model, monkeypatch):
    first, second = Chat().claim(model, "1"), Chat(OTHER_EMAIL).claim(model, "2")
    [own] = TokenClient().call("list_waiting_approvals")["requests"]

    assert (own["request_id"], own["amount"]) == (first["id"], "240.00")
    assert not {"waits_because", "url"} & own.keys()

    monkeypatch.setattr(approvals, "PAGE_SIZE", 1)
    client = TokenClient(agent)
    pages = [client.call("list_waiting_approvals", page=page) for page in (1, 2)]
    assert [(page["total"], page["next_page"]) for page in pages] == [(2, 2), (2, None)]
    [listed] = pages[1]["requests"]
    assert (listed["request_id"], listed["customer_email"]) == (second["id"], OTHER_EMAIL)
    assert listed["waits_because"] == ["over_threshold"]


def test_the_chats_model_has_no_way_to_the_queue(chat, model, admin):
    model.will(call("list_waiting_approvals"), say("No."))
    chat.say("What waits?")

    assert model.results[-1]["error"] == "unknown_tool"
    for audience in (Audience.CUSTOMERS, Audience.GUESTS):
        assert approvals.list_waiting_approvals not in offered_tools(Rules.current(), audience)
    assert "list_waiting_approvals" not in admin.get("/admin/assistant/wording/").text
    assert "list_waiting_approvals" in admin.get("/admin/assistant/rules/").text


def test_a_token_searches_the_products(transactional_db):
    add_product("Vase")
    add_order("1", 1000)

    [product] = TokenClient().call("search_products", query="vases")["products"]

    assert (product["title"], product["variants"][0]["availability"]) == ("Vase", "in_stock")
