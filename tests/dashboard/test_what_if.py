import pytest

from assistant import gate
from assistant.conversations.trials import start_trial
from assistant.dashboard import what_if
from assistant.gate.rules import change_rules
from assistant.models import Entry, Request
from orders.actors import SYSTEM
from tests.support.history import JUNE, on

PAGE = "/admin/assistant/dashboard/what-if/?first=2026-06-01&last=2026-06-30"


def moved(threshold_cents):
    replay = what_if.replay(JUNE, "EUR", threshold_cents)
    return [[(each.cents, each.fate) for each in reversed(way)] for way in (replay.freed, replay.caught)]


@pytest.fixture
def requests(history):
    history.order("ana", "1", 150_00, 100_00)
    history.order("ben", "2", 240_00)
    history.order("cy", "3", 260_00)
    history.order("dee", "4", 210_00, days_ago=60)
    history.order("eve", "5", 220_00, 30_00)
    history.order("flo", "6", 10_00, currency="USD")
    history.claim("ana", "01 10:00", "1")
    history.approve(history.claim("ana", "02 10:00", "1", {2: 1}), "02 11:00")  # 250 with the voucher.
    refused, reduced = history.claim("ben", "03 10:00", "2"), history.claim("cy", "04 10:00", "3")
    with on("04 12:00"):
        gate.refuse(refused, "No", staff=history.agent)
        gate.reduce(reduced, 200_00, "Less", staff=history.agent)
        stand_in = start_trial(refused.customer, actor=history.staff)
    history.claim(stand_in, "04 13:00", "2")
    history.claim("dee", "05 10:00", "4", reason="changed_mind")  # Late as well.
    history.claim("eve", "06 10:00", "5")
    history.claim("eve", "07 10:00", "5", {2: 1})  # 250 with the request that waits.
    history.claim("flo", "08 10:00", "6")


def test_another_threshold_moves_requests_by_their_sum_as_it_stood(requests, history, signed_in, monkeypatch):
    assert moved(200_00) == [[], []]
    assert moved(249_99) == [[(240_00, "refused"), (220_00, "waiting")], []]
    assert moved(250_00)[0] == [
        (100_00, "approved"),
        (240_00, "refused"),
        (220_00, "waiting"),
        (30_00, "waiting"),
    ]
    assert (moved(150_00), moved(149_99)) == ([[], []], [[], [(150_00, "automatic")]])

    replay = what_if.replay(JUNE, "EUR", 1000_00)
    assert (replay.replayed, replay.approvals, replay.approvals_then, replay.held) == (7, 6, 1, 1)
    assert (replay.reaches_back_to, replay.days_over_cap) == (None, 0)
    assert what_if.replay(JUNE, "USD", 1000_00).freed == []
    change_rules(actor=SYSTEM, daily_voucher_cents=250_00)
    assert what_if.replay(JUNE, "EUR", 1000_00).days_over_cap == 1

    history.agent.is_superuser = True
    history.agent.save()
    client = signed_in(history.agent)
    before = Entry.objects.count(), list(Request.objects.order_by("pk").values())
    page = client.get(f"{PAGE}&threshold=1000,00&p=99").text
    assert all(text in page for text in ("6 → 1", "€850.00", "€300.00", "−€60.00", "daily cap would"))
    assert page.index("Order 2") < page.index("Order 3") < page.index("Order 5")
    assert before == (Entry.objects.count(), list(Request.objects.order_by("pk").values()))

    monkeypatch.setattr(what_if, "MAX_REQUESTS", 3)
    assert moved(1000_00) == [[(220_00, "waiting"), (30_00, "waiting")], []]
    assert "latest 3 were replayed, back to 6 June 2026, 10:00" in client.get(f"{PAGE}&threshold=0").text


def test_each_request_is_compared_with_the_threshold_of_its_day(history):
    history.order("ana", "1", 250_00)
    history.order("ben", "2", 250_00)
    history.claim("ana", "01 10:00", "1")
    change_rules(actor=SYSTEM, thresholds={"EUR": 300_00})
    history.claim("ben", "02 10:00", "2")
    assert moved(300_00) == [[(250_00, "waiting")], []]
    assert moved(200_00) == [[], [(250_00, "automatic")]]


def test_a_request_priced_again_at_approval_moves_at_the_price_that_was_confirmed(history):
    history.order("ana", "1", 250_00)
    request = history.claim("ana", "01 10:00", "1")
    history.order("ana", "1", 230_00)
    gate.approve(request, seen_cents=230_00, staff=history.agent)
    assert moved(250_00) == [[(250_00, "approved")], []]
