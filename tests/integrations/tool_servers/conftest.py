from contextlib import closing

import pytest

from assistant.integrations.tool_servers.actions import add_server, permit_tool
from assistant.integrations.tool_servers.listings import read_tools
from assistant.models import Permission, ServerTool
from orders.actors import SYSTEM
from tests.support.mcp_server import LoopbackServer
from tests.support.scripted import call, say


@pytest.fixture(scope="package")
def loopback():
    with closing(LoopbackServer()) as server:
        yield server


@pytest.fixture
def remote(loopback, transactional_db):
    yield loopback
    loopback.reset()


@pytest.fixture
def connect(remote):
    """Adds the server, as "acme", with these tools."""

    def with_tools(*tools, **values):
        remote.tools = list(tools)
        server = add_server("acme", actor=SYSTEM, address=remote.url, **values)
        read_tools(server, actor=SYSTEM)
        return server

    return with_tools


@pytest.fixture
def permit(transactional_db):
    def by_name(name, permission="read", **options):
        tool = ServerTool.objects.get(name=name)
        fingerprint = tool.listed.fingerprint
        return permit_tool(tool, Permission(permission), actor=SYSTEM, fingerprint=fingerprint, **options)

    return by_name


@pytest.fixture
def use(chat, model):
    """Has the model call a tool in a turn of its own, and gives what it then read."""

    def call_it(name, /, **arguments):
        model.will(call(name, **arguments), say("Done."))
        assert chat.say("Please.")["messages"][-1]["text"] == "Done."
        return model.results[-1]

    return call_it
