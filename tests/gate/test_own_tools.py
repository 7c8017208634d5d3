"""A shop's package adds a tool with one decorator and one setting."""

import os
import sys
from contextlib import closing
from unittest.mock import patch

import pytest

from assistant.backoffice.rules import RulesForm
from assistant.config import environment
from assistant.config.own_tools import load_own_tools
from assistant.gate.rules import change_rules
from assistant.models import Request, Rules
from assistant.tools import REGISTRY
from orders.actors import SYSTEM
from tests.support.customers import RemoteChat
from tests.support.jobs import run_jobs
from tests.support.own_tools import EXAMPLE, Warehouse, install_example
from tests.support.scripted import Pause, call, say
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order
from tests.support.waiting import eventually

IMPORTS = "from assistant.tools import *\n"
TEXT = {"type": "string"}


@pytest.fixture
def warehouse(monkeypatch):
    with closing(Warehouse()) as server:
        monkeypatch.setenv("WAREHOUSE_URL", server.url)
        yield server


@pytest.fixture
def load(tmp_path, monkeypatch, settings):
    def load_source(source, **variables):
        with patch.dict(os.environ, install_example(tmp_path, source) | variables):
            settings.TOOL_MODULES = environment.modules("COMPTOIR_TOOLS")
        monkeypatch.syspath_prepend(tmp_path)
        load_own_tools()

    with patch.dict(REGISTRY):
        yield load_source
    for name in ("my_shop", "my_shop.tools"):
        sys.modules.pop(name, None)


def ask_for_a_message(chat, model, number):
    model.will(call("add_gift_message", order_number=number, message="Bravo !"), say("See the card."))
    return chat.say("Add a message.")["requests"][-1]


def declaring(function="def gift(caller)", description="Wrap it.", **keywords):
    keywords = {"permission": "read"} | keywords
    return f"{IMPORTS}@tool({description!r}, **{keywords!r})\n{function}: return {{}}"


@pytest.mark.slow_so_only_on("sqlite")
def test_the_example_in_the_docs_runs_and_a_kill_does_not_repeat_it(embedded, model, warehouse):
    assert len(EXAMPLE.splitlines()) <= 20
    embedded.start_from_invented_shop()
    paths = os.pathsep.join(filter(None, [str(embedded.folder), os.environ.get("PYTHONPATH")]))
    variables = install_example(embedded.folder) | model.environment
    embedded.python("from orders.models import Order; Order.objects.update(status='pending')")
    web = embedded.web(**variables, PYTHONPATH=paths, WAREHOUSE_URL=warehouse.url)
    chat = RemoteChat(web.url, "alex@example.com")

    proposed = ask_for_a_message(chat, model, "2042")
    chat.confirm(proposed)
    eventually(lambda: chat.read()["requests"][0]["state"] == "completed")
    assert [(gift["order"].lstrip("#"), gift["message"], gift["key"]) for gift in warehouse.gifts] == [
        ("2042", "Bravo !", proposed["id"])
    ]

    warehouse.before_answering = pause = Pause()
    chat.confirm(ask_for_a_message(chat, model, "2043"))
    pause.wait()
    web.stop()
    pause.release()
    embedded.python(
        "from datetime import UTC, datetime; from assistant.models import Job, Request\n"
        "long_ago = datetime(2020, 1, 1, tzinfo=UTC)\n"
        "Job.objects.update(lease_until=long_ago); Request.objects.update(sent_at=long_ago)"
    )
    web.start()
    eventually(lambda: chat.read()["requests"][1]["outcome_unknown"])
    assert len(warehouse.gifts) == 2


@pytest.mark.parametrize(
    ("order", "status", "state", "posts"),
    [
        ({"status": "pending"}, 200, "completed", 1),
        ({"status": "pending"}, 502, "awaiting_approval", 1),
        ({"status": "shipped"}, 200, "failed", 0),
        ({"status": "pending", "email": OTHER_EMAIL}, 200, "failed", 0),
    ],
)
def test_the_example_acts_on_the_customers_own_pending_orders(
    load, chat, model, warehouse, order, status, state, posts
):
    load(EXAMPLE)
    add_order("7", 10_00, **order)
    warehouse.status = status
    chat.confirm(ask_for_a_message(chat, model, "7"))
    run_jobs()

    assert (Request.objects.get().state, len(warehouse.gifts)) == (state, posts)


def test_a_tool_reads_the_customer_and_their_orders_and_no_others(load, chat, model):
    load(
        f"{IMPORTS}@tool('Count.', permission=Permission.READ)\n"
        "def mine(caller): return caller.customer.email, [o['order_number'] for o in customer_orders(caller)]"
    )
    add_order("7", 10_00)
    add_order("8", 10_00, email=OTHER_EMAIL)
    model.will(call("mine"), say("One."))
    chat.say("How many?")

    assert model.results == [{"result": [EMAIL, ["7"]]}]
    assert REGISTRY["mine"].title == "Mine"


def test_it_is_on_the_settings_and_prompt_pages(load, admin):
    load(EXAMPLE)
    settings_page = admin.get("/admin/assistant/rules/", follow=True)

    assert [value for value, _ in settings_page.context["form"].fields["tool_add_gift_message"].choices] == [
        "confirm",
        "approve",
        "off",
    ]
    assert "Add a gift message to an order" in admin.get("/admin/assistant/wording/", follow=True).text


def test_saving_the_settings_keeps_the_permission_of_a_tool_that_is_not_loaded(db):
    change_rules(actor=SYSTEM, tool_permissions={"add_gift_message": "off"})
    shown = RulesForm(None, Rules.current())
    form = RulesForm({each.name: each.value() for each in shown if each.value() is not None}, Rules.current())

    assert form.is_valid(), form.errors
    assert form.new_values()["tool_permissions"] == {"add_gift_message": "off"}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "my_shop.tools declares no tool"),
        (
            "\nimport absent_library",
            r"failed to load at .*tools.py, line 2. ModuleNotFoundError: .*absent_library",
        ),
        ("def (", r"failed to load.* SyntaxError: .*tools.py, line 1"),
        ("raise SystemExit('no key')", "SystemExit: no key"),
        (declaring("def lookup_order(caller)"), "the tool lookup_order: this name is taken"),
        (declaring("def return_voucher(caller)"), "this name is taken"),
        (declaring("def étiquette(caller)"), "providers accept"),
        (declaring(f"def {'a' * 65}(caller)"), "providers accept"),
        (declaring(assess="a price"), "only Comptoir's own tools can set a price"),
        (declaring("async def gift(caller)"), "without async"),
        (declaring(description=" "), "its description"),
        (declaring(permission="always"), "its permission must be one of"),
        (declaring(parameters={"note": "string"}), "a JSON Schema for each name"),
        (declaring(parameters={"note": {"enum": {1}}}), "not plain JSON"),
        (declaring(parameters={"the note": TEXT}), "unlike 'the note'"),
        (declaring(optional=["note"]), "'note' is none"),
        (declaring("def gift()"), r"cannot be called with \(caller\)"),
        (declaring(parameters={"note": TEXT}), "unexpected keyword argument 'note'"),
        (declaring(parameters={"caller": TEXT}), "multiple values for argument 'caller'"),
        (
            declaring("def gift(caller, note)", parameters={"note": TEXT}, optional=["note"]),
            "missing .* 'note'",
        ),
    ],
)
def test_a_faulty_module_stops_the_start_with_the_setting_and_the_cause(load, source, cause):
    before = dict(REGISTRY)
    with pytest.raises(environment.WrongSetting, match=f"^COMPTOIR_TOOLS: .*{cause}"):
        load(source)
    assert before == REGISTRY


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("my_shop.tools, my_shop.tools, my_shop.absent,", "there is no module my_shop.absent"),
        ("absent.tools", "there is no module absent.tools"),
        ("my_shop/tools.py", "use modules such as"),
        ("my_shop.tools other.tools", "with commas between"),
    ],
)
def test_a_wrong_setting_is_named(load, value, cause):
    with pytest.raises(environment.WrongSetting, match=f"^COMPTOIR_TOOLS: .*{cause}"):
        load(EXAMPLE, COMPTOIR_TOOLS=value)


def test_a_tool_that_reads_holds_no_connection_while_it_may_wait_for_the_network(load, chat, model):
    source = declaring().replace("return {}", 'return {"held": connection.connection is not None}')
    load(f"from django.db import connection\n{source}")
    model.will(call("gift"), say("There."))
    chat.say("Is it in stock?")
    assert model.results == [{"held": False}]
