"""Staff's request counts from today unless they point to a message, and goods are withdrawn once."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from assistant import gate
from assistant.conversations.messages import post_message
from assistant.conversations.withdrawals import state_withdrawal
from assistant.gate.staff_requests import StaffRequest, take_back
from assistant.models import Conversation, Mail, Request, Withdrawal
from assistant.tools.kinds import KINDS
from orders.actions.settlements import cancel_voucher
from orders.actors import Actor
from tests.support.clock import later
from tests.support.shop import EMAIL, add_order
from tests.support.staff_requests import staff_return

pytestmark = pytest.mark.django_db


class Case:
    """An order that came three days ago, and a message about it."""

    def __init__(self, agent, **fields):
        self.agent, self.order = agent, add_order("1", (2, 10_00), 20_00, **fields)
        self.customer = self.order.customer
        self.talk = Conversation.objects.create(customer=self.customer, language="en")
        self.message = post_message(self.talk, "About my order", actor=self.customer.actor, is_for_staff=True)

    def by_staff(self, units=None, *, pointing=False):
        message = self.message if pointing else None
        return staff_return(self.order, units or {1: 2}, "changed_mind", self.agent, self.talk, message)

    def confirm(self, card):
        return gate.confirm(card, "refund", actor=self.customer.actor)

    def by_customer(self, units):
        entered = {"items": [{"line": line, "quantity": count} for line, count in units.items()]}
        kind = KINDS["create_return_voucher"]
        return self.confirm(gate.start(self.talk, kind, self.order, entered, actor=self.customer.actor))

    def cancel(self, request):
        cancel_voucher(request.voucher, "A slip.", actor=Actor("staff", self.agent.pk))


@pytest.fixture
def case(agent):
    return Case(agent)


def on_record():
    return Withdrawal.objects.count(), Mail.objects.filter(kind=Mail.Kind.RECEIPT).count()


def is_now(moment):
    return abs(timezone.now() - moment) < timedelta(hours=1)


@pytest.mark.parametrize("pointing", [False, True])
def test_only_a_message_that_is_pointed_to_dates_it_and_is_a_statement(case, pointing):
    with later(days=40):
        made = case.by_staff(pointing=pointing).confirm(is_refreshed=True)
        assert made.asked_at == case.message.at if pointing else is_now(made.asked_at)
    assert made.review_reasons == ([] if pointing else ["late"])
    assert on_record() == (pointing, pointing)


@pytest.mark.parametrize("tool", ["cancel_order", "exchange_items"])
def test_other_kinds_are_dated_alike(agent, tool):
    case = Case(agent, status="pending", delivered_on=None)
    arguments = {"items": [{"line": 1, "quantity": 1, "sku": "Blue"}]} if tool == "exchange_items" else {}
    with later(days=40):
        pointed = StaffRequest(KINDS[tool], case.order, arguments, agent, case.talk, case.message)
        assert pointed.draft().asked_at == case.message.at
        made = StaffRequest(KINDS[tool], case.order, arguments, agent, case.talk).confirm(is_refreshed=True)
        assert is_now(made.asked_at)
    assert on_record() == (0, 0)


@pytest.mark.parametrize("is_edited", [False, True])
def test_confirming_staffs_card_is_a_statement_of_that_moment(case, is_edited):
    with later(days=40):
        card = case.by_staff().send_card()
    with later(days=40, hours=20):
        if is_edited:
            card = gate.correct(card, {"items": [{"line": 2, "quantity": 1}]}, actor=case.customer.actor)
        assert case.confirm(card).review_reasons == ["late"]
        assert is_now(Withdrawal.objects.get().stated_at)


def test_a_card_that_nobody_asked_for_leaves_nothing_when_it_expires(case):
    case.by_staff().send_card()
    with later(days=20):
        gate.expire_proposals()
        assert on_record() == (0, 0)
        assert case.by_customer({1: 2}).review_reasons == ["late"]


@pytest.mark.parametrize("again", ["now", "pointing", "card", "customer"])
def test_making_it_again_reuses_the_withdrawal_and_its_day(case, again):
    first = case.by_customer({1: 2})
    case.cancel(first)
    with later(days=20):
        second = {
            "now": lambda: case.by_staff().confirm(is_refreshed=True),
            "pointing": lambda: case.by_staff(pointing=True).confirm(is_refreshed=True),
            "card": lambda: case.confirm(case.by_staff().send_card()),
            "customer": lambda: case.by_customer({1: 2}),
        }[again]()
    assert (second.asked_at, second.review_reasons) == (first.asked_at, ["decided_before"])
    assert on_record() == (1, 1) and Withdrawal.objects.get().request == second


@pytest.mark.parametrize("ending", ["refused", "cancelled", "expired"])
def test_so_does_it_after_a_request_that_came_to_nothing(case, ending):
    with later(days=20):
        if ending == "expired":
            case.by_staff(pointing=True).send_card()
        elif ending == "refused":
            gate.refuse(case.by_customer({1: 2}), "Too late.", staff=case.agent)
        else:
            gate.cancel(case.by_customer({1: 2}), actor=case.customer.actor)
    with later(days=22):
        gate.expire_proposals()
        second = case.confirm(case.by_staff().send_card())
    assert on_record() == (1, 1) and Withdrawal.objects.get().request == second


def test_only_goods_that_were_not_withdrawn_get_a_new_receipt(case):
    case.cancel(case.by_customer({1: 1}))
    with later(days=1):
        case.by_customer({1: 1, 2: 1})
    with later(days=2):
        case.by_customer({1: 1})  # The line's other unit.
    stated = Withdrawal.objects.order_by("stated_at").values_list("items", flat=True)
    assert list(stated) == ["1 × Item 1", "1 × Item 2", "1 × Item 1"]


def test_a_statement_for_the_whole_order_waits_until_all_of_it_is_returned(case):
    typed = {"name": "Ana", "email": EMAIL, "order_number": "1", "items": ""}
    state_withdrawal(uuid4(), **typed, language="en", address="")
    case.by_customer({1: 2})
    assert Withdrawal.objects.waiting().count() == 1
    case.by_customer({2: 1})
    assert on_record() == (1, 1) and not Withdrawal.objects.waiting().exists()


def test_staff_can_mend_the_date_of_their_card_or_take_it_back(case):
    with later(days=5):
        case.by_staff().send_card()
        card = case.by_staff(pointing=True).send_card()
        assert Request.objects.get(state="proposed").asked_at == case.message.at
        take_back(card, actor=Actor("staff", case.agent.pk))
        with pytest.raises(gate.Conflict):
            case.confirm(card)
    assert not Mail.objects.filter(kind=Mail.Kind.RECEIPT).exists()
