from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from assistant.gate.rules import change_rules
from orders.actors import SYSTEM
from orders.models import Voucher
from tests.support.customers import Chat
from tests.support.shop import OTHER_EMAIL, add_order
from tests.support.waiting import at_once

ISSUED, WAITS = "completed", "awaiting_approval"


def age_vouchers(days):
    Voucher.objects.update(issued_at=timezone.now() - timedelta(days=days))


@pytest.mark.parametrize(("cents", "state", "vouchers"), [(200_00, ISSUED, 1), (200_01, WAITS, 0)])
def test_200_00_is_issued_and_200_01_waits(chat, model, cents, state, vouchers):
    add_order("1", cents)
    assert chat.claim(model, "1")["state"] == state
    assert Voucher.objects.count() == vouchers


def test_delivery_counts_towards_the_threshold(chat, model):
    add_order("1", 198_00, shipping_cents=5_00)
    request = chat.claim(model, "1")
    assert (request["amount"], request["state"]) == ("203.00", WAITS)


def test_150_and_150_in_two_conversations_makes_the_second_wait(chat, model):
    add_order("1", 150_00)
    add_order("2", 150_00)
    assert chat.claim(model, "1")["state"] == ISSUED
    assert Chat().claim(model, "2")["state"] == WAITS


def test_simultaneous_confirmations_share_one_threshold(chat, model):
    requests = [chat.propose(model, add_order(str(number), 90_00).number) for number in range(1, 7)]
    responses = at_once(*(partial(chat.confirm, request) for request in requests))
    assert sorted(response.json()["state"] for response in responses) == [WAITS] * 4 + [ISSUED] * 2


def test_a_waiting_request_counts_until_it_is_cancelled(chat, model):
    add_order("1", 240_00, 10_00, 10_00)
    large = chat.claim(model, "1")
    assert chat.claim(model, "1", {2: 1})["state"] == WAITS
    chat.cancel(large)
    assert chat.claim(model, "1", {3: 1})["state"] == ISSUED


@pytest.mark.parametrize(("days", "state"), [(29, WAITS), (31, ISSUED)])
def test_other_orders_count_for_thirty_days(chat, model, days, state):
    add_order("1", 150_00)
    add_order("2", 150_00)
    chat.claim(model, "1")
    age_vouchers(days)
    assert chat.claim(model, "2")["state"] == state


def test_the_same_order_counts_for_ever(chat, model):
    add_order("1", (2, 150_00))
    chat.claim(model, "1")
    age_vouchers(400)
    assert chat.claim(model, "1")["state"] == WAITS


def test_with_zero_days_only_this_order_counts(chat, model):
    change_rules(actor=SYSTEM, threshold_days=0)
    add_order("1", (2, 150_00))
    add_order("2", 150_00)
    assert [chat.claim(model, number)["state"] for number in "112"] == [ISSUED, WAITS, ISSUED]


@pytest.mark.parametrize("state", ["cancelled", "expired"])
def test_a_dead_voucher_does_not_count(chat, model, state):
    add_order("1", 150_00, 150_00)
    chat.claim(model, "1")
    Voucher.objects.update(state=state)
    assert chat.claim(model, "1", {2: 1})["state"] == ISSUED


def test_other_customers_do_not_count(chat, model):
    add_order("1", 150_00)
    add_order("2", 150_00, email=OTHER_EMAIL)
    chat.claim(model, "1")
    assert Chat(OTHER_EMAIL).claim(model, "2")["state"] == ISSUED


def test_another_currency_needs_its_own_threshold_and_no_mixing(chat, model):
    add_order("1", (3, 5_00), currency="USD")
    add_order("2", 5_00)
    unpriced = chat.claim(model, "1")
    assert unpriced["state"] == WAITS
    chat.cancel(unpriced)

    change_rules(actor=SYSTEM, thresholds={"EUR": 200_00, "USD": 50_00})
    assert chat.claim(model, "1")["state"] == ISSUED
    assert chat.claim(model, "2")["state"] == WAITS


def test_the_threshold_in_force_at_confirmation_applies(chat, model):
    add_order("1", 80_00)
    request = chat.propose(model, "1")
    change_rules(actor=SYSTEM, thresholds={"EUR": 50_00})
    assert chat.confirm(request).json()["state"] == WAITS
