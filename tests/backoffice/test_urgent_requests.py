"""What must be done before an order ships stays urgent while it waits for approval."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from assistant import gate
from assistant.customers.mail.work import waiting_work
from assistant.gate.staff_requests import StaffRequest
from assistant.models import Conversation, Request, Rules
from assistant.plumbing.hours import urgent_before_shipping
from assistant.tools.kinds import KINDS
from orders.postal_addresses import Address
from tests.support.shop import add_order
from tests.support.staff_requests import priced, staff_return

pytestmark = pytest.mark.django_db
HOME = Address(name="Ana", address_1="1 rue des Lilas", postcode="69001", city="Lyon", country="FR")


@pytest.fixture
def order():
    today = timezone.localdate()
    return add_order("1", (1, 300_00), status="pending", ordered_on=today, delivered_on=None, address=HOME)


@pytest.mark.parametrize(
    ("tool", "typed"),
    [
        ("change_address", {"address_1": "2 rue Neuve"}),
        ("cancel_order", {}),
        ("exchange_items", {"line_1": 1, "sku_1": "Blue"}),
    ],
)
def test_it_comes_first_and_is_a_click_away(agent, signed_in, order, tool, typed):
    calm = staff_return(add_order("2", (1, 300_00)), {1: 1}, "damaged", agent).confirm(is_refreshed=True)
    Request.objects.update(decide_by=timezone.now() - timedelta(days=1))
    desk = signed_in(agent)
    form = priced(desk, order, tool, **typed)
    assert form.markup.select_one("[value=now]").text == "Send it for approval"
    after = desk.get(form.send(step="now").url)

    made = order.requests.get()
    assert f'{made.pk}/change/">Decide it now</a>' in after.text
    assert made.due_by <= urgent_before_shipping(order.ordered_on, timezone.now(), Rules.current())
    rows = BeautifulSoup(desk.get("/admin/assistant/request/").text, "html.parser").select("tbody tr")
    assert [(row["id"], "Urgent" in row.text) for row in rows] == [
        (f"row-{made.pk}", True),
        (f"row-{calm.pk}", False),
    ]
    assert [each.deadline for each in waiting_work(Rules.current()) if each.row == made] == [made.urgent_by]


def test_it_is_urgent_when_the_customer_confirms(agent, order):
    card = StaffRequest(KINDS["cancel_order"], order, {}, agent).send_card()
    assert not card.is_urgent
    waiting = gate.confirm(card, "refund", actor=order.customer.actor)
    assert waiting.is_urgent and waiting.urgent_by <= waiting.decide_by


def test_it_keeps_the_deadline_of_its_conversation(agent, order):
    due = timezone.now() + timedelta(minutes=5)
    talk = Conversation.objects.create(customer=order.customer, language="en", urgent_by=due)
    StaffRequest(KINDS["cancel_order"], order, {}, agent, talk).confirm(is_refreshed=True)
    assert Request.objects.get().due_by == due
