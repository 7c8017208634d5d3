import json
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.utils import timezone

from assistant.config import mcp_programs
from assistant.config.environment import WrongSetting
from assistant.demo import shop
from assistant.harness.runtime.sweeper import upkeep
from assistant.integrations.tool_servers import reaching
from assistant.integrations.tool_servers.actions import add_declared_programs
from assistant.integrations.tool_servers.sdk.programs import stop_children
from assistant.models import Conversation, Rules, ServerTool, ToolServer
from assistant.tools import Caller, OutcomeUnknown, find_tool
from orders.actors import ASSISTANT
from orders.models import Customer, Order
from tests.support import mcp_server
from tests.support.customers import Chat
from tests.support.environment import missing
from tests.support.jobs import run_jobs
from tests.support.waiting import eventually

PROGRAM = {"command": sys.executable, "args": ["-P", mcp_server.__file__], "timeout_seconds": 60}


@pytest.fixture(autouse=True)
def no_child_is_left():
    yield
    stop_children()


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.slow_so_only_on("postgresql")
def test_one_child_serves_every_thread_without_our_secrets_and_is_replaced(settings, permit, monkeypatch):
    monkeypatch.setattr(reaching, "REST", timedelta())
    settings.MCP_PROGRAMS = {"local": PROGRAM | {"env": {"ITS_KEY": "its own"}}}
    upkeep()
    run_jobs()
    permit("local__whoami"), permit("local__die", "write")
    caller = Caller(Customer.objects.create(email="a@example.com"), ASSISTANT, Rules.current())

    def whoami(_number=0):
        try:
            return find_tool("local__whoami").run(caller)["result"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(whoami, range(8))
    assert all(other == first for other in others)
    assert first["environment"]["ITS_KEY"] == "its own"
    inherited = {"HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER", "LC_CTYPE"}
    assert set(first["environment"]) - inherited == {"ITS_KEY"}

    with pytest.raises(OutcomeUnknown):
        find_tool("local__die").run(caller)
    second = whoami()["pid"]
    os.kill(second, signal.SIGKILL)  # Between two calls, it costs no error.
    eventually(lambda: not is_running(second))
    third = whoami()["pid"]
    stop_children()
    assert len({first["pid"], second, third}) == 3
    assert not is_running(third)


@pytest.mark.parametrize(
    ("program", "failure"),
    [
        ({"command": "/no/such/program"}, "no_program"),
        ({"command": sys.executable, "args": ["-c", ""]}, "stopped"),
    ],
)
def test_a_program_that_does_not_start_says_so(transactional_db, settings, program, failure):
    settings.MCP_PROGRAMS = {"local": program}
    add_declared_programs()
    run_jobs()

    assert ToolServer.objects.get().failure == failure


@pytest.mark.slow_so_only_on("sqlite")
def test_the_sdk_is_imported_only_at_need_and_no_child_outlives_a_killed_comptoir(embedded):
    if sys.platform != "linux":  # Elsewhere, a child must end with its input.
        missing("Linux")
    code = """
import os, sys
from assistant.demo import shop
from assistant.harness.prompts import Preamble
from assistant.models import Rules
from assistant.integrations.tool_servers import exchanges, reaching
shop.load()
Preamble.under(Rules.current())
print("mcp" in sys.modules)
server = shop.add_server("local", actor=shop.SYSTEM)
whoami = reaching.list_tools(server, 60)[0]
answer = reaching.call_tool(server, exchanges.Call("whoami", whoami.fingerprint, {}), 60)
print(answer.structured["pid"], flush=True)
os.kill(os.getpid(), 9)
"""
    programs = json.dumps({"local": PROGRAM | {"env": {"LINGER_SECONDS": "90"}}})
    done = embedded.run("shell", "--verbosity=0", "-c", code, check=False, COMPTOIR_MCP_PROGRAMS=programs)

    was_imported, pid = done.stdout.split()
    assert was_imported == "False"
    eventually(lambda: not is_running(pid))


@pytest.mark.slow_so_only_on("sqlite")
def test_the_demos_carrier_agrees_with_its_orders(settings, use):
    settings.MCP_PROGRAMS = mcp_programs.of_the_demo(settings.TIME_ZONE)
    shop.load()
    today = timezone.localdate()

    assert use("carrier__track_parcel", tracking_number="demo1051fr") == {
        "result": {
            "tracking_number": "DEMO1051FR",
            "status": "in_transit",
            "place": "Sainte-Fiction",
            "last_scan_on": str(today - timedelta(days=1)),
            "expected_on": str(today + timedelta(days=2)),
        }
    }
    for order in Order.objects.filter(status="delivered"):
        country = "FR" if order.number < "2" else "GB"
        parcel = use("carrier__track_parcel", tracking_number=f"DEMO{order.number}{country}")["result"]
        assert (parcel["status"], parcel["last_scan_on"]) == ("delivered", str(order.delivered_on))
    assert use("carrier__track_parcel", tracking_number="6A123")["result"]["status"] == "unknown"
    assert "invented" in ServerTool.objects.get().approved.description


@pytest.mark.slow_so_only_on("sqlite")
def test_the_demo_shows_sub_agents_and_the_carrier_with_no_key(settings, transactional_db):
    settings.MCP_PROGRAMS = mcp_programs.of_the_demo(settings.TIME_ZONE)
    shop.load()
    for email, language, question in [
        ("camille@example.com", "fr", "Où sont toutes mes commandes ?"),
        ("alex@example.com", "en", "Where are all my orders?"),
    ]:
        chat = Chat(email, lang=language)
        assert "Sainte-Fiction" in chat.say(question)["messages"][-1]["text"]
        calls = Conversation.objects.get(pk=chat.id).entries.filter(event="tool.called")
        assert {"lookup_order", "carrier__track_parcel"} == {call.data["tool"] for call in calls if call.task}


@pytest.mark.parametrize(
    ("value", "fix"),
    [
        ("npx server --key s3cret", "use JSON"),
        ('["s3cret"]', "use JSON"),
        ('{"a": "s3cret"}', "use JSON"),
        ("[" * 100_000, "use JSON"),
        ('{"My__server": {"command": "x"}}', "small letters"),
        ('{"a": {}}', "command of a"),
        ('{"a": {"command": "x", "url": "s3cret"}}', "the keys are"),
        ('{"a": {"command": "x", "args": "s3cret"}}', "list of texts"),
        ('{"a": {"command": "x", "env": {"KEY": ["s3cret"]}}}', "object of texts"),
        ('{"a": {"command": "x", "timeout_seconds": true}}', "from 1 to 60"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_setting_names_its_fix_and_no_value(monkeypatch, value, fix):
    monkeypatch.setenv("COMPTOIR_MCP_PROGRAMS", value)

    with pytest.raises(WrongSetting, match=fix) as raised:
        mcp_programs.declared("COMPTOIR_MCP_PROGRAMS")
    assert "s3cret" not in str(raised.value)
