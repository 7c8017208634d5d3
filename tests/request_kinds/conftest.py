from unittest.mock import patch

import pytest

from assistant.tools import REGISTRY
from assistant.tools.kinds import KINDS
from tests.support.scripted import call, say


@pytest.fixture
def registries():
    """The kinds and the tools that a test declares last as long as it does."""
    with patch.dict(KINDS), patch.dict(REGISTRY):
        yield


@pytest.fixture
def ask(chat, model):
    """Has the model call a tool. Gives the card, or else what the model was told."""

    def ask(tool, order_number, **arguments):
        model.will(call(tool, order_number=order_number, **arguments), say("See the card."))
        cards, told = chat.say("Please do it.")["requests"], model.results[-1]
        return next((card for card in cards if card["id"] == told.get("request_id")), told)

    return ask
