import shutil

import pytest

from assistant.gate.rules import change_rules
from assistant.integrations.shop.connections import add_connection
from assistant.tools import REGISTRY
from orders.actors import SYSTEM
from tests.support.outside_tools import NAME, Carrier
from tests.support.shop import add_staff


@pytest.fixture
def carrier(transactional_db, monkeypatch):
    monkeypatch.setitem(REGISTRY, NAME, (played := Carrier()).tool)
    change_rules(actor=SYSTEM, tool_permissions={NAME: "confirm"})
    return played


@pytest.fixture
def administrator(carrier, settings):
    """Of a shop with a connection, a tool that calls out, and mail that is kept in files, as the demo's."""
    settings.EMAIL_URL, settings.EMAIL_BACKEND = "smtp://unused.invalid", "assistant.demo.mailbox.Backend"
    add_connection(actor=SYSTEM, secrets={"push_secret": "s" * 32}, platform="other", source="test")
    yield add_staff("admin")
    shutil.rmtree(settings.DATA_DIR / "mail", ignore_errors=True)
