from datetime import timedelta

import pytest
from django.utils import timezone

from assistant import gate
from assistant.gate.rules import change_rules
from assistant.models import Request
from orders.actors import SYSTEM
from orders.models import Voucher
from tests.support.customers import Chat
from tests.support.shop import EMAIL, add_order, add_staff

QUEUE = "/admin/assistant/request/"


@pytest.fixture
def claim(transactional_db, model):
    def confirmed(number, cents, email=EMAIL, **order):
        add_order(number, cents, email=email, **order)
        return Request.objects.get(pk=Chat(email).claim(model, number)["id"])

    return confirmed


def page_of(request):
    return f"{QUEUE}{request.pk}/change/"


def approve(client, request):
    return client.post(page_of(request), {"decision": "approve", "seen_cents": request.amount_cents})


def test_the_queue_goes_by_deadline_and_a_decision_leads_to_the_next(claim, desk):
    calm, soon, old = (claim(number, 240_00, f"{number}@example.com") for number in "123")
    Request.objects.filter(pk=calm.pk).update(decide_by=timezone.now() + timedelta(days=1))
    Request.objects.filter(pk=soon.pk).update(decide_by=timezone.now() + timedelta(minutes=30))
    Request.objects.filter(pk=old.pk).update(decide_by=None)

    rows = desk.get(QUEUE).context["queue"].rows
    assert [row.request for row in rows] == [old, soon, calm]
    assert not rows[0].due and "Due soon" in rows[1].due  # The first was promised nothing.
    assert [row.request for row in desk.get(QUEUE, {"q": "2@example"}).context["queue"].rows] == [soon]
    assert [approve(desk, each).url for each in (soon, calm, old)] == [page_of(calm), page_of(old), QUEUE]


def test_next_skips_what_a_colleague_has_open_and_what_needs_a_supervisor(claim, desk, colleague, signed_in):
    change_rules(actor=SYSTEM, supervisor_above_cents=500_00)
    amounts = {"1": 240_00, "2": 240_00, "3": 900_00, "4": 240_00}
    first, taken, _large, free = (
        claim(name, cents, f"{name}@example.com") for name, cents in amounts.items()
    )
    signed_in(colleague).get(page_of(taken))
    assert desk.get(f"{QUEUE}{first.pk}/next/").url == page_of(free)
    listed = desk.get(QUEUE).text
    assert listed.count("sam has this open") == listed.count("Needs a supervisor") == 1


def test_open_pages_learn_of_a_colleagues_decision(claim, desk, colleague, news_on):
    request = claim("1", 240_00)
    page, queue = news_on(desk, page_of(request)), news_on(desk, QUEUE)
    assert page().status_code == queue().status_code == 204
    gate.refuse(request, "Worn.", staff=colleague)
    assert "Refused by sam" in page().text and "decision-form" not in page().text
    assert "Nothing is waiting" in queue().text


@pytest.mark.parametrize(("cents", "needs_supervisor"), [(500_00, False), (500_01, True)])
def test_granting_above_the_second_threshold_takes_a_supervisor(
    claim, desk, signed_in, cents, needs_supervisor
):
    change_rules(actor=SYSTEM, supervisor_above_cents=500_00)
    request = claim("1", cents)
    assert gate.needs_supervisor(request) == needs_supervisor
    assert ('value="approve"' in desk.get(page_of(request)).text) != needs_supervisor

    approve(desk, request)
    assert Voucher.objects.exists() != needs_supervisor
    approve(signed_in(add_staff("lea", "Supervisors")), request)
    assert Voucher.objects.get().amount_cents == cents


def test_it_cannot_be_split_but_an_agent_can_reduce_to_within_it_or_refuse(claim, agent):
    change_rules(actor=SYSTEM, supervisor_above_cents=500_00)
    claim("1", 100_00)
    first, second = claim("2", 300_00), claim("3", 300_00)
    with pytest.raises(gate.Conflict, match="Only a supervisor"):
        gate.approve(first, seen_cents=300_00, staff=agent)
    with pytest.raises(gate.Conflict, match="Only a supervisor"):
        gate.reduce(first, 100_01, "Worn.", staff=agent)

    gate.reduce(first, 100_00, "Worn.", staff=agent)
    assert gate.most_without_supervisor(second) == 300_00
    assert gate.refuse(second, "Worn.", staff=agent).state == "refused"


@pytest.mark.parametrize(("before", "after"), [(None, 300_00), (300_00, None), (300_00, 900_00)])
def test_when_the_setting_changes_meanwhile_the_stricter_holds(claim, before, after):
    change_rules(actor=SYSTEM, supervisor_above_cents=before)
    request = claim("1", 400_00)
    change_rules(actor=SYSTEM, supervisor_above_cents=after)
    assert gate.most_without_supervisor(request) == 300_00


def test_in_a_list_each_request_counts_only_its_own_customers_sum(claim):
    change_rules(actor=SYSTEM, supervisor_above_cents=500_00)
    granted, after_a_voucher = claim("1", 150_00), claim("2", 400_00)
    split = [claim(number, 260_00, "split@example.com") for number in "34"]
    alone = claim("5", 400_00, "alone@example.com")
    listed = [granted, after_a_voucher, *split, alone]
    assert gate.those_needing_supervisor(listed) == {after_a_voucher, *split}


def test_another_currency_in_the_sum_takes_a_supervisor_only_if_there_is_a_limit(claim):
    dollars, euros = claim("1", 10_00, currency="USD"), claim("2", 10_00)
    assert not gate.needs_supervisor(dollars)
    change_rules(actor=SYSTEM, supervisor_above_cents=500_00)
    assert gate.most_without_supervisor(dollars) == gate.most_without_supervisor(euros) == 0
