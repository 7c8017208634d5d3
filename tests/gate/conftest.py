import pytest

from assistant.gate.rules import change_rules
from assistant.tools import REGISTRY
from orders.actors import SYSTEM
from tests.support.outside_tools import NAME, Carrier


@pytest.fixture
def permit(transactional_db):
    return lambda permission: change_rules(actor=SYSTEM, tool_permissions={NAME: permission})


@pytest.fixture
def carrier(monkeypatch, permit):
    carrier = Carrier()
    monkeypatch.setitem(REGISTRY, NAME, carrier.tool)
    permit("confirm")
    yield carrier
    assert not any(carrier.held_a_connection)
