"""No network spends the guests' tokens, and guests never spend the customers'."""

import json
from decimal import Decimal

import pytest

from assistant.gate.rules import change_rules
from assistant.harness.spending import forget_networks
from assistant.models import Conversation, Spending
from orders.actors import SYSTEM
from tests.support.clock import later
from tests.support.guests import Guest
from tests.support.scripted import DONE, chunk

MILLION = 1_000_000


@pytest.fixture
def spends(chat, model, settings):
    """Whether the model was asked. It then reports this many tokens, and a million cost 1."""
    settings.MODEL_PRICES = (Decimal(1),) * 3

    def ask(visitor, tokens=1):
        usage = json.dumps({"choices": [], "usage": {"prompt_tokens": tokens, "completion_tokens": 0}})
        model.otherwise = lambda _body: [
            chunk({"content": "Hi."}, "stop"),
            f"data: {usage}\n\n".encode(),
            DONE,
        ]
        before = len(model.requests)
        visitor.say("Hello")
        return len(model.requests) > before

    return ask


SHOP_CAPS = [{"tokens_per_day": 10 * MILLION}, {"cost_per_day": 10}]


@pytest.mark.parametrize("cap", [{"tokens_for_guests": 5 * MILLION}, *SHOP_CAPS])
def test_a_network_has_a_tenth_of_the_guests_tokens(spends, cap):
    change_rules(actor=SYSTEM, **cap)
    assert spends(Guest("2001:db8::1"), 499_000)
    assert spends(Guest("2001:db8::2"), 2000)
    assert not spends(Guest("2001:db8::3"))
    assert spends(Guest("2001:db8:0:1::1"))


@pytest.mark.parametrize("cap", SHOP_CAPS)
def test_guests_have_half_of_the_shops_day(spends, chat, cap):
    change_rules(actor=SYSTEM, **cap)
    assert spends(Guest("192.0.2.1"), 5 * MILLION + 1)
    assert (spends(Guest("192.0.2.2")), spends(chat)) == (False, True)


@pytest.mark.parametrize("cap", SHOP_CAPS)
def test_the_last_quarter_of_the_day_is_the_customers(spends, chat, cap):
    change_rules(actor=SYSTEM, **cap)
    assert spends(chat, 8 * MILLION)
    assert (spends(Guest()), spends(chat)) == (False, True)


def test_no_address_is_stored_and_its_digest_is_not_kept(spends):
    spends(Guest("192.0.2.1"))
    forget_networks()
    [scope] = Spending.objects.filter(scope__startswith="guests:").values_list("scope", flat=True)
    assert len(bytes.fromhex(scope.removeprefix("guests:"))) == 32
    assert not Conversation.objects.exclude(network="").exists()
    with later(days=1):
        forget_networks()
    assert list(Spending.objects.filter(scope__startswith="guests").values_list("scope")) == [("guests",)]
